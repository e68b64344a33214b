"""The routes behind a study's links. They need no account: the link is the key."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import wraps

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Mount

from core.studies.running import entrance, taking
from core.studies.running.forms import Form
from core.studies.running.links import OPEN_PATH, TAKE_PATH, DeadLinkError, personal_link
from core.workspace import open_workspace
from domain.errors import CoxaError
from pages.widgets.markup import TEMPLATES
from web.rater_page import next_screen, page
from web.routing import film_response, guarded, is_secure, sent_form

OWN_LINK_COOKIE = "coxa_own_link"
OWN_LINK_SECONDS = 30 * 24 * 3600
# Each of these requests is one short write. More threads would only fight over the interpreter.
IN_TURN = ThreadPoolExecutor(1)


def _explained(handler: Callable[[Request], Response]) -> Callable[[Request], Response]:
    @wraps(handler)
    def explaining(request: Request) -> Response:
        try:
            return handler(request)
        except CoxaError as error:
            html = TEMPLATES.get_template("rater/refused.html").render(error=error)
            return HTMLResponse(html, 410 if isinstance(error, DeadLinkError) else 400)

    return explaining


@_explained
def look(request: Request) -> Response:
    screen = taking.look(open_workspace(), _token(request), viewer=request.state.person)
    return page(screen, _address(request))


def go_back(request: Request) -> Response:
    ticket = sent_form(request, Form).ticket
    return next_screen(
        lambda: taking.look(open_workspace(), _token(request), back_to=ticket), _address(request)
    )


def submit(request: Request) -> Response:
    form, viewer = sent_form(request, Form), request.state.person
    return next_screen(
        lambda: taking.submit(open_workspace(), _token(request), form, viewer=viewer), _address(request)
    )


def draft(request: Request) -> Response:
    taking.save_draft(open_workspace(), _token(request), sent_form(request, Form))
    return Response(status_code=204)


def withdraw(request: Request) -> Response:
    return next_screen(lambda: taking.withdraw(open_workspace(), _token(request)), _address(request))


def film(request: Request) -> Response:
    ticket, position = request.path_params["ticket"], request.path_params["position"]
    return film_response(request, taking.film_digest(open_workspace(), _token(request), ticket, position))


@_explained
def welcome(request: Request) -> Response:
    workspace = open_workspace()
    screen, last = entrance.welcome(workspace, _token(request), request.cookies.get(OWN_LINK_COOKIE, ""))
    # A finished participant's link is not offered: the next person here could erase their answers.
    resume = last and {"link": None if last.finished_at else personal_link(workspace, last)}
    return page(screen, _open_address(request), resume=resume)


def consent(request: Request) -> Response:
    token = entrance.consent(open_workspace(), _token(request), sent_form(request, Form).ticket)
    response = JSONResponse({"go": f"{TAKE_PATH}/{token}" if token else _open_address(request)})
    if token:
        path, secure = _open_address(request), is_secure(request)
        response.set_cookie(OWN_LINK_COOKIE, token, OWN_LINK_SECONDS, path=path, httponly=True, secure=secure)
    return response


def _token(request: Request) -> str:
    return str(request.path_params["token"])


def _address(request: Request) -> str:
    return f"{TAKE_PATH}/{_token(request)}"


def _open_address(request: Request) -> str:
    return f"{OPEN_PATH}/{_token(request)}"


# Mounted, so that no path under these falls through to Streamlit without a login.
ROUTES = [
    Mount(
        OPEN_PATH,
        routes=[
            guarded("/{token}", welcome, None),
            guarded("/{token}/submit", consent, None, "POST", threads=IN_TURN),
        ],
    ),
    Mount(
        TAKE_PATH,
        routes=[
            guarded("/{token}", look, None, threads=IN_TURN),
            guarded("/{token}/films/{ticket}/{position:int}/{part}", film, None),
            guarded("/{token}/back", go_back, None, "POST", threads=IN_TURN),
            guarded("/{token}/submit", submit, None, "POST", threads=IN_TURN),
            guarded("/{token}/draft", draft, None, "POST", threads=IN_TURN),
            guarded("/{token}/withdraw", withdraw, None, "POST"),
        ],
    ),
]
