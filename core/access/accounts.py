"""Creating and changing users."""

from sqlalchemy import delete, or_, select
from sqlalchemy.orm import Session

from core.access.credentials import checked_name, folded, hash_password
from core.workspace import Workspace
from db import Invitation, Login, User
from domain.errors import CoxaError
from domain.people import Person, Role


def add_user(workspace: Workspace, name: str, password: str, role: Role) -> Person:
    password_hash = hash_password(password)
    with workspace.write() as session:
        return insert_user(session, name, password_hash, role).person


def insert_user(session: Session, name: str, password_hash: str, role: Role) -> User:
    name = checked_name(name)
    if find_user(session, name):
        raise CoxaError(f"The name '{name}' is taken.")
    user = User(name=name, folded_name=folded(name), role=role, password_hash=password_hash)
    session.add(user)
    session.flush()
    return user


def find_user(session: Session, name: str) -> User | None:
    return session.scalar(select(User).where(User.folded_name == folded(name)))


def get_user(session: Session, name: str) -> User:
    if user := find_user(session, name):
        return user
    raise CoxaError(f"There is no user '{name}'.")


def list_users(workspace: Workspace) -> list[User]:
    with workspace.read() as session:
        return list(session.scalars(select(User).order_by(User.folded_name)))


def change_user(
    workspace: Workspace, name: str, *, role: Role | None = None, active: bool | None = None
) -> None:
    """Ends the user's logins and withdraws the links made by or for them. Their ratings stay."""
    with workspace.write() as session:
        user = get_user(session, name)
        if role in (None, user.role) and active in (None, user.active):
            return
        had_researcher = has_researcher(session)
        user.role = role or user.role
        user.active = user.active if active is None else active
        if had_researcher and not has_researcher(session):
            raise CoxaError("That would leave no researcher; make someone else a researcher first.")
        revoke_access(session, user)


def revoke_access(session: Session, user: User) -> None:
    session.execute(delete(Login).where(Login.user_id == user.id))
    session.execute(
        delete(Invitation).where(or_(Invitation.user_id == user.id, Invitation.invited_by == user.id))
    )


def has_researcher(session: Session) -> bool:
    return bool(session.scalar(select(User.id).where(User.role == Role.RESEARCHER, User.active).limit(1)))
