import sys
from typing import Annotated

from typer import Argument, Option, Typer, prompt

from cli.options import JsonOption, WorkspaceOption
from cli.output import print_records, remark, show
from core.site import DEFAULT_PORT, base_url
from domain.people import Role

app = Typer()
user = Typer(no_args_is_help=True, help="Manage accounts.")
app.add_typer(user, name="user")

RoleOption = Annotated[Role, Option(help="What the user may do.")]
PortOption = Annotated[int, Option(help="The server's port, for the link. COXA_PUBLIC_URL overrides it.")]


@user.command()
def add(name: str, role: RoleOption = Role.CLINICIAN, workspace: WorkspaceOption = None) -> None:
    """Add a user. The password is asked for, or read from standard input."""
    from core.access.accounts import add_user
    from core.workspace import open_workspace

    if sys.stdin.isatty():
        password = prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    else:
        password = sys.stdin.readline().rstrip("\r\n")
    remark(f"Added {add_user(open_workspace(workspace), name, password, role).name} as a {role}.")


@user.command()
def invite(
    role: RoleOption = Role.CLINICIAN, port: PortOption = DEFAULT_PORT, workspace: WorkspaceOption = None
) -> None:
    """Print a one-time link with which someone creates an account."""
    from core.access import invitations
    from core.workspace import open_workspace

    show(base_url(port=port) + invitations.invite(open_workspace(workspace), role))


@user.command()
def reset(name: str, port: PortOption = DEFAULT_PORT, workspace: WorkspaceOption = None) -> None:
    """Print a one-time link with which a user chooses a new password."""
    from core.access.invitations import invite_to_reset
    from core.workspace import open_workspace

    show(base_url(port=port) + invite_to_reset(open_workspace(workspace), name))


@user.command()
def change(
    name: str,
    role: Annotated[Role | None, Option()] = None,
    active: Annotated[bool | None, Option("--enable/--disable")] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Change a user's role, or disable or enable the account. Their logins end at once."""
    from core.access.accounts import change_user
    from core.workspace import open_workspace

    change_user(open_workspace(workspace), name, role=role, active=active)


@user.command("list")
def list_accounts(workspace: WorkspaceOption = None, as_json: JsonOption = False) -> None:
    """List the users."""
    from core.access.accounts import list_users
    from core.workspace import open_workspace

    widths = {"id": 4, "name": 30, "role": 10, "active": 6}
    records = (
        {name: getattr(each, name) for name in widths} for each in list_users(open_workspace(workspace))
    )
    print_records(records, widths, as_json=as_json)


@user.command("log")
def show_log(
    search: Annotated[str, Argument(help="A user, a case's code or a study.")] = "",
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """List who viewed, changed and exported what, the newest first."""
    from core.access import log
    from core.workspace import open_workspace

    found = log.entries(open_workspace(workspace), log.Search(search))
    records = ({name: getattr(each, name) for name in log.COLUMNS} for each in found)
    print_records(records, dict(zip(log.COLUMNS, (19, 24, 9, 80), strict=True)), as_json=as_json)
