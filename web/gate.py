"""Every request and websocket passes here first. Only a login or a working link gets an answer."""

import re
from contextlib import suppress
from urllib.parse import urlencode

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from core.access import log
from core.access.changes import acting
from core.access.invitations import JOIN_PATH
from core.access.logins import cookie_name, logged_in
from core.site import is_own_host
from core.studies.running.links import TAKE_PATH
from core.workspace import open_workspace
from domain.people import Deed, Person, Right

LOGIN_PATH = "/login"
POLICY_VIOLATION = 1008
STREAMLIT_INLINE_SCRIPT = "sha256-THxz9J9+wf7rhwR2YkXJoSZ13UCmYyC+3lNDv2+8ugA="  # one line in its index.html
SECURITY_HEADERS = {
    # Streamlit loads inline components from blobs, and styles its widgets inline.
    "Content-Security-Policy": (
        f"default-src 'self'; script-src 'self' blob: '{STREAMLIT_INLINE_SCRIPT}'; "
        "style-src 'self' 'unsafe-inline'; "
        "img-src 'self' data: blob:; font-src 'self' data:; frame-ancestors 'none'; "
        "form-action 'self'; base-uri 'self'; object-src 'none'"
    ),
    "Cache-Control": "no-store",  # no film stays behind on a shared computer
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
# Streamlit's own endpoints that not everyone with a login may use.
RESTRICTED = {"/_stcore/metrics": Right.MANAGE, "/_stcore/upload_file": Right.IMPORT}


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return

        async def send_secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in SECURITY_HEADERS.items():
                    headers.setdefault(name, value)
                if (person := acting.get()) and "attachment" in headers.get("content-disposition", ""):
                    name = headers["content-disposition"].partition("filename=")[2].strip('"')
                    await run_in_threadpool(log.record, open_workspace(), person.name, Deed.EXPORTED, name)
            await send(message)

        refusal = await _refusal(HTTPConnection(scope))
        if refusal and scope["type"] == "websocket":
            await WebSocketClose(POLICY_VIOLATION)(scope, receive, send)
            return
        with suppress(ClientDisconnect):  # a tab closed while it was sending: nobody is left to answer
            await (refusal or self._app)(scope, receive, send_secured)


async def _refusal(connection: HTTPConnection) -> Response | None:
    """None lets the request in, with its person in `state.person` unless the page is public."""
    host, origin = connection.headers.get("host", ""), connection.headers.get("origin")
    if not is_own_host(host, st.get_option("server.address")):
        return PlainTextResponse("Coxa does not answer to this name; start it with --public-url.", 421)
    if origin is not None and origin.partition("://")[2] != host:
        return PlainTextResponse("Requests from other sites are refused.", 403)
    path = connection.scope["path"]
    acting.set(None)
    if path == LOGIN_PATH or _is_join_link(path):
        return None

    workspace = open_workspace()
    token = connection.cookies.get(cookie_name(workspace))
    person: Person | None = await run_in_threadpool(logged_in, workspace, token) if token else None
    connection.state.person = person
    if path.startswith(f"{TAKE_PATH}/"):  # a study's link is its own login, which those routes check
        return None
    if person is None:
        if "text/html" not in connection.headers.get("accept", ""):
            return PlainTextResponse("Your login has ended; log in again.", 401)
        wanted = f"{path}?{connection.scope['query_string'].decode('latin-1')}".rstrip("?")
        return RedirectResponse(
            f"{LOGIN_PATH}?{urlencode({'next': wanted})}" if wanted != "/" else LOGIN_PATH, 303
        )
    if any(prefix in path and not person.may(right) for prefix, right in RESTRICTED.items()):
        return PlainTextResponse("Your role does not allow this.", 403)
    acting.set(person)
    return None


def _is_join_link(path: str) -> bool:
    """Exactly what the join route matches; any other path would fall through to Streamlit."""
    return re.fullmatch(rf"{JOIN_PATH}/[\w-]+", path) is not None
