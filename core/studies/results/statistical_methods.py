"""The statistics that a report uses, and where its study departs from the paper that it follows."""

from collections.abc import Iterator

from core.stats.effects import METHOD
from core.studies.protocol import Design
from core.studies.results.sample import Study
from core.studies.results.wording import UNITS, named

PAALVAST = "Paalvast et al. (2022)"
TARIQ = "Tariq et al. (2024)"
DEPARTURES = {
    "language-quality": (
        f"The design follows study I of {PAALVAST}, in which 63 students rated 100 original and 200 "
        "generated reports. That paper took a non-significant Mann-Whitney test as a sign of equivalence; "
        "here equivalence is tested, allowing for repeated raters and cases. Correlations are Spearman's, "
        "not Pearson's, and copies of other patients' reports are flagged."
    ),
    "medical-content": (
        f"The design follows study II of {PAALVAST}, in which 8 experts compared 32 pairs of reports. That "
        "paper analysed the comments; here the ratings are summarised too, for each stratum."
    ),
    "patient-understanding": (
        f"The design follows evaluation I of {TARIQ}, in which 3 lay readers rated technical and lay "
        "summaries of 23 reports. That paper compared two summaries by their means and relative "
        "improvement; here the arms are as stated above, and the figures have intervals and tests."
    ),
    "summary-check": (
        f"The design follows evaluation II of {TARIQ}, in which 3 radiologists checked summaries of 23 "
        "reports. That paper gave counts and means; here ties are shown apart, and intervals and agreement "
        "are added."
    ),
}


def departures(study: Study) -> Iterator[str]:
    if text := DEPARTURES.get(study.protocol.preset or ""):
        yield f"{text} The questions are worded differently."


def statistics_used(study: Study) -> Iterator[str]:
    protocol = study.protocol
    primary, margin = protocol.question(protocol.analysis.primary), protocol.analysis.margin
    fixed = "" if study.record.collected_elsewhere else ", fixed before the study opened"
    if protocol.design is Design.CROSSOVER and primary:
        yield (
            f"The primary figure was the readers' mean empirical AUC from {named(primary.key)}. Treatments "
            "were compared by the Obuchowski-Rockette method with Hillis's degrees of freedom and jackknife "
            "covariances, with readers and cases both random. Sensitivity and specificity, where readers "
            "gave a yes/no call, were compared in the same way, and any reading times by a model with "
            "repeated readers and cases. Only readers who read every case under every treatment were "
            "analysed."
        )
        if margin:
            yield f"Equivalence was tested with two one-sided tests at a margin of {margin:g} in AUC{fixed}."
    elif study.arms and study.numeric:
        if primary:
            within = f", with a margin of {margin:g}{UNITS.get(primary.kind, '')}" if margin else ""
            yield f"The primary question was {named(primary.key)}{within}{fixed}."
        yield METHOD if margin else METHOD.partition(" Equivalence")[0]
        yield "Cases of one patient, where known, were one cluster."
    elif study.numeric:
        yield "There were no arms to compare. The intervals of means allow for repeated raters and cases."
    if study.arms:
        yield f"The reference was '{study.arms[0]}'."
        if not margin:
            yield "No margin was given, so equivalence was not tested."
        yield "Holm's correction was applied over the secondary comparisons" + (
            ", and separately over the arms of the primary one." if len(study.arms) > 2 and primary else "."
        )
    yield (
        "Where items had several raters, agreement was measured with kappa and Krippendorff's alpha. "
        "Intervals are 95% confidence intervals unless marked otherwise."
    )
