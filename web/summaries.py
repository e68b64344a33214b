"""The review page's summaries, which it fetches only when they are opened, and the hand-out."""

from pydantic import BaseModel
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response

from core.summaries import approval
from core.summaries.glossary import data
from core.workspace import open_workspace
from domain.people import Right
from domain.summaries import Level
from pages.widgets.markup import TEMPLATES, static
from web.routing import guarded, sent_form

NOT_KEPT = {"Cache-Control": "no-store"}


class Approval(BaseModel):
    user_id: int
    seen: str
    edited: str | None = None
    despite_faults: bool = False


def tab(request: Request) -> Response:
    person, code = request.state.person, request.path_params["case"]
    summaries = [approval.open_summary(open_workspace(), person, code, level) for level in Level]
    return HTMLResponse(
        TEMPLATES.get_template("summaries/tab.html").render(summaries=summaries), headers=NOT_KEPT
    )


def approve(request: Request) -> Response:
    form, person = sent_form(request, Approval), request.state.person
    if form.user_id != person.id:
        raise HTTPException(409, "Someone else has logged in here; reload the page.")
    faults = approval.approve(
        open_workspace(),
        person,
        *_named(request),
        seen=form.seen,
        edited=form.edited,
        despite_faults=form.despite_faults,
    )
    return JSONResponse(list(map(str, faults)))


def withdraw(request: Request) -> Response:
    approval.withdraw(open_workspace(), request.state.person, *_named(request))
    return JSONResponse([])


def handout(request: Request) -> Response:
    approved = approval.approved_handout(open_workspace(), request.state.person, *_named(request))
    words = data("wording")["handout"][approved.summary.language]
    page = TEMPLATES.get_template("summaries/handout.html")
    return HTMLResponse(
        page.render(shown=approved, words=words, style=static("handout.css")), headers=NOT_KEPT
    )


def print_script(request: Request) -> Response:
    return Response(static("handout.js"), media_type="text/javascript")


def _named(request: Request) -> tuple[str, Level]:
    if (level := request.path_params["level"]) not in set(Level):
        raise HTTPException(404)
    return request.path_params["case"], Level(level)


ROUTES = [
    guarded("/handouts/script.js", print_script, Right.REVIEW),
    guarded("/handouts/{case}/{level}", handout, Right.REVIEW),
    guarded("/case-summaries/{case}", tab, Right.REVIEW),
    guarded("/case-summaries/{case}/{level}/approve", approve, Right.REVIEW, "POST"),
    guarded("/case-summaries/{case}/{level}/withdraw", withdraw, Right.REVIEW, "POST"),
]
