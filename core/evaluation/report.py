"""A model's evaluation as one document, and its few figures for the model's card."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from core.documents import Block, Cell, Document, Heading, Paragraph, Table
from core.evaluation.by_class import by_class_section
from core.evaluation.calibration import calibration_section
from core.evaluation.calls import labelled, tells_types
from core.evaluation.charts import roc_chart
from core.evaluation.comparison import compare_models
from core.evaluation.confusion import confusion_section
from core.evaluation.details import details_section
from core.evaluation.measures import AUC, COVERAGE, MAIN, SHARES, TYPE_ACCURACY, measure
from core.evaluation.outcomes import Outcomes, by_verdict
from core.evaluation.scores import Scores
from core.evaluation.subgroups import subgroup_section
from core.evaluation.wording import DECIMALS, METHODS, document, model_name, sample
from core.stats import Estimate, proportion
from domain.wording import counted

__all__ = ["compare_models", "evaluate", "headline_figures"]


def headline_figures(scores: Scores) -> dict[str, Estimate]:
    """Over every case, the uncertain and refused ones too."""
    cases = by_verdict(scores)
    return {name: measure(name, cases) for name in (*MAIN, *[TYPE_ACCURACY] * tells_types(scores))}


def evaluate(scores: Scores) -> Document:
    cases = by_verdict(scores)
    blocks = [
        _headline(scores, cases),
        *_left_out(scores),
        *_detection(scores, cases),
        *by_class_section(scores, cases),
        *details_section(scores),
        *confusion_section(scores, cases),
        *calibration_section(scores.prevalence, cases),
        *subgroup_section(labelled(scores), cases),
        *_evidence(scores),
        *METHODS,
    ]
    return document(f"Evaluation of {scores.model}", blocks, synthetic=scores.synthetic)


def _headline(scores: Scores, cases: Outcomes) -> Paragraph:
    tested = sample(cases, synthetic=scores.synthetic, outside=scores.outside)
    figures = "; ".join(f"{name if name == AUC else name.lower()} {measure(name, cases)}" for name in MAIN)
    scored = (
        f"The recipe of {model_name(scores)}, cross-validated"
        if scores.cross_validated
        else model_name(scores)
    )
    return Paragraph(f"{scored} on {tested}: {figures}.", "headline")


def _left_out(scores: Scores) -> Iterator[Block]:
    unlabelled = Counter({"not known whether there is a fracture": len(scores.cases) - len(labelled(scores))})
    reasons = (Counter(scores.left_out) + unlabelled).most_common()
    yield Paragraph(f"Scored on {scores.scored_on}.{'' if reasons else ' No case was left out.'}")
    if reasons:
        yield Table("Left out of every figure", ("Reason", "Cases"), reasons)


def _detection(scores: Scores, cases: Outcomes) -> Iterator[Block]:
    assessed, covered = cases[cases.assessed], cases[cases.covered]
    has_refusals, has_gaps = len(assessed) < len(cases), len(covered) < len(cases)
    rows: list[list[Cell]] = [
        [name, measure(name, cases), measure(name, covered) if has_gaps and name != COVERAGE else None]
        for name in (AUC, *SHARES)
        if name != TYPE_ACCURACY or tells_types(scores)
    ]
    threshold = (
        "each fold's own threshold" if scores.cross_validated else f"a probability of {scores.threshold:.3g}"
    )
    note = (
        f"A fracture is suspected from {threshold}. The model was uncertain of "
        f"{counted(len(assessed) - len(covered), 'case')} and refused {len(cases) - len(assessed):,}. "
        "Predictive values are shares of the calls made, and hold only at this set's prevalence."
    )
    if unjudged := int((~cases.type_is_judged).sum()) * tells_types(scores):
        note += f" {TYPE_ACCURACY} leaves out {counted(unjudged, 'detected fracture')} of unstated type."
    yield Heading("Finding fractures")
    yield Table("Main figures", ("Figure", "Every case", "Among covered cases"), rows, note, DECIMALS)
    if has_refusals:
        yield Paragraph(
            "Over every case, a refused one counts as wrongly ranked. Among assessed cases, which are all "
            f"but the refused, the AUC is {measure(AUC, assessed)}."
        )
    yield from roc_chart([("Every case", cases), *[("Assessed cases", assessed)] * has_refusals])


def _evidence(scores: Scores) -> Iterator[Block]:
    boxed = [
        (view.peak_on_box, case.patient)
        for case in labelled(scores)
        for view in case.views
        if case.truth.is_fracture and view.peak_on_box is not None
    ]
    yield Heading("Where the model looks")
    if not boxed:
        yield Paragraph("This cannot be estimated, as no assessed view of a fracture has a box.")
        return
    on_box, patients = map(np.array, zip(*boxed, strict=True))
    yield Table(
        "Evidence on the fracture",
        ("Figure", "Value"),
        [
            [
                "Boxed fracture views whose evidence peak is within one cell of the box",
                proportion(on_box, patients),
            ]
        ],
        "Missed fractures count too. Refused films have no evidence, and are not in n.",
        DECIMALS,
    )
