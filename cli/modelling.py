from typer import Typer

from cli.options import JsonOption, WorkspaceOption
from cli.output import print_records, remark

app = Typer()
model_commands = Typer(no_args_is_help=True, help="List models, and choose the one that real cases get.")
app.add_typer(model_commands, name="model")


@model_commands.command("list")
def list_models(workspace: WorkspaceOption = None, as_json: JsonOption = False) -> None:
    """List the shipped and the trained classifiers, report generators, report checks and summarisers."""
    from core.checking.check import Check, check_names, load_check
    from core.checking.use import is_in_use
    from core.model_folders import usable
    from core.prediction.catalogue import Model, load_model, model_names
    from core.prediction.choice import active_generator, active_model
    from core.summaries.summariser import Summariser, load_summariser, summariser_names
    from core.workspace import open_workspace
    from core.writing.generator import Generator, generator_names, load_generator

    opened = open_workspace(workspace)
    models, faults = usable(opened.models, model_names, load_model)
    generators, more_faults = usable(opened.models, generator_names, load_generator)
    checks, check_faults = usable(opened.models, check_names, load_check)
    summarisers, last_faults = usable(opened.models, summariser_names, load_summariser)
    for fault in (*faults, *more_faults, *check_faults, *last_faults):
        remark(str(fault))
    active = (
        active_model(opened),
        active_generator(opened),
        *(name for name in checks if is_in_use(checks[name])),
    )

    def record(each: Model | Generator | Check | Summariser, kind: str, **more: object) -> dict[str, object]:
        version = each.card.version if isinstance(each, Summariser) else each.version
        common = {"name": each.name, "kind": kind, "version": version, "active": each.name in active}
        return common | {"synthetic": each.card.synthetic, "test_auc": None} | more

    records = [
        *(
            record(each, "classifier", classes=each.card.classes, test_auc=str(each.card.figures["AUC"]))
            for each in models.values()
        ),
        *(record(each, "generator", classifier=each.card.classifier) for each in generators.values()),
        *(
            record(each, "check", score=each.card.score.name, test_auc=str(each.card.figures["AUC"]))
            for each in checks.values()
        ),
        *(record(each, "summariser") for each in summarisers.values()),
    ]
    widths = {"name": 20, "kind": 10, "version": 12, "active": 6, "synthetic": 9, "test_auc": 70}
    print_records(records, widths, as_json=as_json)


@model_commands.command()
def use(name: str, workspace: WorkspaceOption = None) -> None:
    """Use this classifier for new cases, this generator (or 'structured') for reports, or this check."""
    from core.checking.check import check_names
    from core.checking.use import start_using
    from core.prediction.choice import activate, active_model
    from core.workspace import open_workspace

    if name in check_names((opened := open_workspace(workspace)).models):
        start_using(opened.models, name)
        remark(f"{name} now checks reports.")
        return
    activate(opened, name)
    option = "--model" if name == active_model(opened) else "--generator"
    remark(f"New cases now go to {name}. To redo the others: coxa predict {option} {name}")


@model_commands.command()
def stop(name: str, workspace: WorkspaceOption = None) -> None:
    """Have this report check make no more suggestions."""
    from core.checking.use import stop_using
    from core.workspace import open_workspace

    stop_using(open_workspace(workspace).models, name)
    remark(f"{name} no longer checks reports.")
