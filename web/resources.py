"""Films, downloads and answers. Streamlit's own media route is open to every user, so these have theirs."""

from collections.abc import Callable
from datetime import date

from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Route

from core.film_store import film_digest
from core.studies.ratings import Format, export_ratings
from core.studies.reviews import Shown, save_draft, submit_review
from core.workspace import open_workspace
from domain.errors import CoxaError
from domain.people import NotAllowedError, Right
from web.bodies import small_body

MEDIA_TYPES = {
    Format.CSV: "text/csv",
    Format.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


class Form(BaseModel):
    shown: Shown
    fields: dict[str, str] | None  # none at all discards a draft


def preview(request: Request) -> Response:
    return FileResponse(open_workspace().preview_file(_digest(request)), media_type="image/jpeg")


def pixels(request: Request) -> Response:
    # The file is gzip as stored. Saying so also keeps Streamlit from compressing it a second time.
    path = open_workspace().pixels_file(_digest(request))
    return FileResponse(path, media_type="application/octet-stream", headers={"Content-Encoding": "gzip"})


def ratings(request: Request) -> Response:
    if (extension := request.path_params["extension"]) not in MEDIA_TYPES:
        raise HTTPException(404)
    file_format = Format(extension)
    disposition = f'attachment; filename="coxa-ratings-{date.today()}.{file_format}"'
    content = export_ratings(open_workspace(), file_format)
    return Response(
        content, media_type=MEDIA_TYPES[file_format], headers={"Content-Disposition": disposition}
    )


def draft(request: Request) -> Response:
    form = _form(request)
    save_draft(open_workspace(), request.state.person, form.shown, form.fields)
    return Response(status_code=204)


def submit(request: Request) -> Response:
    form = _form(request)
    submit_review(open_workspace(), request.state.person, form.shown, form.fields or {})
    return Response(status_code=204)


def _digest(request: Request) -> str:
    if digest := film_digest(open_workspace(), request.path_params["film"]):
        return digest
    raise HTTPException(404)


def _form(request: Request) -> Form:
    try:
        return Form.model_validate_json(request.state.body)
    except ValidationError as error:
        raise CoxaError("The form could not be read; reload the page.") from error


def _route(path: str, handler: Callable[[Request], Response], right: Right, method: str = "GET") -> Route:
    async def endpoint(request: Request) -> Response:
        try:
            request.state.person.require(right)
            request.state.body = await small_body(request)
            return await run_in_threadpool(handler, request)
        except CoxaError as error:
            return PlainTextResponse(str(error), 403 if isinstance(error, NotAllowedError) else 400)

    return Route(path, endpoint, methods=[method])


ROUTES = [
    _route("/films/{film:int}/preview", preview, Right.REVIEW),
    _route("/films/{film:int}/pixels", pixels, Right.REVIEW),
    _route("/reviews/draft", draft, Right.REVIEW, "POST"),
    _route("/reviews/submit", submit, Right.REVIEW, "POST"),
    _route("/exports/ratings.{extension}", ratings, Right.EXPORT),
]
