"""One-time links. People choose their own password, so nobody else ever knows it."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import delete
from sqlalchemy.orm import Session

from core.access.accounts import get_user, has_researcher, insert_user, revoke_access
from core.access.credentials import hash_password, hash_token, new_token
from core.access.log import entry
from core.access.logins import start_login
from core.workspace import Workspace
from db import Invitation, User, now
from domain.errors import CoxaError
from domain.people import Deed, Person, Role

LINK_DAYS = 7
JOIN_PATH = "/join"


class SpentLinkError(CoxaError):
    pass


@dataclass(frozen=True)
class Welcome:
    role: Role
    name: str | None  # of the user whose password is being replaced


def invite(workspace: Workspace, role: Role, by: Person | None = None) -> str:
    """Returns the link's path, as do the next two."""
    with workspace.write() as session:
        return _issue(session, Invitation(role=role, invited_by=by.id if by else None))


def invite_to_reset(workspace: Workspace, name: str, by: Person | None = None) -> str:
    with workspace.write() as session:
        user = get_user(session, name)
        if not user.active:
            raise CoxaError(f"The user '{user.name}' is disabled; enable the account first.")
        return _issue(session, Invitation(role=user.role, user_id=user.id, invited_by=by.id if by else None))


def invite_first_researcher(workspace: Workspace) -> str | None:
    """None once there is a researcher. Each call replaces the link before it."""
    with workspace.write() as session:
        session.execute(delete(Invitation).where(Invitation.founding))
        return (
            None
            if has_researcher(session)
            else _issue(session, Invitation(role=Role.RESEARCHER, founding=True))
        )


def look_at(workspace: Workspace, token: str) -> Welcome:
    with workspace.read() as session:
        invitation = _open_invitation(session, token)
        name = session.get_one(User, invitation.user_id).name if invitation.user_id else None
        return Welcome(invitation.role, name)


def accept(workspace: Workspace, token: str, name: str, password: str) -> str:
    """Spends the link, and returns a login token."""
    password_hash = hash_password(password)
    with workspace.write() as session:
        invitation = _open_invitation(session, token)
        session.delete(invitation)
        if invitation.user_id:
            user = session.get_one(User, invitation.user_id)
            user.password_hash = password_hash
            revoke_access(session, user)
        else:
            user = insert_user(session, name, password_hash, invitation.role)
        change = "set a new password" if invitation.user_id else f"became a {user.role}"
        session.add(entry(user.name, Deed.CHANGED, f"{change}, by a one-time link"))
        return start_login(workspace, session, user)


def _issue(session: Session, invitation: Invitation) -> str:
    token = new_token()
    invitation.token_hash, invitation.expires_at = hash_token(token), now() + timedelta(days=LINK_DAYS)
    session.add(invitation)
    return f"{JOIN_PATH}/{token}"


def _open_invitation(session: Session, token: str) -> Invitation:
    invitation = session.get(Invitation, hash_token(token))
    if not invitation or invitation.expires_at < now() or (invitation.founding and has_researcher(session)):
        raise SpentLinkError("This link has been used or has expired; ask a researcher for a new one.")
    return invitation
