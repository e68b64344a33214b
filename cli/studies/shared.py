"""What the study commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

if TYPE_CHECKING:
    from core.workspace import Workspace
    from db import Study

StudyArgument = Annotated[str, Argument(metavar="STUDY", help="The study's name.")]


def named_study(workspace: Path | None, name: str) -> tuple[Workspace, Study]:
    from core.studies.stored import find_study
    from core.workspace import open_workspace

    opened = open_workspace(workspace)
    return opened, find_study(opened, name)
