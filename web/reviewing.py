"""The review page's requests. It goes from case to case by these, without a run of Streamlit."""

from dataclasses import asdict

from pydantic import BaseModel
from starlette.background import BackgroundTask
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from core.access import log
from core.studies.review import form
from core.studies.review.reviews import Shown, open_review, require_same_user, save_draft, submit_review
from core.studies.review.worklist import Filter, Worklist
from core.workspace import open_workspace
from domain.people import Deed, Right
from pages.widgets.markup import TEMPLATES
from pages.widgets.viewer import pixels_of, scores_of, viewer_data
from web.routing import GETTING, guarded, sent_form


class Wanted(BaseModel):
    """Posted, as a searched patient id must stay out of addresses."""

    user_id: int
    filter: Filter = Filter()
    case: str | None = None
    after: str = ""  # without a case, the next to rate after this one


class Form(BaseModel):
    shown: Shown
    fields: dict[str, str] | None  # none at all discards a draft


def open_case(request: Request) -> Response:
    workspace, person, wanted = open_workspace(), request.state.person, sent_form(request, Wanted)
    require_same_user(person, wanted.user_id)
    worklist = Worklist(workspace, person, wanted.filter)
    if (code := wanted.case or worklist.next_to_rate(wanted.after)) is None:
        html = TEMPLATES.get_template("review/all_rated.html").render(filtered=wanted.filter != Filter())
        return JSONResponse({"html": html})
    review = open_review(workspace, person, code)
    html = TEMPLATES.get_template("review.html").render(
        review=review,
        previous=worklist.neighbour(code, forwards=False),
        next=worklist.neighbour(code, forwards=True),
        form=form,
    )
    views = review.prediction.views if review.prediction else []
    viewer = viewer_data(review.case.films, views, synthetic=review.case.synthetic, captions=scores_of(views))
    viewer["ahead"] = pixels_of(worklist.films_after(code))
    # Afterwards, so that a busy database keeps nobody from looking.
    logging = BackgroundTask(log.record, workspace, person.name, Deed.VIEWED, f"Review, case {code}")
    return JSONResponse({"html": html, "viewer": viewer, "shown": asdict(review.shown)}, background=logging)


def draft(request: Request) -> Response:
    sent = sent_form(request, Form)
    save_draft(open_workspace(), request.state.person, sent.shown, sent.fields)
    return Response(status_code=204)


def submit(request: Request) -> Response:
    sent = sent_form(request, Form)
    submit_review(open_workspace(), request.state.person, sent.shown, sent.fields or {})
    return Response(status_code=204)


ROUTES = [
    guarded("/reviews/open", open_case, Right.REVIEW, "POST", threads=GETTING),
    guarded("/reviews/draft", draft, Right.REVIEW, "POST"),
    guarded("/reviews/submit", submit, Right.REVIEW, "POST"),
]
