"""Labels and boxes that a set states by how its files are laid out."""

from collections.abc import Sequence

from core.intake.layouts import class_folders, fracatlas, yolo
from core.intake.layouts.annotation import Annotation
from core.intake.outcome import ImportOutcome
from core.intake.sources import Source

__all__ = ["Annotation", "annotate", "fracatlas"]


def annotate(sources: Sequence[Source], outcome: ImportOutcome) -> dict[Source, Annotation]:
    """Where two layouts speak of a film, the more exact one counts."""
    return class_folders.annotate(sources) | yolo.annotate(sources, outcome) | fracatlas.annotate(sources)
