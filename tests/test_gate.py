"""What a real server answers, and to whom."""

import socket
import subprocess
import sys
import tomllib
from urllib.parse import urlencode

import pytest
from streamlit import config

from core.access.accounts import add_user
from core.access.logins import cookie_name, log_in
from core.intake import run_import
from core.site import is_own_host
from core.workspace import Workspace
from domain.people import Role
from tests.privacy.support import take_films_as_screened
from tests.serving import ask, free_port, running, serving
from tests.support import PASSWORD, ROOT, png

WEBSOCKET = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "a" * 22 + "==",
}
GUARDED = """
    / /worklist /review /import /ratings /users /index.html /favicon.png /static/ /media/1.png
    /films/1/preview /films/1/pixels /exports/ratings.csv /exports/ratings.xlsx /reviews/submit /logout
    /reviews/open
    /_stcore/metrics /_stcore/health /_stcore/host-config
    /studies /study/1/preview /study/1/links.csv /study/1/exports/study.zip /take /taken
    /login/ /login/../_stcore/metrics /join/ /join/a/_stcore/metrics
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gate")
    workspace = Workspace(folder / "workspace")
    take_films_as_screened(workspace)
    run_import(workspace, [png(folder / "film.png", 1)])
    cookies = {}
    for role in Role:
        add_user(workspace, role, PASSWORD, role)
        cookies[role] = f"{cookie_name(workspace)}={log_in(workspace, role, PASSWORD, '')}"
    with serving(workspace.folder) as server:
        yield server, workspace, cookies


def test_a_cold_server_gives_nothing_without_a_login(workspace, source, monkeypatch):
    run_import(workspace, [png(source / "film.png", 1)])
    monkeypatch.setenv("COXA_WORKSPACE", str(workspace.folder))
    port = free_port()
    plain_streamlit = [
        sys.executable,
        "-m",
        "streamlit",
        "run",
        str(ROOT / "app.py"),
        f"--server.port={port}",
    ]
    with running(plain_streamlit, port, source / "server.log") as server:
        assert ask(server, "/_stcore/stream", **WEBSOCKET).status == 403
        for path in GUARDED.split():
            for headers in ({}, {"Cookie": f"{cookie_name(workspace)}=made-up"}):
                assert (
                    ask(server, path, **headers).status == ask(server, path, "POST", **headers).status == 401
                ), path
            assert ask(server, path, Accept="text/html").headers["Location"].startswith("/login")
        for method in ("PUT", "DELETE", "OPTIONS"):
            assert ask(server, "/login", method).status == 405
        assert ask(server, "/login").status == 200
        assert server.first_link.startswith(f"{server.url}/join/")


def test_films_are_not_cached_and_pages_load_nothing_foreign(site):
    server, _, cookies = site
    headers = ask(server, "/films/1/pixels", Cookie=cookies[Role.CLINICIAN]).headers
    assert (headers["Cache-Control"], headers["Content-Encoding"]) == ("no-store", "gzip")
    assert "default-src 'self'" in ask(server, "/login").headers["Content-Security-Policy"]


def test_another_site_or_name_is_refused_even_with_a_login(site):
    server, _, cookies = site
    cookie = {"Cookie": cookies[Role.RESEARCHER]}
    assert ask(server, "/_stcore/stream", **cookie, **WEBSOCKET).status == 101
    assert ask(server, "/_stcore/stream", Origin="http://localhost:1", **cookie, **WEBSOCKET).status == 403
    assert ask(server, "/logout", "POST", Origin="http://localhost:1", **cookie).status == 403
    assert ask(server, "/", Host="other.invalid", **cookie).status == 421


def test_a_login_sets_a_private_cookie_and_stays_on_this_site(site):
    server, _, _ = site
    form = urlencode({"name": "Clinician", "password": PASSWORD})
    for wanted, landing in (
        ("/review?case=AB12", "/review?case=AB12"),
        ("//other.invalid", "/"),
        ("/\\other.invalid", "/"),
    ):
        response = ask(server, f"/login?{urlencode({'next': wanted})}", "POST", form)
        assert response.headers["Location"] == landing
    assert "HttpOnly" in response.headers["Set-Cookie"]
    cookie = response.headers["Set-Cookie"].partition(";")[0]
    assert ask(server, "/logout", "POST", Cookie=cookie).status == 303
    assert ask(server, "/", Cookie=cookie).status == 401


@pytest.mark.parametrize("path", ["/login", "/reviews/draft", "/reviews/submit", "/take/link/submit"])
def test_a_browser_that_leaves_while_it_is_sending_is_no_error(site, path):
    server, _, cookies = site
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nCookie: {cookies[Role.CLINICIAN]}\r\n"
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(f"{head}Content-Length: 100\r\nExpect: 100-continue\r\n\r\n".encode())
        assert b"100 Continue" in connection.recv(100)  # the route is waiting for the body
        connection.sendall(b"half")
    assert [ask(server, "/login").status for _ in range(3)] == [200] * 3
    assert "Traceback" not in server.log.read_text()


def test_a_public_url_names_the_one_other_host(monkeypatch):
    assert is_own_host("[::1]:8501", "127.0.0.1")
    assert is_own_host("lab-pc:8501", "0.0.0.0")
    monkeypatch.setenv("COXA_PUBLIC_URL", "https://coxa.invalid")
    assert is_own_host("coxa.invalid", "127.0.0.1")
    assert not is_own_host("lab-pc:8501", "0.0.0.0")


def test_streamlit_knows_every_option_that_is_set_and_the_defaults_are_private():
    sections = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())
    options = {
        f"{section}.{name}": value for section, values in sections.items() for name, value in values.items()
    }
    assert options.keys() <= config.get_config_options().keys()
    assert (options["server.address"], options["browser.gatherUsageStats"]) == ("127.0.0.1", False)


def test_the_web_process_loads_no_model_library():
    check = "import sys, app; print(sorted({'torch', 'timm', 'openvino'} & sys.modules.keys()))"
    assert (
        subprocess.run([sys.executable, "-c", check], cwd=ROOT, capture_output=True, text=True).stdout
        == "[]\n"
    )
