from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from cli import importing
from cli.options import JsonOption, WorkspaceOption
from cli.output import print_records
from domain.errors import CoxaError

app = Typer()
app.command("import")(importing.import_cases)


@app.command()
def cases(
    unmatched: Annotated[
        bool, Option("--unmatched", help="Only those without films, or with neither report nor label.")
    ] = False,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the cases."""
    from core.case_list import list_cases
    from core.workspace import open_workspace

    found = list_cases(open_workspace(workspace))
    if unmatched:
        found = (case for case in found if not (case["films"] and (case["report"] or case["label"])))
    widths = {"id": 8, "patient": 8, "films": 5, "synthetic": 9, "p_fracture": 10, "report": 60}
    print_records(found, widths, as_json=as_json)


@app.command()
def render(image: Path, out: Path) -> None:
    """Write a file's first film as an 8-bit PNG at full size, as the viewer first shows it."""
    from core.imaging.packing import to_png
    from core.imaging.reading import read_radiograph

    try:
        film = read_radiograph(image).film
    except CoxaError as error:
        raise CoxaError(f"{image}: {error}.") from error
    if out.exists() and out.samefile(image):
        raise CoxaError("The picture would overwrite the film; give it another name.")
    out.write_bytes(to_png(film.render()))
