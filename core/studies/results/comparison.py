"""A rating study's arms, each against the first."""

from collections.abc import Mapping, Sequence

import numpy as np

from core.documents import Chart, Table
from core.stats.effects import Comparison, compare
from core.stats.rows import Floats
from core.studies.protocol import Ask
from core.studies.results import contrasts
from core.studies.results.charts import difference_chart
from core.studies.results.contrasts import Contrast
from core.studies.results.sample import Sample, Study
from core.studies.results.section import Section, table
from core.studies.results.wording import UNITS, decimals_for, mean_noun, named, per_cent, stated, stated_mean
from domain.wording import counted

type Effects = Mapping[tuple[str, str], Comparison]  # by question and arm


def comparison_section(study: Study) -> Section:
    if not (study.arms and study.numeric):
        return Section()
    margin, decimals = study.protocol.analysis.margin, decimals_for(study.numeric)
    effects = _effects(study, study.sample, study.numeric)
    found = _contrasts(study, effects)
    headlines = [
        _primary_headline(study, each, effects[each.measure, each.arm]) for each in found if each.is_primary
    ] or ["No primary question or margin was given, so equivalence was not tested."]
    note = f"Intervals are not corrected for multiple tests. {contrasts.VERDICTS}"
    copies = _without_copies(study, decimals)
    return Section(
        [*headlines, *contrasts.secondary_headline(found, decimals), *copies.headlines],
        [
            *contrasts.differences_table("Differences", found, note, decimals),
            *contrasts.equivalence_table(found, margin, decimals),
            *_effect_sizes(effects),
            *copies.tables,
        ],
        _chart(study, found),
    )


def arm_against_first(
    sample: Sample, values: Floats, arms: Sequence[str], margin: float | None = None
) -> dict[str, Comparison]:
    positions = {arm: position for position, arm in enumerate(arms)}
    in_arm = np.array([positions.get(rating.item.arm, -1) for rating in sample.ratings], int)
    found = {}
    for position, arm in enumerate(arms[1:], 1):
        rows = (in_arm == 0) | (in_arm == position)
        treated, raters, patients = in_arm[rows] > 0, sample.raters[rows], sample.patients[rows]
        found[arm] = compare(values[rows], treated, raters, patients, margin=margin)
    return found


def as_contrast(measure: str, arm: str, reference: str, found: Comparison, *, is_primary: bool) -> Contrast:
    tests = (found.p, found.low90, found.high90, found.p_equivalence)
    return Contrast(measure, arm, reference, is_primary, found.difference, *tests)


def _effects(study: Study, sample: Sample, asks: Sequence[Ask]) -> Effects:
    margins = {study.protocol.analysis.primary: study.protocol.analysis.margin}
    return {
        (ask.key, arm): found
        for ask in asks
        for arm, found in arm_against_first(
            sample, sample.values(ask), study.arms, margins.get(ask.key)
        ).items()
    }


def _contrasts(study: Study, effects: Effects) -> list[Contrast]:
    primary = study.protocol.analysis.primary
    return contrasts.corrected(
        [
            as_contrast(key, arm, study.arms[0], found, is_primary=key == primary)
            for (key, arm), found in effects.items()
        ]
    )


def _primary_headline(study: Study, contrast: Contrast, effect: Comparison) -> str:
    ask = study.numeric[0]
    decimals, unit = decimals_for([ask]), UNITS.get(ask.kind, "")
    means = " and ".join(
        f"{stated_mean(study.groups[arm].mean(ask), ask)} for '{arm}'"
        for arm in (contrast.arm, contrast.reference)
    )
    return (
        f"On the primary question, {named(ask.key)}, {mean_noun(ask)} was {means}. Allowing for repeated "
        f"raters and cases, the difference was {stated(effect.difference, decimals, unit)}; the standardised "
        f"difference was {stated(effect.standardised, n=False)} and the relative improvement "
        f"{stated(per_cent(effect.relative), 1, '%', n=False)}. "
        f"{contrasts.conclusion(contrast, study.protocol.analysis.margin, decimals, unit)}"
    )


def _effect_sizes(effects: Effects) -> list[Table]:
    columns = (
        "Question",
        "Arm",
        "Standardised difference",
        "Relative improvement (per cent)",
        "Raters",
        "Patients",
    )
    rows = [
        (key, arm, found.standardised, per_cent(found.relative), found.raters, found.cases)
        for (key, arm), found in effects.items()
    ]
    note = (
        "The difference in standard deviations within an arm, and as a share of the reference's mean. "
        "The share depends on where the scale starts, and is positive for a rise, even where higher is worse."
    )
    return table("Effect sizes", columns, rows, note)


def _without_copies(study: Study, decimals: int) -> Section:
    copies = Sample(rating for rating in study.sample.ratings if rating.item.copied)
    if not copies:
        return Section()
    rest = Sample(rating for rating in study.sample.ratings if not rating.item.copied)
    found = _contrasts(study, _effects(study, rest, study.numeric))
    headline = (
        f"Coxa flagged {counted(len(set(copies.items)), 'rated text')} ({counted(len(copies), 'rating')}) "
        "as copied from another patient's report."
    ) + "".join(
        f" Without the copies, {each.name} on {named(each.measure)} was {stated(each.difference, decimals)}, "
        f"with the verdict '{each.verdict}'."
        for each in found
        if each.is_primary
    )
    by_arm = copies.split(lambda rating: rating.item.arm, study.arms)
    counts = [(arm, len(set(part.items)), len(part)) for arm, part in by_arm.items()]
    note = "A sensitivity analysis: a model that repeats a report is rated on a person's writing."
    return Section(
        [headline],
        [
            *table("Flagged copies", ("Arm", "Rated texts", "Ratings"), counts),
            *contrasts.differences_table("Differences without copies", found, note, decimals),
        ],
    )


def _chart(study: Study, found: Sequence[Contrast]) -> list[Chart]:
    """Only questions on the first one's scale can share its axis."""
    first = study.numeric[0]
    alike = {ask.key for ask in study.numeric if (ask.kind, ask.points) == (first.kind, first.points)}
    shown = [each for each in found if each.measure in alike]
    return difference_chart(shown, study.protocol.analysis.margin, f"Difference from {study.arms[0]}")
