"""The demo: its cases, the model that reads them, and its studies."""

import tempfile
from pathlib import Path

from core.demo.filling import Population, add_synthetic_cases
from core.demo.studies import add_demo_studies
from core.prediction.catalogue import Model
from core.prediction.stored_cases import predict_cases
from core.workspace import KEY, Workspace
from domain.findings import Language
from domain.progress import Progress, silent
from domain.recipe import GeneratorRecipe, Method, Recipe

# Different seeds, so that the demo's model has seen none of the demo's cases.
TRAINING_SEED, DEMO_SEED = 1, 2
# A pelvic film leaves each hip few pixels, so it is looked at larger than usual.
DEMO_RECIPE = Recipe(Method.FAST, input_side=640, epochs=15)


def prepare_demo(
    workspace: Workspace, *, cases: int, language: Language, scanner_link: float, progress: Progress = silent
) -> None:
    add_synthetic_cases(workspace, Population(DEMO_SEED, cases, language, scanner_link), progress)
    for _ in predict_cases(workspace, progress=progress):
        pass
    add_demo_studies(workspace, language)


def train_demo_model(folder: Path, *, cases: int, progress: Progress = silent) -> Model:
    from core.prediction.training import train_classifier  # imports PyTorch
    from core.report_training.training import train_generator

    with tempfile.TemporaryDirectory(prefix="coxa-demo-") as scratch:
        # The split follows the pseudonyms, so a fixed key makes the rebuild repeatable.
        Path(scratch, KEY).write_text("synthetic")
        workspace = Workspace(Path(scratch))
        add_synthetic_cases(workspace, Population(TRAINING_SEED, cases, bilingual=True), progress)
        try:
            model = train_classifier(workspace, folder, DEMO_RECIPE, progress)
            train_generator(
                workspace, folder.with_name(f"{folder.name}-writer"), model, GeneratorRecipe(), progress
            )
            return model
        finally:
            workspace.engine.dispose()
