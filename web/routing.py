"""What the routes share: reading a request, checking a right, and the common responses."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextvars import copy_context

from pydantic import BaseModel, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from core.screening.gate import may_be_shown
from core.site import public_url
from core.workspace import open_workspace
from domain.errors import CoxaError
from domain.people import NotAllowedError, Right

MAX_BODY_BYTES = 200_000
QUEUE_SECONDS = 30  # how long a request may wait for a thread
# Writers take turns anyway. Waiting among readers, a crowd of them would leave no thread for a film.
POSTING, GETTING = ThreadPoolExecutor(4), ThreadPoolExecutor(32)


def guarded(
    path: str,
    handler: Callable[[Request], Response],
    right: Right | None,
    method: str = "GET",
    *,
    threads: Executor | None = None,
) -> Route:
    """Without a right, the handler checks the link in the path itself."""
    threads = threads or (POSTING if method == "POST" else GETTING)

    async def endpoint(request: Request) -> Response:
        try:
            if right:
                request.state.person.require(right)
            request.state.body = await small_body(request)
            return await _unless_kept_waiting(threads.submit(copy_context().run, handler, request))
        except CoxaError as error:
            return PlainTextResponse(str(error), 403 if isinstance(error, NotAllowedError) else 400)

    return Route(path, endpoint, methods=[method])


async def _unless_kept_waiting(work: Future[Response]) -> Response:
    """Behind a locked database, each request in a queue would add its own wait to that of all the next."""
    answer = asyncio.wrap_future(work)
    await asyncio.wait([answer], timeout=QUEUE_SECONDS)
    if work.cancel():  # which fails once it has begun, so what is refused has changed nothing
        return PlainTextResponse("The server is busy; try again in a moment.", 503)
    return await answer


async def small_body(request: Request) -> bytes:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BODY_BYTES:
            raise HTTPException(413, "That is too much to send at once.")
    return body


def sent_form[Sent: BaseModel](request: Request, kind: type[Sent]) -> Sent:
    try:
        return kind.model_validate_json(request.state.body)
    except ValidationError as error:
        raise CoxaError("The form could not be read; reload the page.") from error


def is_secure(request: Request) -> bool:
    return (public_url() or request.url.scheme).startswith("https")


def download(content: bytes, name: str, media_type: str) -> Response:
    return Response(
        content, media_type=media_type, headers={"Content-Disposition": f'attachment; filename="{name}"'}
    )


def film_response(request: Request, digest: str | None) -> Response:
    """The preview or the pixels. Without the file's own date, which is that of the import."""
    workspace, part = open_workspace(), request.path_params["part"]
    if digest is None or part not in ("preview", "pixels") or not may_be_shown(workspace, digest):
        raise HTTPException(404)
    if part == "preview":
        return Response(workspace.preview_file(digest).read_bytes(), media_type="image/jpeg")
    # The file is gzip as stored. Saying so also keeps Streamlit from compressing it a second time.
    content = workspace.pixels_file(digest).read_bytes()
    return Response(content, media_type="application/octet-stream", headers={"Content-Encoding": "gzip"})
