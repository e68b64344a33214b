"""How to train a classifier or a report generator."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple


class Method(StrEnum):
    OURS = "ours"  # full with a GPU and enough cases, else fast
    FAST = "fast"  # a head on a frozen backbone's cached features
    PARTIAL = "partial"  # fast, then the backbone's last stage is tuned with the head
    FULL = "full"  # fast, then all of the backbone is
    PAALVAST = "paalvast"


class Defaults(NamedTuple):
    backbone: str
    input_side: int
    epochs: int


_CONVNEXT = "timm/convnext_tiny.fb_in22k_ft_in1k"
DEFAULTS = {
    Method.FAST: Defaults(_CONVNEXT, 448, 10),
    Method.PARTIAL: Defaults(_CONVNEXT, 448, 4),
    Method.FULL: Defaults(_CONVNEXT, 448, 15),
    Method.PAALVAST: Defaults("timm/densenet169.tv_in1k", 300, 100),
}
FOLDS = 5
INPUT_SIDES = (64, 2048)  # the least and the most


@dataclass(frozen=True)
class Recipe:
    """What is None follows from the method."""

    method: Method = Method.OURS
    backbone: str | None = None
    input_side: int | None = None
    epochs: int | None = None
    seed: int = 0
    sensitivity: float = 0.95  # on the validation cases, of the verdicts that are not negative
    boxes: bool = True
    cross_validate: bool = False
    all_examinations: bool = False
    each_case_a_patient: bool = False


class GeneratorMethod(StrEnum):
    OURS = "ours"
    PAALVAST = "paalvast"


@dataclass(frozen=True)
class GeneratorRecipe:
    method: GeneratorMethod = GeneratorMethod.OURS
    classifier: str | None = None  # by default the one that the workspace's cases get
    epochs: int = 30
    seed: int = 0
    each_case_a_patient: bool = False


class Epoch(NamedTuple):
    stage: str
    training_loss: float
    validation_loss: float
    validation_auc: float | None


type OnEpoch = Callable[[Epoch], None]


def unwatched(epoch: Epoch) -> None:
    """For callers that draw no curves."""
