"""An arm set against the reference: its corrected tests, its verdict, and both in words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from core.documents import Table, rounded
from core.stats import Estimate
from core.stats.classical import holm
from core.stats.student import ALPHA
from core.studies.results.section import p_cell, table
from core.studies.results.wording import named, stated, stated_p

MAX_NAMED = 6  # in one sentence
VERDICTS = (
    "Different: Holm's p is below 0.05. Equivalent: shown to lie within the margin. Both: a real difference "
    "that is smaller than the margin. Inconclusive: neither was shown, which does not make the arms alike."
)


class Verdict(StrEnum):
    DIFFERENT = "different"
    EQUIVALENT = "equivalent"
    BOTH = "both"
    INCONCLUSIVE = "inconclusive"
    NOT_ESTIMABLE = "not estimable"


CONCLUSIONS = {
    Verdict.DIFFERENT: "The two were different.",
    Verdict.EQUIVALENT: "The two were equivalent within that margin.",
    Verdict.BOTH: "The two were both different and equivalent: they differed by less than the margin.",
    Verdict.INCONCLUSIVE: "The result is inconclusive: it shows neither a difference nor equivalence.",
    Verdict.NOT_ESTIMABLE: "Neither a difference nor equivalence could be tested.",
}


@dataclass(frozen=True)
class Contrast:
    measure: str
    arm: str
    reference: str
    is_primary: bool
    difference: Estimate
    p: float | None
    low90: float | None
    high90: float | None
    p_equivalence: float | None = None
    se: float | None = None
    holm_p: float | None = None
    holm_p_equivalence: float | None = None

    @property
    def name(self) -> str:
        return f"{self.arm} minus {self.reference}"

    @property
    def is_equivalent(self) -> bool:
        return self.holm_p_equivalence is not None and self.holm_p_equivalence < ALPHA

    @property
    def verdict(self) -> Verdict:
        if self.holm_p is None:
            return Verdict.NOT_ESTIMABLE
        if self.holm_p < ALPHA:
            return Verdict.BOTH if self.is_equivalent else Verdict.DIFFERENT
        return Verdict.EQUIVALENT if self.is_equivalent else Verdict.INCONCLUSIVE


def corrected(contrasts: Sequence[Contrast]) -> list[Contrast]:
    """The primary measure's arms are one family, and come first; everything else is another."""
    adjusted = []
    for is_primary in (True, False):
        family = [each for each in contrasts if each.is_primary is is_primary]
        ps, equivalence_ps = holm([each.p for each in family]), holm([each.p_equivalence for each in family])
        adjusted += [
            replace(each, holm_p=p, holm_p_equivalence=p_equivalence)
            for each, p, p_equivalence in zip(family, ps, equivalence_ps, strict=True)
        ]
    return adjusted


def conclusion(contrast: Contrast, margin: float | None, decimals: int, unit: str = "") -> str:
    if contrast.holm_p is None or contrast.low90 is None or contrast.high90 is None:
        return CONCLUSIONS[Verdict.NOT_ESTIMABLE]
    after = "" if contrast.holm_p == contrast.p else " after Holm's correction"
    equivalence = "No margin was given, so equivalence was not tested."
    if contrast.holm_p_equivalence is not None:
        holm_note = (
            "" if contrast.holm_p_equivalence == contrast.p_equivalence else " after Holm's correction"
        )
        equivalence = (
            f"Equivalence within ±{margin:g}{unit} was {'' if contrast.is_equivalent else 'not '}shown "
            f"(90% CI {rounded(contrast.low90, decimals)} to {rounded(contrast.high90, decimals)}; "
            f"{stated_p(contrast.holm_p_equivalence)}{holm_note})."
        )
    tested = f"The test of a difference gave {stated_p(contrast.holm_p)}{after}."
    return f"{tested} {equivalence} {CONCLUSIONS[contrast.verdict]}"


def secondary_headline(contrasts: Sequence[Contrast], decimals: int) -> list[str]:
    def described(each: Contrast) -> str:
        return f"{named(each.measure)}, where {each.name} was {stated(each.difference, decimals)}"

    sentences = []
    for verdict, sentence in (
        (Verdict.DIFFERENT, "After Holm's correction, there was a difference in {}."),
        (
            Verdict.INCONCLUSIVE,
            "After Holm's correction, no difference was shown in {}. That is no evidence of equivalence.",
        ),
        (Verdict.NOT_ESTIMABLE, "A difference could not be tested in {}."),
    ):
        if found := [each for each in contrasts if not each.is_primary and each.verdict is verdict]:
            more = [f"{len(found) - MAX_NAMED} more"] if len(found) > MAX_NAMED else []
            sentences.append(sentence.format("; and in ".join([*map(described, found[:MAX_NAMED]), *more])))
    if any(not each.is_primary and _is_undone_by_holm(each) for each in contrasts):
        sentences.append("The intervals are not corrected, so one can exclude zero all the same.")
    return [" ".join(sentences)] if sentences else []


def _is_undone_by_holm(contrast: Contrast) -> bool:
    return contrast.p is not None and contrast.holm_p is not None and contrast.p < ALPHA <= contrast.holm_p


def differences_table(title: str, contrasts: Sequence[Contrast], note: str, decimals: int) -> list[Table]:
    columns = ("Measure", "Role", "Comparison", "Difference", "SE", "p", "Holm p", "Verdict")
    rows = [
        (
            *(each.measure, "primary" if each.is_primary else "secondary", each.name),
            *(each.difference, each.se, p_cell(each.p), p_cell(each.holm_p), each.verdict.value),
        )
        for each in contrasts
    ]
    return table(title, columns, rows, note, decimals)


def equivalence_table(contrasts: Sequence[Contrast], margin: float | None, decimals: int) -> list[Table]:
    columns = (
        "Measure",
        "Comparison",
        "Margin",
        "90% CI low",
        "90% CI high",
        "n",
        "p",
        "Holm p",
        "Equivalent",
    )
    rows = [
        (
            *(each.measure, each.name, margin, each.low90, each.high90, each.difference.n),
            *(p_cell(each.p_equivalence), p_cell(each.holm_p_equivalence)),
            "shown" if each.is_equivalent else "not shown",
        )
        for each in contrasts
        if each.p_equivalence is not None
    ]
    return table("Equivalence", columns, rows, "Two one-sided tests, each at the 5% level.", decimals)
