"""The `coxa` command. Like Streamlit, it puts the app's folder on the import path."""

import atexit
import gc
import sys
from pathlib import Path


def main() -> None:
    sys.path.insert(0, str(Path(__file__).parent))
    gc.set_threshold(50_000)  # by default, a tenth of the time on many rows goes on looking for cycles
    atexit.register(_skip_last_collection)
    from cli import run

    run()


def _skip_last_collection() -> None:
    """It takes a third of a short command. But Triton, which PyTorch loads, would list its "leaks"."""
    if "triton" not in sys.modules:
        gc.freeze()


if __name__ == "__main__":
    main()
