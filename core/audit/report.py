"""The audit of a sample, from start to end."""

from collections.abc import Iterator
from datetime import date

import numpy as np

from core.audit.associations import association_section
from core.audit.combining import combining_section, fit_multimodal
from core.audit.components import principal_components
from core.audit.mapping import draw_map
from core.audit.matched import matched_section
from core.audit.matching import matched_sets
from core.audit.outcome import Audit
from core.audit.pixels import pixel_section
from core.audit.sample import Sample
from core.audit.verdict import judge
from core.documents import Block, Heading, Paragraph, Table
from core.evaluation.wording import document
from core.prediction.card import AuditResult
from domain.audit import AuditSettings, Matching
from domain.errors import CoxaError
from domain.progress import Progress, silent, tracked
from domain.wording import counted, tallied

MATCHING = {
    Matching.CALIPER: "In random order, each fracture took the nearest free control by Gower's "
    "distance, among "
    "those whose propensity to a fracture lay within the caliper (in standard deviations of its logit). The "
    "closest set also matches exactly on the scanner, where that is known.",
    Matching.PAPER: "In random order, each fracture took the nearest free control by Gower's "
    "distance, however "
    "far, as in the paper. Where controls are scarce, this balances nothing.",
}


def audit(
    sample: Sample, settings: AuditSettings, progress: Progress = silent, *, with_map: bool = True
) -> Audit:
    if sample.truth.all() or not sample.truth.any():
        fractures = counted(int(sample.truth.sum()), "positive case")
        raise CoxaError(
            f"An audit needs both classes, and the test set has {fractures} of {len(sample.truth):,}."
        )
    progress("Matching", 0, 1)
    sets = matched_sets(sample, settings)
    verdicts = {
        name: judge(sample, scores[sample.tested], sets[-1]) for name, scores in sample.scores.items()
    }
    progress("Matching", 1, 1)
    components = principal_components(sample)
    sections = [
        pixel_section(sample, components) if components else (),
        matched_section(sample, sets),
        combining_section(sample, components),
        association_section(sample),
        _methods(sample, settings),
    ]
    blocks: list[Block] = [
        *(
            Paragraph(f"{name}: {verdict}. {reason}", "headline")
            for name, (verdict, reason) in verdicts.items()
        ),
        *_the_sample(sample),
        Table("Verdict", ("Score", "Verdict"), [(name, verdict) for name, (verdict, _) in verdicts.items()]),
        *(
            block
            for section in tracked(sections, len(sections), "Working out the figures", progress)
            for block in section
        ),
    ]
    case_map = None
    if components and with_map:
        progress("Drawing the map", 0, 1)
        case_map = draw_map(sample, components, settings.seed)
        progress("Drawing the map", 1, 1)
    verdict, reason = next(iter(verdicts.values()))
    return Audit(
        AuditResult(
            name=sample.name,
            verdict=verdict,
            reason=reason,
            synthetic=sample.synthetic,
            audited_on=date.today(),
        ),
        document(f"Confounder audit of {sample.name}", blocks, synthetic=sample.synthetic),
        case_map,
        fit_multimodal(sample),
    )


def _the_sample(sample: Sample) -> Iterator[Block]:
    patients = counted(len(np.unique(sample.test_patient)), "patient")
    text = (
        f"The test set has {counted(len(sample.truth), 'case')} of {patients}, {sample.truth.sum():,} of "
        "them positive."
    )
    if training := int((~sample.tested).sum()):
        text += f" Another {training:,} are of training and validation patients."
    yield Paragraph(text + (f" Left out: {tallied(sample.left_out)}." if sample.left_out else ""))
    yield from (Paragraph(remark, "warning") for remark in sample.remarks)


def _methods(sample: Sample, settings: AuditSettings) -> Iterator[Block]:
    learnt_from = (
        "the training patients"
        if sample.is_enough(~sample.tested)
        else "the test set, for want of training patients"
    )
    is_clustered = np.bincount(sample.test_patient).max() > 1
    yield Heading("How the figures are made")
    yield Paragraph(
        f"The method is that of Badgeley et al., npj Digital Medicine 2019. {MATCHING[settings.matching]}"
    )
    yield Paragraph(
        "Implausible values count as missing, rare levels are pooled, and missing is a level of its "
        "own. A missing "
        "BMI is predicted by regression, and any other number is the median. All of that was learnt from "
        f"{learnt_from}, "
        "without the labels. What is not known when a film is taken is never matched on or predicted from."
    )
    yield Paragraph(
        "Intervals are 95%. "
        + (
            "Patients have several cases, so an AUC's interval and tests resample by leaving out one "
            "patient at a time."
            if is_clustered
            else "Each patient has one case, and an AUC's interval and tests are DeLong's."
        )
        + " An audit says nothing of a confounder that is not recorded."
    )
