"""An import's list of problems."""

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from core.export import to_csv
from core.intake.outcome import problem_sheet
from core.jobs import listed_problems
from core.workspace import open_workspace
from domain.people import Right
from web.routing import download, guarded


def problems(request: Request) -> Response:
    if (listed := listed_problems(open_workspace(), request.path_params["job"])) is None:
        raise HTTPException(404)
    return download(to_csv(problem_sheet(listed)), "coxa-import-problems.csv", "text/csv")


ROUTES = [guarded("/imports/{job:int}/problems.csv", problems, Right.IMPORT)]
