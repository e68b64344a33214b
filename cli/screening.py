from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option, Typer, confirm

from cli.options import JsonOption, WorkspaceOption
from cli.output import print_json, print_records, progress_display, remark, show
from domain.errors import CoxaError

app = Typer()


@app.command()
def screen(workspace: WorkspaceOption = None, as_json: JsonOption = False) -> None:
    """Mask the text in films that have not been screened yet."""
    from core.screening import screen_waiting
    from core.workspace import open_workspace

    with progress_display() as progress:
        screened = screen_waiting(open_workspace(workspace), progress)
    for problem in screened.problems:
        remark(problem)
    if as_json:
        print_json(asdict(screened))
    if screened.problems:
        raise CoxaError(screened.summary())
    if not as_json:
        show(screened.summary())


@app.command()
def find(
    original: Annotated[
        str, Argument(help="A patient id, accession number, study UID, case id or file name.")
    ],
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """List the cases that came in with an id."""
    from core.case_list import list_cases
    from core.workspace import open_workspace

    if not (found := list(list_cases(open_workspace(workspace), original))):
        raise CoxaError("No case goes by that; give the whole id, as it was imported.")
    print_records(found, {"id": 8, "patient": 8, "films": 5, "report": 80}, as_json=as_json)


@app.command()
def delete(
    case: Annotated[str, Argument(help="Its code.")],
    with_ratings: Annotated[
        bool, Option("--with-ratings", help="Even if it was rated in the review.")
    ] = False,
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Delete a case and its films for good, unless a study holds it."""
    from core.intake.deleting import delete_case
    from core.workspace import open_workspace

    if not yes:
        confirm("Delete this case, with its films, reports and labels, for good?", abort=True, err=True)
    deleted = delete_case(open_workspace(workspace), case, with_ratings=with_ratings)
    if as_json:
        print_json(asdict(deleted))
    else:
        show(str(deleted))
