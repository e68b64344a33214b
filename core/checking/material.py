"""All that a check is trained on: labels, features and folds, checked against each other."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from core.checking import clues
from core.checking.feature_tables import FEWEST_WITH_A_TEXT, MAX_FEATURES, in_short, table_features
from core.checking.fold_tables import OUTER, given_folds
from core.checking.labelled import KEY_COLUMNS, Labelled
from core.checking.score import Score
from core.reports.reader import Reader
from core.reports.sections import NARRATIVE
from core.tables import Table, read_table
from domain.checking import CheckSettings, Learner
from domain.errors import CoxaError
from domain.progress import Progress, silent, tracked
from domain.wording import counted
from models.checking.combining import ALL
from models.checking.folds import FEWEST_FOLDS, Folds, seeded_folds
from models.checking.nested import FeatureSet
from models.checking.predictors import Flags, Floats, Indices

FEWEST_OF_A_CLASS, MAX_REPORTS = 10, 5000


@dataclass
class Material:
    labels: Flags
    patients: Indices
    folds: Folds
    readers: Mapping[str, Floats]  # over all the reports, unsettled ones too; NaN where one gave no label
    synthetic: bool
    sets: list[FeatureSet] = field(default_factory=list)
    titles: dict[str, list[str]] = field(default_factory=dict)  # by source, its features in words
    from_text: list[str] = field(default_factory=list)  # those of the sources
    concepts: frozenset[str] = frozenset()
    languages: tuple[str, ...] = ()
    remarks: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def gather(
    labelled: Labelled,
    settings: CheckSettings,
    reader: Reader,
    features: Sequence[Path] = (),
    folds: Path | None = None,
    encoding: str | None = None,
    progress: Progress = silent,
) -> Material:
    score, reports = Score(settings.score, settings.terms), labelled.reports
    if reports is None and not features:
        raise CoxaError(f"{labelled.name} has no column 'report'; add one, or give a table of features.")
    kept = [
        row
        for row, label in enumerate(labelled.labels)
        if label is not None and (not reports or reports[row].strip())
    ]
    labels = np.array([labelled.labels[row] for row in kept], np.bool_)
    known = [(labelled.patients and labelled.patients[row]) or f"\0{row}" for row in kept]
    patients = np.unique(np.array(known, object), return_inverse=True)[1]
    _require_enough(labels, patients, labelled.name)
    if folds:
        table = labelled.rows_for(read_table(folds, encoding=encoding, expected=[OUTER]), kept)
        dealt = given_folds(table, labels, patients, settings.seed)
    else:
        dealt = seeded_folds(labels, patients, settings.seed)
    if not dealt.can_teach(labels):
        raise CoxaError(
            f"Each class must occur in {FEWEST_FOLDS} or more folds, outer and inner, and does not."
        )
    readers = {name: np.array(answers, np.float64) for name, answers in labelled.readers.items()}
    material = Material(labels, patients, dealt, readers, labelled.synthetic)
    if dropped := len(labelled.labels) - len(kept):
        material.remarks.append(f"Left out: {counted(dropped, 'report')} without a settled label or a text.")
    if reports:
        _add_reports(material, [reports[row] for row in kept], score, settings, reader, progress)
    for path in features:
        table = labelled.rows_for(read_table(path, encoding=encoding, expected=KEY_COLUMNS), kept)
        _add_table(material, table, labelled.answer_columns, score, settings)
    if not material.sets:
        raise CoxaError(
            "None of the chosen learners has features to learn from; n-grams need the reports' text."
        )
    return material


def _require_enough(labels: Flags, patients: Indices, name: str) -> None:
    yes, no = (len(set(patients[labels == label])) for label in (True, False))
    if min(yes, no) < FEWEST_OF_A_CLASS:
        raise CoxaError(
            f"A check needs reports of at least {FEWEST_OF_A_CLASS} patients that call for the "
            f"score, and as many that do not; {name} has {yes:,} and {no:,}."
        )
    if len(labels) > MAX_REPORTS:
        raise CoxaError(f"{name} has {len(labels):,} labelled reports; the limit is {MAX_REPORTS:,}.")


def _add_reports(
    material: Material,
    reports: Sequence[str],
    score: Score,
    settings: CheckSettings,
    reader: Reader,
    progress: Progress,
) -> None:
    readings = list(tracked(map(reader.read, reports), len(reports), "Reading the reports", progress))
    marked = [(each, set() if settings.keep_mention else score.places(each)) for each in readings]
    present = {section.kind for each in readings for section in each.sections}
    for source in (name for name, kind in clues.SOURCES.items() if kind in present):
        material.from_text.append(source)
        concepts = [
            clues.features_of(clues.concept_clues(each, source, reader.lexicon, hidden))
            for each, hidden in marked
        ]
        columns = clues.commonest(concepts, 1, MAX_FEATURES)
        titles = [clues.in_words(column, reader.lexicon) for column in columns]
        _add(
            material,
            FeatureSet(source, columns, clues.as_matrix(concepts, columns), _on_concepts(settings)),
            titles,
        )
        if Learner.NGRAMS in settings.learners:
            words = [clues.features_of(clues.word_clues(each, source, hidden)) for each, hidden in marked]
            by_patient: dict[int, set[str]] = defaultdict(set)
            for patient, used in zip(material.patients, words, strict=True):
                by_patient[patient] |= used
            if columns := clues.commonest(by_patient.values(), FEWEST_WITH_A_TEXT, MAX_FEATURES):
                material.sets.append(
                    FeatureSet(source, columns, clues.as_matrix(words, columns), [Learner.NGRAMS])
                )
    material.concepts = frozenset(
        mention.concept_id for each in readings for mention in each.mentions if mention.section in NARRATIVE
    )
    languages = Counter(each.language for each in readings if each.language)
    material.languages = tuple(
        sorted(str(each) for each in languages if languages[each] >= FEWEST_OF_A_CLASS)
    )
    given = sum(score.is_given(each) for each, label in zip(readings, material.labels, strict=True) if label)
    material.remarks.append(
        f"Of the {material.labels.sum():,} reports that call for {score.name}, {given:,} give it."
    )


def _add_table(
    material: Material, table: Table, answers: Sequence[str], score: Score, settings: CheckSettings
) -> None:
    naming = [each for each in table.columns if score.is_named_in(each) and each not in answers]
    left_out = [] if settings.keep_mention else naming
    columns, values = table_features(table, {*left_out, *answers})
    source, titles = _free_name(Path(table.name).stem, material), list(map(in_short, columns))
    _add(material, FeatureSet(source, columns, values, _on_concepts(settings)), titles)
    if left_out:
        material.remarks.append(
            f"Left out of {source}, for naming the score: {'; '.join(map(in_short, left_out))}."
        )
    for title, column in zip(titles, values.T, strict=True):
        if np.array_equal(column, material.labels) or np.array_equal(column, ~material.labels):
            material.warnings.append(
                f"In {source}, '{title}' equals the label or its opposite; if it was made from the label, "
                "these figures mean nothing."
            )


def _add(material: Material, features: FeatureSet, titles: list[str]) -> None:
    if features.learners and features.columns:
        material.sets.append(features)
        material.titles[features.source] = titles


def _on_concepts(settings: CheckSettings) -> list[Learner]:
    return [each for each in Learner if each in settings.learners and each is not Learner.NGRAMS]


def _free_name(stem: str, material: Material) -> str:
    is_taken = stem in (ALL, *material.from_text, *material.titles)
    return _free_name(f"{stem} (table)", material) if is_taken else stem
