import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Typer

from cli.options import WorkspaceOption
from cli.output import progress_display, remark
from core import site
from domain.errors import CoxaError
from domain.wording import counted

app = Typer()


@app.command()
def backup(
    file: Annotated[Path, Argument(help="A new ZIP file.")], workspace: WorkspaceOption = None
) -> None:
    """Copy the whole workspace into one file. The server may be running."""
    from core.backup import back_up
    from core.database import has_database
    from core.workspace import open_workspace

    if not has_database(folder := site.workspace_folder(workspace)):
        raise CoxaError(f"There is no workspace in {folder}.")
    with progress_display() as progress:
        missing = back_up(open_workspace(folder), file, progress)
    remark(f"Backed up to {file}. It holds the pseudonym key, so guard it as you do the workspace.")
    if missing:
        raise CoxaError(f"The workspace lacks {counted(missing, 'file')} of its films; import those again.")


@app.command()
def restore(file: Annotated[Path, Argument(help="A backup.")], workspace: WorkspaceOption = None) -> None:
    """Make a new workspace from a backup: in PostgreSQL, if COXA_DATABASE_URL names an empty database."""
    from core import backup
    from core.workspace import open_workspace

    folder = site.workspace_folder(workspace)
    with progress_display() as progress:
        backup.restore(file, folder, os.environ.get(site.DATABASE_URL), progress)
    remark(f"Restored into {open_workspace(folder).folder}.")
