"""Logging in and out."""

from datetime import timedelta
from functools import cache

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from core.access.accounts import find_user
from core.access.credentials import folded, hash_token, new_token, password_matches
from core.access.log import entry
from core.workspace import Workspace
from db import Login, LoginAttempt, User, now
from domain.errors import CoxaError
from domain.people import Deed, Person

LOGIN_LASTS = timedelta(hours=12)
ATTEMPT_MINUTES = 15
ATTEMPTS_A_NAME = 5
ATTEMPTS_AN_ADDRESS = 50  # a whole hospital may share one


class TooManyAttemptsError(CoxaError):
    pass


def log_in(workspace: Workspace, name: str, password: str, address: str) -> str:
    """Returns the token for the browser's cookie."""
    attempt = LoginAttempt(
        name_digest=_name_digest(workspace, name),
        address_digest=workspace.pseudonyms.digest("address", address),
    )
    # The attempt is counted before the slow check, so that parallel guesses cannot outrun the limit.
    with workspace.write() as session:
        _check_attempts(session, attempt)
        session.add(attempt)
        user = find_user(session, name)
    if not password_matches(password, user.password_hash if user else None) or not user or not user.active:
        raise CoxaError("That name and password do not match.")
    with workspace.write() as session:
        return start_login(workspace, session, user)


def start_login(workspace: Workspace, session: Session, user: User) -> str:
    token = new_token()
    session.execute(
        delete(LoginAttempt).where(LoginAttempt.name_digest == _name_digest(workspace, user.name))
    )
    session.execute(delete(Login).where(Login.expires_at < now()))
    session.add(entry(user.name, Deed.LOGGED_IN, ""))
    session.add(Login(token_hash=hash_token(token), user_id=user.id, expires_at=now() + LOGIN_LASTS))
    return token


def logged_in(workspace: Workspace, token: str | None) -> Person | None:
    if not token:
        return None
    current = select(User).join(Login).where(Login.token_hash == hash_token(token), Login.expires_at > now())
    with workspace.read() as session:
        user = session.scalar(current.where(User.active))
        return user.person if user else None


def log_out(workspace: Workspace, token: str) -> None:
    with workspace.write() as session:
        session.execute(delete(Login).where(Login.token_hash == hash_token(token)))


@cache
def cookie_name(workspace: Workspace) -> str:
    """Cookies ignore ports, so two workspaces on one machine need a name each."""
    return f"coxa_{workspace.pseudonyms.code('cookie', '')}"


def _name_digest(workspace: Workspace, name: str) -> str:
    return workspace.pseudonyms.digest("user name", folded(name))


def _check_attempts(session: Session, attempt: LoginAttempt) -> None:
    session.execute(delete(LoginAttempt).where(LoginAttempt.at < now() - timedelta(minutes=ATTEMPT_MINUTES)))
    for same_source, limit in (
        (LoginAttempt.name_digest == attempt.name_digest, ATTEMPTS_A_NAME),
        (LoginAttempt.address_digest == attempt.address_digest, ATTEMPTS_AN_ADDRESS),
    ):
        if session.execute(select(func.count()).where(same_source)).scalar_one() >= limit:
            raise TooManyAttemptsError(f"Too many attempts; try again in {ATTEMPT_MINUTES} minutes.")
