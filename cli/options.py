"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

WorkspaceOption = Annotated[
    Path | None,
    Option("--workspace", "-w", help="The workspace's folder. Default: COXA_WORKSPACE, or your data folder."),
]
JsonOption = Annotated[bool, Option("--json", help="Print JSON Lines.")]
