from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from cli.options import HtmlOption, JsonOption, SeedOption, WorkspaceOption
from cli.output import print_document, print_json, progress_display, remark, show
from domain.recipe import FOLDS, INPUT_SIDES, GeneratorMethod, GeneratorRecipe, Method, Recipe
from models.team import together

if TYPE_CHECKING:
    from core.prediction.catalogue import Model

app, train = Typer(), Typer(no_args_is_help=True, help="Train a model.")
app.add_typer(train, name="train")

EachCaseAPatient = Annotated[
    bool, Option("--each-case-a-patient", help="Cases without a patient id are all different people.")
]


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
    seed: SeedOption = Recipe.seed,
    sensitivity: Annotated[
        float, Option(min=0.5, max=1, help="The share of fractures that must not be called negative.")
    ] = Recipe.sensitivity,
    all_examinations: Annotated[
        bool, Option("--all-examinations", help="Also use follow-ups, not only each episode's first.")
    ] = False,
    each_case_a_patient: EachCaseAPatient = False,
    out: Annotated[Path | None, Option(help="A new folder to save it in, instead of the workspace.")] = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Train a fracture classifier on the workspace's labelled cases. Run again, it resumes."""
    from core.model_folders import new_folder
    from core.prediction.training import train_classifier
    from core.workspace import open_workspace

    opened = open_workspace(workspace)
    folder = out or new_folder(opened.models, name, "classifier")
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
        remark(f"To audit it: coxa audit {model.name}. To have it predict: coxa model use {model.name}")


@train.command()
def reports(
    name: Annotated[str | None, Option(help="Default: generator-1, generator-2 and so on.")] = None,
    recipe: Annotated[GeneratorMethod, Option()] = GeneratorRecipe.method,
    classifier: Annotated[str | None, Option(help="Default: the model that the cases get.")] = None,
    epochs: Annotated[int, Option(min=1)] = GeneratorRecipe.epochs,
    seed: SeedOption = GeneratorRecipe.seed,
    each_case_a_patient: EachCaseAPatient = False,
    html: HtmlOption = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Train a report generator on the workspace's reports, and test it. Run again, it resumes."""
    from core.evaluation.written_report import evaluate_written
    from core.model_folders import new_folder
    from core.report_training.planning import classifier_to_follow
    from core.report_training.testing import try_generator
    from core.report_training.training import train_generator
    from core.workspace import open_workspace

    opened, chosen = (
        open_workspace(workspace),
        GeneratorRecipe(recipe, classifier, epochs, seed, each_case_a_patient),
    )
    folder = new_folder(opened.models, name, "generator")
    with progress_display() as progress:
        generator = train_generator(opened, folder, classifier_to_follow(opened, chosen), chosen, progress)
        remark(
            f"Saved the generator in {folder}. To have it write: coxa predict --generator {generator.name}"
        )
        written = try_generator(opened, generator, progress=progress)
    print_document(evaluate_written(written), as_json=as_json, html=html)


@train.command("demo")
def demo_model(
    out: Annotated[Path, Argument(help="A new folder to save it in.")],
    cases: Annotated[int, Option(min=60)] = 1000,
    as_json: JsonOption = False,
) -> None:
    """Rebuild the demo's model, and its generator in OUT-writer, from freshly drawn synthetic cases."""
    from core.demo.setup import train_demo_model

    with progress_display() as progress:
        model = train_demo_model(out, cases=cases, progress=progress)
    _report(model, out, as_json=as_json)


def _report(model: Model, folder: Path, *, as_json: bool) -> None:
    card = model.card
    if as_json:
        figures = {name: asdict(estimate) for name, estimate in card.figures.items()}
        print_json(
            {
                "name": model.name,
                "version": model.version,
                "synthetic": card.synthetic,
                "classes": card.classes,
                "folder": folder,
                "figures": figures,
            }
        )
    else:
        show(f"Saved the model and its card in {folder}. On the {'synthetic ' * card.synthetic}test cases:")
        show("\n".join(f"  {name}: {estimate}" for name, estimate in card.figures.items()))
