"""Readers with and without the model, or under any other treatments."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from core.documents import Table, rounded
from core.stats import Estimate
from core.stats.effects import mean_rating
from core.stats.readers import ReaderStudy, obuchowski_rockette
from core.stats.rows import Floats
from core.stats.student import Student
from core.studies.protocol import Ask
from core.studies.results import contrasts
from core.studies.results.charts import difference_chart
from core.studies.results.comparison import arm_against_first, as_contrast
from core.studies.results.contrasts import Contrast
from core.studies.results.reader_tables import DECIMALS, anova_tables, by_reader_table
from core.studies.results.readings import Readings, roc_chart
from core.studies.results.sample import Sample, Study
from core.studies.results.section import Section, table
from core.studies.results.wording import listed, stated, stated_p
from domain.records import QuestionKind

AUC, TIME = "AUC", "seconds"


def crossover_section(study: Study) -> Section:
    score, call = study.numeric[0], study.protocol.first_of(QuestionKind.YES_NO)
    readings, margin = Readings(study), study.protocol.analysis.margin
    figures = {AUC: obuchowski_rockette(readings.array(score), readings.truth)}
    if call:
        for figure in ("sensitivity", "specificity"):
            figures[figure] = obuchowski_rockette(readings.array(call), readings.truth, figure=figure)
    found = contrasts.corrected([*_accuracy_contrasts(study, figures), *_other_contrasts(study)])
    note = f"Intervals are not corrected for multiple tests. {contrasts.VERDICTS}"
    return Section(
        [_headline(study, readings, figures[AUC], found), *contrasts.secondary_headline(found, 3)],
        [
            *_by_treatment(study, readings, figures),
            *contrasts.differences_table("Differences", found, note, DECIMALS),
            *contrasts.equivalence_table(found, margin, DECIMALS),
            *anova_tables(figures),
            *by_reader_table(readings, score, call),
        ],
        [
            *roc_chart(readings, score),
            *difference_chart([each for each in found if each.measure in figures], margin, "Difference"),
        ],
    )


def further_questions(study: Study) -> list[Ask]:
    """The numeric questions besides the score and the call."""
    return [ask for ask in study.numeric[1:] if ask is not study.protocol.first_of(QuestionKind.YES_NO)]


def _accuracy_contrasts(study: Study, figures: Mapping[str, ReaderStudy]) -> Iterator[Contrast]:
    margin = study.protocol.analysis.margin
    for name, result in figures.items():
        for position, arm in enumerate(study.arms[1:], 1):
            found, p_equivalence = result.differences[0, position], None
            if name == AUC and margin and found.se and result.df2 and found.estimate.value is not None:
                p_equivalence = Student(found.estimate.value, found.se, result.df2).p_equivalence(margin)
            tests = (found.p, found.low90, found.high90, p_equivalence, found.se)
            yield Contrast(name, arm, study.arms[0], name == AUC, found.estimate, *tests)


def _other_contrasts(study: Study) -> Iterator[Contrast]:
    measures = {TIME: _seconds(study.sample)} if _is_timed(study) else {}
    measures |= {ask.key: study.sample.values(ask) for ask in further_questions(study)}
    for name, values in measures.items():
        for arm, found in arm_against_first(study.sample, values, study.arms).items():
            yield as_contrast(name, arm, study.arms[0], found, is_primary=False)


def _seconds(sample: Sample) -> Floats:
    return np.array([rating.seconds for rating in sample.ratings], float)


def _is_timed(study: Study) -> bool:
    return any(rating.seconds is not None for rating in study.sample.ratings)


def _by_treatment(study: Study, readings: Readings, figures: Mapping[str, ReaderStudy]) -> list[Table]:
    rows = [
        (name, treatment, estimate)
        for name, result in figures.items()
        for treatment, estimate in zip(readings.treatments, result.by_treatment, strict=True)
    ]
    if len(figures) == 1:
        no_call = Estimate(0, reason="the readers gave no yes/no call")
        rows += [(name, "", no_call) for name in ("sensitivity", "specificity")]
    note = "Means over readers, with intervals for new readers and new cases. n counts cases."
    times = [
        (name, mean_rating(_seconds(group), group.raters, group.patients, bounds=(0, np.inf)))
        for name, group in (study.groups.items() if _is_timed(study) else ())
    ]
    return [
        *table("Accuracy", ("Measure", "Treatment", "Estimate"), rows, note, DECIMALS),
        *table("Reading time", ("Treatment", "Mean seconds"), times, "n counts readings.", decimals=1),
    ]


def _headline(study: Study, readings: Readings, auc: ReaderStudy, found: Sequence[Contrast]) -> str:
    if auc.by_reader is None:
        return f"The readers' area under the ROC curve (AUC) is not estimable: {auc.reason}."
    means = listed(
        stated(estimate, DECIMALS) + (f" for '{treatment}'" if treatment else "")
        for treatment, estimate in zip(readings.treatments, auc.by_treatment, strict=True)
    )
    sentences = [f"The readers' mean area under the ROC curve (AUC) was {means}."]
    if auc.f is None or auc.df2 is None or auc.p is None:
        sentences.append(f"The Obuchowski-Rockette-Hillis test is not estimable: {auc.reason}.")
    else:
        sentences.append(
            f"The Obuchowski-Rockette-Hillis test gave F({auc.df1:g}, {rounded(auc.df2, DECIMALS)}) = "
            f"{rounded(auc.f, DECIMALS)}, {stated_p(auc.p)}."
        )
    sentences += [
        f"The difference, '{each.arm}' minus '{each.reference}', was {stated(each.difference, DECIMALS)}. "
        f"{contrasts.conclusion(each, study.protocol.analysis.margin, DECIMALS)}"
        for each in found
        if each.is_primary
    ]
    return " ".join(sentences)
