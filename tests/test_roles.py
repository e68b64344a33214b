"""Every role against every route, over two studies."""

import json
from itertools import count

import pytest
from sqlalchemy import select
from starlette.routing import Mount

from app import ROUTES
from core.access.accounts import add_user, change_user
from core.access.logins import cookie_name, log_in
from core.studies.lifecycle import open_study
from core.studies.running import links
from core.workspace import Workspace
from db import Case, Item
from domain.people import Role
from tests.privacy.support import take_films_as_screened
from tests.serving import ask, serving
from tests.studies.support import Rater, draft, fill
from tests.support import PASSWORD

# "blinded" is a researcher who takes part in the first study.
ACCOUNTS = {
    "researcher": Role.RESEARCHER,
    "blinded": Role.RESEARCHER,
    "clinician": Role.CLINICIAN,
    "rater": Role.RATER,
}
RESEARCHERS = {"researcher", "blinded"}
REVIEWERS, EVERYONE = RESEARCHERS | {"clinician"}, {*ACCOUNTS, "nobody"}
ABOUT_A_CASE = {
    "GET /films/{film:int}/{part}": REVIEWERS,
    "POST /reviews/open": REVIEWERS,
    "POST /reviews/draft": REVIEWERS,
    "POST /reviews/submit": REVIEWERS,
    "GET /study/{study:int}/preview": RESEARCHERS,
    "POST /study/{study:int}/preview/{action}": RESEARCHERS,
    "GET /study/{study:int}/exports/{file}": RESEARCHERS,
    "GET /case-summaries/{case}": REVIEWERS,
    "POST /case-summaries/{case}/{level}/approve": REVIEWERS,
    "POST /case-summaries/{case}/{level}/withdraw": REVIEWERS,
    "GET /handouts/{case}/{level}": REVIEWERS,
    "GET /screened/{digest}/picture": RESEARCHERS,
    "POST /screened/{digest}/masks": RESEARCHERS,
}
OTHERS = {
    "GET /study/{study:int}/links.csv": RESEARCHERS,
    "GET /exports/ratings.{extension}": RESEARCHERS,
    "GET /exports/log.csv": RESEARCHERS,
    "GET /audits/{key}.html": RESEARCHERS,
    "GET /checks/{name}/results.html": RESEARCHERS,
    "POST /checks/suggestions": REVIEWERS,
    "GET /handouts/script.js": REVIEWERS,
    "GET /imports/{job:int}/problems.csv": RESEARCHERS,
    "GET /login": EVERYONE,
    "GET /join/{token}": EVERYONE,
}
STREAMLITS = {"GET /": set(ACCOUNTS), "GET /_stcore/metrics": RESEARCHERS}
BY_LINK = (
    "GET ",
    "GET /films/{ticket}/{position:int}/{part}",
    "POST /back",
    "POST /submit",
    "POST /draft",
    "POST /withdraw",
)
TESTED_ELSEWHERE = {
    "POST /login",
    "POST /join/{token}",
    "POST /logout",
    "GET /take/open/{token}",
    "POST /take/open/{token}/submit",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("roles")
    workspace = Workspace(folder / "workspace")
    take_films_as_screened(workspace)
    fill(workspace, folder, 12)
    people = {name: add_user(workspace, name, PASSWORD, role) for name, role in ACCOUNTS.items()}
    studies = {}
    for seed in count():
        made = draft(
            workspace, "labelling", name=f"s{seed}", seed=seed, sampling={"size": 1, "method": "random"}
        )
        with workspace.read() as session:
            case = session.scalar(select(Case).join(Item).where(Item.study_id == made.id))
            names = {"case": case.code, "film:int": case.films[0].id, "digest": case.films[0].digest}
        if case.code not in studies:
            studies[case.code] = open_study(workspace, made), names | {"study:int": made.id}
        if len(studies) == 2:
            break
    Rater(workspace, next(iter(studies.values()))[0], "blinded").begin()
    with serving(workspace.folder) as server:
        yield server, workspace, people, list(studies.values())


@pytest.fixture(scope="module")
def cookies(site):
    return {name: cookie_of(site[1], name) for name in ACCOUNTS} | {"nobody": ""}


def cookie_of(workspace, name):
    return f"{cookie_name(workspace)}={log_in(workspace, name, PASSWORD, '')}"


def status(server, route, names, body, cookie=""):
    method, path = route.split(" ")
    usual = {"part": "pixels", "action": "submit", "file": "study.zip", "level": "lay", "extension": "csv"}
    for name, value in (
        usual | dict.fromkeys(("key", "name", "token", "job:int", "position:int"), 0) | names
    ).items():
        path = path.replace(f"{{{name}}}", str(value))
    return ask(server, path, method, json.dumps(body) if method == "POST" else None, Cookie=cookie).status


def test_the_table_has_every_route():
    flat = [(mount.path, each) for mount in ROUTES if isinstance(mount, Mount) for each in mount.routes]
    flat += [("", each) for each in ROUTES if not isinstance(each, Mount)]
    routes = {f"{method} {prefix}{each.path}" for prefix, each in flat for method in each.methods - {"HEAD"}}
    by_link = {each.replace(" ", " /take/{token}") for each in BY_LINK}
    assert routes == {*ABOUT_A_CASE, *OTHERS, *by_link, *TESTED_ELSEWHERE}


@pytest.mark.parametrize("route", ABOUT_A_CASE | OTHERS | STREAMLITS)
def test_each_role_gets_only_its_own(site, cookies, route):
    server, _, people, studies = site
    for is_first, (_, names) in zip((True, False), studies, strict=True):
        shown = dict.fromkeys(("prediction_id", "generated_text_id", "original_text_id")) | {
            "case": names["case"]
        }
        found = {}
        for name, cookie in cookies.items():
            shown["user_id"] = people[name].id if name in people else 0
            body = {
                "shown": shown,
                "user_id": shown["user_id"],
                "case": names["case"],
                "fields": {"comment": "text"},
                "ticket": "consent",
                "text": "No fracture.",
                "text_id": 0,
                "boxes": [],
            }
            found[name] = status(server, route, names, body, cookie)
        allowed = (ABOUT_A_CASE | OTHERS | STREAMLITS)[route]
        if is_first and route in ABOUT_A_CASE:  # some routes say that a hidden case is not there
            assert found.pop("blinded") in (400, 403, 404)
            allowed = allowed - {"blinded"}
        assert {name for name, code in found.items() if code not in (401, 403)} == allowed
        assert max(found.values()) < 500


def test_a_link_reaches_only_its_own_study_and_dies_at_once(site):
    server, workspace, _, ((first, _), (second, _)) = site
    own, other = Rater(workspace, first, "one"), Rater(workspace, second, "another")
    ticket, foreign = own.begin().ticket, other.begin().ticket
    film = "GET /take/{token}/films/{ticket}/{position:int}/{part}"
    assert [
        status(server, film, {"token": own.token, "ticket": each}, None) for each in (ticket, foreign)
    ] == [200, 404]
    status(server, "POST /take/{token}/submit", {"token": own.token}, other.form().model_dump())
    assert other.look().ticket == foreign
    links.revoke(workspace, first, own.code)
    for route in BY_LINK:
        names = {"token": own.token, "ticket": ticket}
        assert status(server, route.replace(" ", " /take/{token}"), names, {"ticket": ticket}) in (400, 410)


@pytest.mark.parametrize("how", ["logging out", "disabling", "another role"])
def test_a_login_ends_at_once(site, how):
    server, workspace, _, ((_, names), _) = site
    add_user(workspace, how, PASSWORD, Role.CLINICIAN)
    cookie, film = cookie_of(workspace, how), "GET /films/{film:int}/{part}"
    assert status(server, film, names, None, cookie) == 200
    if how == "logging out":
        status(server, "POST /logout", {}, {}, cookie)
    else:
        change_user(workspace, how, **({"active": False} if how == "disabling" else {"role": Role.RATER}))
    assert status(server, film, names, None, cookie) == 401
