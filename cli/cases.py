from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from cli.options import EncodingOption, JsonOption, WorkspaceOption
from cli.output import print_json, print_records, progress_display, remark, show
from domain.dates import DateOrder
from domain.errors import CoxaError

app = Typer()


@app.command("import")
def import_cases(
    paths: Annotated[
        list[Path] | None, Argument(help="DICOM, PNG or JPEG files, or folders of them.")
    ] = None,
    table: Annotated[
        Path | None, Option(help="Reports, labels and covariates: CSV, TSV, XLSX or JSON Lines.")
    ] = None,
    encoding: EncodingOption = None,
    date_order: Annotated[DateOrder | None, Option(help="For dates that can be read both ways.")] = None,
    keep: Annotated[
        list[str] | None, Option(help="A column to keep that would be left out. Repeatable.")
    ] = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Import films, a table, or both."""
    if not paths and not table:
        raise CoxaError("Name the files or folders to import, or a --table.")
    from core.intake import TableOptions, run_import
    from core.workspace import open_workspace

    options = TableOptions(encoding, date_order, keep or ())
    with progress_display() as progress:
        outcome = run_import(
            open_workspace(workspace), paths or (), table, options=options, progress=progress
        )
    for problem in outcome.problems:
        remark(problem)
    if as_json:
        print_json(asdict(outcome))
    if outcome.took_nothing:
        raise CoxaError(
            "Nothing was imported." if outcome.problems else "There was no film or row to import."
        )
    if not as_json:
        show(outcome.summary())


@app.command()
def cases(workspace: WorkspaceOption = None, as_json: JsonOption = False) -> None:
    """List the cases."""
    from core.case_list import list_cases
    from core.workspace import open_workspace

    widths = {"id": 8, "patient": 8, "films": 5, "synthetic": 9, "p_fracture": 10, "report": 60}
    print_records(list_cases(open_workspace(workspace)), widths, as_json=as_json)


@app.command()
def render(image: Path, out: Path) -> None:
    """Write a film as an 8-bit PNG at full size, as the viewer first shows it."""
    from core.imaging import read_radiograph
    from core.imaging.packing import to_png

    try:
        film = read_radiograph(image).film
    except CoxaError as error:
        raise CoxaError(f"{image}: {error}.") from error
    if out.exists() and out.samefile(image):
        raise CoxaError("The picture would overwrite the film; give it another name.")
    out.write_bytes(to_png(film.render()))
