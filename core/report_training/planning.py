"""What is settled before a generator is trained."""

from core.prediction.catalogue import Model
from core.prediction.choice import ModelChoice
from core.prediction.cohort import preview_cohort
from core.reports.writer import WRITER
from core.workspace import Workspace
from domain.recipe import GeneratorRecipe, Recipe


def classifier_to_follow(workspace: Workspace, recipe: GeneratorRecipe) -> Model:
    """The named one, or the one that the workspace's labelled cases get."""
    cohort = preview_cohort(workspace, Recipe(each_case_a_patient=recipe.each_case_a_patient))
    return ModelChoice(workspace.folder, recipe.classifier, WRITER).for_case(synthetic=cohort.synthetic)
