"""Suggestions while a report is typed, and a check's results as a file. The text is not kept."""

from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from core.checking.check import check_names, load_check
from core.checking.suggesting import site_checker
from core.documents import to_html
from core.workspace import open_workspace
from domain.people import Right
from pages.widgets.markup import TEMPLATES
from web.routing import download, guarded, sent_form


class Draft(BaseModel):
    report: str


def suggestions(request: Request) -> Response:
    report = sent_form(request, Draft).report
    found = site_checker(open_workspace().folder).suggestions(report)
    return HTMLResponse(TEMPLATES.get_template("check/list.html").render(suggestions=found, report=report))


def results(request: Request) -> Response:
    trained = open_workspace().models
    if (name := request.path_params["name"]) not in check_names(trained):
        raise HTTPException(404)
    return download(to_html(load_check(trained, name).results()), "coxa-report-check.html", "text/html")


ROUTES = [
    guarded("/checks/suggestions", suggestions, Right.REVIEW, "POST"),
    guarded("/checks/{name}/results.html", results, Right.TRAIN),
]
