"""The Masks page's pictures and masks."""

from pydantic import BaseModel
from starlette.requests import Request
from starlette.responses import Response

from core.screening.reviewing import MaskReview
from core.workspace import open_workspace
from domain.findings import Box
from domain.people import Right
from web.routing import guarded, sent_form


class Drawn(BaseModel):
    boxes: list[tuple[float, float, float, float]]


def picture(request: Request) -> Response:
    review = MaskReview(open_workspace(), request.state.person)
    png = review.picture(request.path_params["digest"], faint="faint" in request.query_params)
    return Response(png, media_type="image/png")


def submit(request: Request) -> Response:
    boxes = [Box(*edges) for edges in sent_form(request, Drawn).boxes]
    MaskReview(open_workspace(), request.state.person).submit(request.path_params["digest"], boxes)
    return Response(status_code=204)


ROUTES = [
    guarded("/screened/{digest}/picture", picture, Right.IMPORT),
    guarded("/screened/{digest}/masks", submit, Right.IMPORT, "POST"),
]
