"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

WorkspaceOption = Annotated[
    Path | None,
    Option("--workspace", "-w", help="The workspace's folder. Default: COXA_WORKSPACE, or your data folder."),
]
JsonOption = Annotated[bool, Option("--json", help="Print JSON Lines.")]
EncodingOption = Annotated[str | None, Option(help="The table's, if not UTF-8, UTF-16 or Windows-1252.")]
HtmlOption = Annotated[Path | None, Option(help="Also write the report, with its figures, to this file.")]
SeedOption = Annotated[int, Option(min=0, max=2**32 - 1, help="The same seed gives the same result.")]
