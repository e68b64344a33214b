"""Which of a case's labels counts."""

from collections.abc import Iterable

from db import Label
from domain.findings import Findings, FractureType
from domain.records import LabelSource

TRUST = {source: rank for rank, source in enumerate(LabelSource)}


def new_label(findings: Findings, source: LabelSource, grade: str | None = None) -> Label:
    return Label(source=source, saw_model=False, grade=grade, **vars(findings))


def best_label(labels: Iterable[Label], *, as_reference: bool = False) -> Label | None:
    """The most trusted source's newest word. `labels` come oldest first.

    A label given with a model's output in view leans towards that model, so it is never a reference.
    An author withdraws a label by following it with "unknown". A report's readers count as one author.
    """
    newest = {
        (label.source, "report" if label.text_id else (label.user_id, label.study_id)): (age, label)
        for age, label in enumerate(labels)
        if not (as_reference and label.saw_model)
    }
    standing = [
        (TRUST[label.source], age, label)
        for age, label in newest.values()
        if label.fracture is not FractureType.UNKNOWN
    ]
    return max(standing)[2] if standing else None
