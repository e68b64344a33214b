from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option, Typer

from cli.options import JsonOption, WorkspaceOption
from cli.output import print_json, print_records, progress_display, remark, show
from domain.errors import CoxaError
from domain.findings import Language
from domain.recipe import FOLDS, INPUT_SIDES, Method, Recipe
from domain.wording import counted
from models.team import together

if TYPE_CHECKING:
    from core.prediction.assessment import Assessment
    from core.prediction.catalogue import Model

app = Typer()
train = Typer(no_args_is_help=True, help="Train a model.")
model_commands = Typer(no_args_is_help=True, help="List models, and choose the one that real cases get.")
app.add_typer(train, name="train")
app.add_typer(model_commands, name="model")


@app.command()
@together
def predict(
    images: Annotated[list[Path] | None, Argument(help="Files or folders; they need no import.")] = None,
    model: Annotated[str | None, Option(help="A model's name or folder.")] = None,
    language: Annotated[
        Language | None, Option(help="Default: that of the original report, else English.")
    ] = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Predict and report on the given films or, without any, on the workspace's new cases."""
    if images:
        _predict_files(images, model, language or Language.ENGLISH, workspace, as_json=as_json)
        return
    from core.prediction.stored_cases import predict_cases
    from core.workspace import open_workspace

    count = 0
    with progress_display() as progress:
        for case in predict_cases(
            open_workspace(workspace), model=model, language=language, progress=progress
        ):
            count += 1
            if as_json:
                print_json({"id": case.code, **_as_record(case.assessment, case.language)})
    remark(f"Predicted {counted(count, 'case')}." if count else "No case is waiting for a prediction.")


def _predict_files(
    images: list[Path], model: str | None, language: Language, workspace: Path | None, *, as_json: bool
) -> None:
    from core.discovery import files_under
    from core.prediction.choice import ModelChoice
    from core.prediction.loose_files import predict_files
    from core.site import workspace_folder

    images = [file for path in images for file in (files_under(path) if path.is_dir() else [path])]
    any_read = False
    with progress_display() as progress:
        for case in predict_files(images, ModelChoice(workspace_folder(workspace), model), progress):
            record = {"files": list(map(str, case.files)), **_as_record(case.assessment, language)}
            any_read |= not case.unreadable
            if case.unreadable:
                remark(f"{case.files[0]}: {record['refusal']}.")
            if as_json:
                print_json(record)
            elif not case.unreadable:
                detail = (
                    record["refusal"] or f"probability {record['p_fracture']:.3f}, model {record['model']}"
                )
                show(", ".join(record["files"]))
                show(f"Verdict: {record['verdict']} ({detail})\n{record['report']}\n")
    if not any_read:
        raise CoxaError("No film could be read.")


def _as_record(assessment: "Assessment", language: Language) -> dict[str, Any]:
    from core.reports.writer import write_report

    conclusion = assessment.conclusion
    return {
        "p_fracture": conclusion.p_fracture,
        "verdict": conclusion.verdict,
        "refusal": conclusion.refusal,
        **asdict(conclusion.findings),
        "grade": conclusion.grade,
        "probabilities": assessment.probabilities,
        "views": [
            {"position": position, "p_fracture": view.p_fracture, "probabilities": view.probabilities}
            for position, view in assessment.views.items()
        ],
        "report": write_report(conclusion, language),
        "language": language,
        "model": assessment.model.name,
        "model_version": assessment.model.version,
    }


@train.command()
@together
def classifier(
    name: Annotated[str | None, Option(help="Default: classifier-1, classifier-2 and so on.")] = None,
    recipe: Annotated[
        Method, Option(help="ours is full with a GPU and 500 cases, and else fast.")
    ] = Recipe.method,
    backbone: Annotated[str | None, Option(help="A timm model on Hugging Face, or its folder.")] = None,
    input_side: Annotated[
        int | None, Option(min=INPUT_SIDES[0], max=INPUT_SIDES[1], help="A film's longer side, in pixels.")
    ] = None,
    epochs: Annotated[int | None, Option(min=1)] = None,
    boxes: Annotated[bool, Option(help="Use the boxes round fractures, where there are any.")] = Recipe.boxes,
    cross_validate: Annotated[
        bool, Option("--cross-validate", help=f"Also in {FOLDS} folds, keeping the out-of-fold predictions.")
    ] = False,
    seed: Annotated[int, Option(min=0)] = Recipe.seed,
    sensitivity: Annotated[
        float, Option(min=0.5, max=1, help="The share of fractures that must not be called negative.")
    ] = Recipe.sensitivity,
    all_examinations: Annotated[
        bool, Option("--all-examinations", help="Also use follow-ups, not only each episode's first.")
    ] = False,
    each_case_a_patient: Annotated[
        bool, Option("--each-case-a-patient", help="Cases without a patient id are all different people.")
    ] = False,
    out: Annotated[Path | None, Option(help="A new folder to save it in, instead of the workspace.")] = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Train a fracture classifier on the workspace's labelled cases. Run again, it resumes."""
    from core.prediction.catalogue import new_name
    from core.prediction.training import train_classifier
    from core.workspace import open_workspace

    opened = open_workspace(workspace)
    folder = out or opened.models / new_name(opened.models, name)
    chosen = Recipe(
        recipe,
        backbone,
        input_side,
        epochs,
        seed,
        sensitivity,
        boxes,
        cross_validate,
        all_examinations,
        each_case_a_patient,
    )
    with progress_display() as progress:
        model = train_classifier(opened, folder, chosen, progress)
    _report(model, folder, as_json=as_json)
    if not out and not model.card.synthetic:
        remark(f"To have new cases predicted by it: coxa model use {model.name}")


@train.command("demo")
def demo_model(
    out: Annotated[Path, Argument(help="A new folder to save it in.")],
    cases: Annotated[int, Option(min=60)] = 1000,
    as_json: JsonOption = False,
) -> None:
    """Rebuild the demo's model from freshly drawn synthetic cases."""
    from core.demo.setup import train_demo_model

    with progress_display() as progress:
        model = train_demo_model(out, cases=cases, progress=progress)
    _report(model, out, as_json=as_json)


def _report(model: "Model", folder: Path, *, as_json: bool) -> None:
    card = model.card
    if as_json:
        figures = {name: asdict(estimate) for name, estimate in card.figures.items()}
        print_json({**_describe(model), "folder": folder, "figures": figures})
    else:
        show(f"Saved the model and its card in {folder}. On the {'synthetic ' * card.synthetic}test cases:")
        show("\n".join(f"  {name}: {estimate}" for name, estimate in card.figures.items()))


def _describe(model: "Model") -> dict[str, Any]:
    card = model.card
    return {
        "name": model.name,
        "version": model.version,
        "synthetic": card.synthetic,
        "classes": card.classes,
    }


@model_commands.command("list")
def list_models(workspace: WorkspaceOption = None, as_json: JsonOption = False) -> None:
    """List the shipped and the trained models."""
    from core.prediction.catalogue import load_model, model_names
    from core.prediction.choice import active_model
    from core.workspace import open_workspace

    opened = open_workspace(workspace)
    models = [load_model(opened.models, name) for name in model_names(opened.models)]
    active = active_model(opened)
    records = [
        _describe(model) | {"active": model.name == active, "test_auc": str(model.card.figures["AUC"])}
        for model in models
    ]
    widths = {"name": 20, "version": 12, "active": 6, "synthetic": 9, "test_auc": 70}
    print_records(records, widths, as_json=as_json)


@model_commands.command()
def use(name: str, workspace: WorkspaceOption = None) -> None:
    """Have this model predict new real cases."""
    from core.prediction.choice import activate_model
    from core.workspace import open_workspace

    activate_model(open_workspace(workspace), name)
    remark(f"New cases now go to {name}. To redo the others: coxa predict --model {name}")
