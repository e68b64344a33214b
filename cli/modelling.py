from typer import Typer

from cli.options import JsonOption, WorkspaceOption
from cli.output import print_records, remark

app = Typer()
model_commands = Typer(no_args_is_help=True, help="List models, and choose the one that real cases get.")
app.add_typer(model_commands, name="model")


@model_commands.command("list")
def list_models(workspace: WorkspaceOption = None, as_json: JsonOption = False) -> None:
    """List the shipped and the trained classifiers and report generators."""
    from core.model_folders import usable
    from core.prediction.catalogue import Model, load_model, model_names
    from core.prediction.choice import active_generator, active_model
    from core.workspace import open_workspace
    from core.writing.generator import Generator, generator_names, load_generator

    opened = open_workspace(workspace)
    models, faults = usable(opened.models, model_names, load_model)
    generators, more_faults = usable(opened.models, generator_names, load_generator)
    for fault in (*faults, *more_faults):
        remark(str(fault))
    active = (active_model(opened), active_generator(opened))

    def record(each: Model | Generator, kind: str, **more: object) -> dict[str, object]:
        common = {"name": each.name, "kind": kind, "version": each.version, "active": each.name in active}
        return common | {"synthetic": each.card.synthetic, "test_auc": None} | more

    records = [
        *(
            record(each, "classifier", classes=each.card.classes, test_auc=str(each.card.figures["AUC"]))
            for each in models.values()
        ),
        *(record(each, "generator", classifier=each.card.classifier) for each in generators.values()),
    ]
    widths = {"name": 20, "kind": 10, "version": 12, "active": 6, "synthetic": 9, "test_auc": 70}
    print_records(records, widths, as_json=as_json)


@model_commands.command()
def use(name: str, workspace: WorkspaceOption = None) -> None:
    """Have this model predict new real cases, or this generator (or 'structured') write their reports."""
    from core.prediction.choice import activate, active_model
    from core.workspace import open_workspace

    activate(opened := open_workspace(workspace), name)
    option = "--model" if name == active_model(opened) else "--generator"
    remark(f"New cases now go to {name}. To redo the others: coxa predict {option} {name}")
