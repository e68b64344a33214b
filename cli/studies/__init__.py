"""`coxa study`."""

from typer import Typer

from cli.studies import designing, reporting, running

app, study = Typer(), Typer(no_args_is_help=True, help="Design, run, analyse and export user studies.")
for commands in (designing, running, reporting):
    study.add_typer(commands.app)
app.add_typer(study, name="study")
