"""The words that an evaluation and a comparison share."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from core.documents import Block, Chart, Document, Heading, Paragraph, Table
from core.evaluation.outcomes import Outcomes
from core.evaluation.scores import Scores
from domain.findings import FractureType
from domain.wording import counted

DECIMALS = 3
SYNTHETIC = "Synthetic cases"
CLASS_NAMES = {
    FractureType.NONE: "No fracture",
    FractureType.NECK: "Neck",
    FractureType.TROCHANTERIC: "Trochanteric",
    FractureType.OTHER: "Other fracture",
    FractureType.UNSPECIFIED: "Fracture, type not stated",
}
FRACTURE = "Fracture"

METHODS: tuple[Block, ...] = (
    Heading("How the figures are made"),
    Paragraph(
        "'Fracture suspected' is a positive call; 'no fracture detected' and 'not cleared' are negative "
        "calls. An uncertain or refused case has no call: it stays in the count and is never right. Coverage "
        "is the share of cases with a call, and those are the covered cases. Assessed cases are all but the "
        "refused."
    ),
    Paragraph(
        "In the AUC an uncertain case has its probability. A refused case has none, and every pair that it "
        "is in counts as wrongly ranked, so refusing a hard case can never raise the AUC."
    ),
    Paragraph(
        "Intervals are 95% confidence intervals, with the patient as the unit of sampling. The AUC, the "
        "Brier score, means and differences resample by leaving out one patient at a time (the jackknife). "
        "Shares and F1 have Wilson's interval, on the number of independent cases that the patients' cases "
        "are worth. None includes the variation between training runs, or errors in the labels."
    ),
)


def model_name(scores: Scores) -> str:
    return f"{scores.model} ({scores.version})"


def sample(cases: Outcomes, *, synthetic: bool, outside: str | None) -> str:
    kind = "synthetic test case" if synthetic else "test case"
    source = f" from the outside set '{outside}'" if outside else ""
    patients = counted(len(np.unique(cases.patient)), "patient")
    fractures = counted(int(cases.fractured.sum()), "fracture")
    return f"{counted(len(cases), kind)}{source} ({fractures}, {patients})"


def document(title: str, blocks: Sequence[Block], *, synthetic: bool) -> Document:
    """The first block is its headline."""
    return Document(title, list(_as_synthetic(*blocks)) if synthetic else blocks)


def _as_synthetic(headline: Block, *blocks: Block) -> Iterator[Block]:
    """Each table and picture says so itself, as it may be copied alone."""
    yield headline
    yield Paragraph(
        "These cases were made by a program. The figures say nothing of how a model does on patients.",
        "warning",
    )
    for block in blocks:
        if isinstance(block, Chart):
            block = block.marked(SYNTHETIC)
        if isinstance(block, Table):
            block = replace(block, title=f"{SYNTHETIC}: {block.title}")
        yield block
