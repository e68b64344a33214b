from pathlib import Path
from typing import Annotated

from typer import Argument, Typer

from cli.options import WorkspaceOption
from cli.output import remark
from domain.errors import CoxaError
from domain.wording import counted

app = Typer()
study = Typer(no_args_is_help=True, help="Work with ratings.")
app.add_typer(study, name="study")


@study.command()
def export(
    out: Annotated[Path, Argument(help="A name ending in .csv or .xlsx.")], workspace: WorkspaceOption = None
) -> None:
    """Write the review's ratings to a file."""
    from core.files import write_whole
    from core.studies.ratings import Format, count_ratings, export_ratings
    from core.workspace import open_workspace

    extension = out.suffix.lower().removeprefix(".")
    if extension not in tuple(Format):
        raise CoxaError("The file's name must end in .csv or .xlsx.")
    opened = open_workspace(workspace)
    write_whole(out, export_ratings(opened, Format(extension)))
    remark(f"Wrote {counted(count_ratings(opened), 'rating')} to {out}")
