from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from core.access import invitations, logins
from core.access.accounts import add_user, change_user
from core.access.logins import TooManyAttemptsError, log_in, logged_in
from db import now
from domain.errors import CoxaError
from domain.people import Role
from tests.support import PASSWORD, stored_bytes


def token_of(link):
    return link.rpartition("/")[2]


def outcome(action):
    try:
        return action()
    except CoxaError as error:
        return type(error)


def test_neither_password_nor_token_is_stored(workspace, clinician):
    token, link = log_in(workspace, " Clinician", PASSWORD, ""), invitations.invite(workspace, Role.RATER)
    assert logged_in(workspace, token) == clinician
    assert not any(secret.encode() in stored_bytes(workspace) for secret in (PASSWORD, token, token_of(link)))


@pytest.mark.parametrize("name", ["clinician", "nobody"])
def test_guesses_are_limited_even_in_parallel(workspace, clinician, name):
    with ThreadPoolExecutor(4) as pool:
        results = list(
            pool.map(lambda _: outcome(lambda: log_in(workspace, name, "a wrong guess", "")), range(8))
        )
    assert (results.count(CoxaError), results.count(TooManyAttemptsError)) == (5, 3)
    assert outcome(lambda: log_in(workspace, name, PASSWORD, "")) is TooManyAttemptsError


def test_locks_and_logins_end_with_time(workspace, clinician, monkeypatch):
    token = log_in(workspace, "clinician", PASSWORD, "")
    for _ in range(5):
        outcome(lambda: log_in(workspace, "clinician", "a wrong guess", ""))
    monkeypatch.setattr(logins, "now", lambda: now() + timedelta(hours=13))
    assert logged_in(workspace, token) is None
    assert logged_in(workspace, log_in(workspace, "clinician", PASSWORD, "")) == clinician


def test_the_first_link_makes_one_researcher(workspace):
    replaced, link = (token_of(invitations.invite_first_researcher(workspace)) for _ in range(2))
    assert (
        outcome(lambda: invitations.accept(workspace, replaced, "a", PASSWORD)) is invitations.SpentLinkError
    )
    with pytest.raises(CoxaError, match="10 to 200 characters"):
        invitations.accept(workspace, link, "first", "short")
    assert (
        logged_in(workspace, invitations.accept(workspace, link, "first", PASSWORD)).role is Role.RESEARCHER
    )
    assert (
        outcome(lambda: invitations.accept(workspace, link, "second", PASSWORD)) is invitations.SpentLinkError
    )
    assert invitations.invite_first_researcher(workspace) is None


def test_a_taken_name_does_not_spend_the_link(workspace, clinician):
    link = token_of(invitations.invite(workspace, Role.RATER))
    with pytest.raises(CoxaError, match="is taken"):
        invitations.accept(workspace, link, "CLINICIAN", PASSWORD)
    assert invitations.look_at(workspace, link).role is Role.RATER


def test_a_new_password_ends_the_old_logins(workspace, clinician):
    old = log_in(workspace, "clinician", PASSWORD, "")
    new = invitations.accept(
        workspace, token_of(invitations.invite_to_reset(workspace, "clinician")), "", "another password"
    )
    assert (logged_in(workspace, old), logged_in(workspace, new)) == (None, clinician)
    assert outcome(lambda: log_in(workspace, "clinician", PASSWORD, "")) is CoxaError


def test_disabling_ends_logins_and_links_but_one_researcher_stays(workspace):
    first, _ = (add_user(workspace, name, PASSWORD, Role.RESEARCHER) for name in ("first", "second"))
    token, link = (
        log_in(workspace, "first", PASSWORD, ""),
        invitations.invite(workspace, Role.RESEARCHER, by=first),
    )
    change_user(workspace, "first", active=False)
    assert logged_in(workspace, token) is None
    assert outcome(lambda: log_in(workspace, "first", PASSWORD, "")) is CoxaError
    assert outcome(lambda: invitations.look_at(workspace, token_of(link))) is invitations.SpentLinkError
    with pytest.raises(CoxaError, match="no researcher"):
        change_user(workspace, "second", role=Role.RATER)
