"""The pages outside the gate: logging in, and taking up a one-time link. They are plain HTML forms."""

import re
from pathlib import Path
from urllib.parse import parse_qsl

from anyio import CapacityLimiter, to_thread
from jinja2 import Environment, FileSystemLoader
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from core.access import invitations, logins
from core.access.credentials import MIN_PASSWORD
from core.workspace import open_workspace
from domain.errors import CoxaError
from web.gate import LOGIN_PATH
from web.routing import is_secure, small_body

PAGE = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")), autoescape=True
).get_template("entrance.html")
OWN_PATH = re.compile(r"/(\w[\w/.-]*)?(\?[\w=&%-]*)?")
HASHING = CapacityLimiter(2)  # each password check takes 64 MB


async def login(request: Request) -> Response:
    if request.method != "POST":
        return _page()
    form, address = await _form(request), request.client.host if request.client else ""
    try:
        token = await to_thread.run_sync(
            logins.log_in, open_workspace(), form["name"], form["password"], address, limiter=HASHING
        )
    except CoxaError as error:
        status = 429 if isinstance(error, logins.TooManyAttemptsError) else 401
        return _page(status, error=error, name=form["name"])
    wanted = request.query_params.get("next", "")
    return _enter(request, token, wanted if OWN_PATH.fullmatch(wanted) else "/")


async def join(request: Request) -> Response:
    workspace, link = open_workspace(), request.path_params["token"]
    try:
        welcome = await run_in_threadpool(invitations.look_at, workspace, link)
    except invitations.SpentLinkError as error:
        return _page(410, error=error, spent=True)
    if request.method != "POST":
        return _page(welcome=welcome, name=welcome.name)
    form = await _form(request)
    try:
        if form["password"] != form["repeated"]:
            raise CoxaError("The two passwords differ.")
        token = await to_thread.run_sync(
            invitations.accept, workspace, link, form["name"], form["password"], limiter=HASHING
        )
    except CoxaError as error:
        return _page(400, error=error, welcome=welcome, name=form["name"])
    return _enter(request, token, "/")


def logout(request: Request) -> Response:
    workspace = open_workspace()
    logins.log_out(workspace, request.cookies[logins.cookie_name(workspace)])
    response = RedirectResponse(LOGIN_PATH, 303)
    response.delete_cookie(logins.cookie_name(workspace))
    return response


async def _form(request: Request) -> dict[str, str]:
    sent = parse_qsl((await small_body(request)).decode(errors="replace"))
    return dict.fromkeys(("name", "password", "repeated"), "") | dict(sent)


def _page(status: int = 200, **context: object) -> Response:
    return HTMLResponse(PAGE.render(min_password=MIN_PASSWORD, **context), status)


def _enter(request: Request, token: str, path: str) -> Response:
    response = RedirectResponse(path, 303)
    response.set_cookie(logins.cookie_name(open_workspace()), token, httponly=True, secure=is_secure(request))
    return response


ROUTES = [
    Route(LOGIN_PATH, login, methods=["GET", "POST"]),
    Route(f"{invitations.JOIN_PATH}/{{token}}", join, methods=["GET", "POST"]),
    Route("/logout", logout, methods=["POST"]),
]
