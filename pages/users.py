import streamlit as st

from core.access import accounts, invitations
from core.workspace import open_workspace
from domain.people import Person, Role
from pages.session import site_url
from pages.widgets.markup import Click, markup, notice, showing_refusals

ROLES = {
    Role.CLINICIAN: "reviews and corrects cases",
    Role.RESEARCHER: "also imports, runs studies and manages users",
    Role.RATER: "sees no case outside a study",
}


def render(person: Person) -> None:
    st.title("Users", anchor=False)
    workspace = open_workspace()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        role = st.selectbox(
            "Invite a", list(ROLES), format_func=lambda role: f"{role}: {ROLES[role]}", width=420
        )
        invited = st.button("Make a one-time link", type="primary")
    outcome = st.container()
    click = markup("users.html", key="users", users=accounts.list_users(workspace), roles=list(Role))
    with outcome, showing_refusals("not_changed"):
        if invited:
            _show_link(invitations.invite(workspace, role, by=person), f"It creates one {role} account.")
        elif click:
            _change(click, person)


def _change(click: Click, person: Person) -> None:
    workspace, name = open_workspace(), click.value
    if click.action == "reset":
        _show_link(
            invitations.invite_to_reset(workspace, name, by=person), f"It sets a new password for {name}."
        )
        return
    if click.action in ("enable", "disable"):
        accounts.change_user(workspace, name, active=click.action == "enable")
    else:
        accounts.change_user(workspace, name, role=Role(click.action))
    st.rerun()


def _show_link(path: str, purpose: str) -> None:
    notice(f"Send this link. {purpose} It works once, within {invitations.LINK_DAYS} days.", key="link")
    st.code(site_url() + path, language=None)
