"""The commands, run in the test's own process. A new one spends seconds on loading its libraries again."""

import json

from typer.testing import CliRunner

from cli import app


def run(*arguments):
    """What it prints. A refusal is raised as its CoxaError."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def run_json(*arguments):
    return [json.loads(line) for line in run(*arguments, "--json").splitlines()]
