"""The commands: parse, call core, print. Each imports core when it runs, so that `--help` is instant."""

import os
import sys
from itertools import pairwise
from typing import NoReturn

import typer

from cli import (
    auditing,
    backing_up,
    cases,
    checking,
    evaluating,
    modelling,
    predicting,
    reports,
    screening,
    serving,
    studies,
    summaries,
    training,
    users,
)
from cli.options import WorkspaceOption
from core import site
from domain.errors import CoxaError
from domain.people import Deed

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)
for commands in (
    serving,
    cases,
    predicting,
    training,
    modelling,
    evaluating,
    auditing,
    reports,
    checking,
    summaries,
    screening,
    studies,
    users,
    backing_up,
):
    app.add_typer(commands.app)


@app.callback()
def coxa(workspace: WorkspaceOption = None) -> None:
    """Review hip X-rays, predictions and reports, and record ratings. For research; not a medical device."""
    if workspace:
        os.environ[site.WORKSPACE] = str(workspace)


def run() -> None:
    try:
        app(prog_name="coxa")
    except CoxaError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.")
    finally:
        if "core.workspace" in sys.modules:  # many commands need none, and must stay quick
            _leave_workspaces()


def _leave_workspaces() -> None:
    """The command is logged by its name alone: its arguments may name a patient."""
    from core.access import log
    from core.workspace import OPENED

    command, words = typer.main.get_command(app), ["coxa"]
    for before, word in pairwise(sys.argv):
        if before not in ("-w", "--workspace") and word in (below := getattr(command, "commands", {})):
            command, words = below[word], [*words, word]
    who = os.environ.get("USER") or os.environ.get("USERNAME") or "someone"
    for workspace in OPENED.values():
        if not command.hidden:
            log.record(workspace, f"{who} (on the server)", Deed.RAN, " ".join(words))
        workspace.engine.dispose()  # the last to close a SQLite file empties its write-ahead log into it


def _fail(message: str) -> NoReturn:
    print(message, file=sys.stderr)
    raise SystemExit(1)
