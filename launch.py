"""The `coxa` command. Like Streamlit, it puts the app's folder on the import path."""

import sys
from pathlib import Path


def main() -> None:
    sys.path.insert(0, str(Path(__file__).parent))
    from cli import run

    run()


if __name__ == "__main__":
    main()
