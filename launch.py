"""The `coxa` command. Like Streamlit, it puts the app's folder on the import path."""

import gc
import sys
from pathlib import Path


def main() -> None:
    sys.path.insert(0, str(Path(__file__).parent))
    gc.set_threshold(10_000)  # by default, a fifth of the time on many rows goes on looking for cycles
    from cli import run

    run()


if __name__ == "__main__":
    main()
