"""The report check: python -m benchmarks.checking maros|shuffled|openi|languages|suggestion.

`maros` also times the whole comparison. All but the last two read ../shared/data.
"""

import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

from benchmarks.timing import seconds
from core.checking.comparing import compare
from core.checking.explaining import opinion
from core.checking.material import gather
from core.checking.suggesting import site_checker
from core.checking.table_labels import labels_in
from core.checking.training import train_check
from core.jobs import TrainCheckRequest
from core.reports.reader import Reader
from core.stats import proportion
from core.stats.forecasts import call_figures, gains, main_figures
from core.workspace import open_workspace
from domain.checking import Basis, CheckSettings, Learner
from domain.findings import FractureType, Language
from models.checking.combining import average, averages, choose, stack
from tests.checking.support import authors_predictions, hip_cases, hip_table
from tests.support import SHARED

MAROS = SHARED / "maros-2021"
MATRICES = [MAROS / f"radlex-dtm-{section}-206.csv" for section in ("findings", "impressions")]
ASPECTS = CheckSettings("ASPECTS")
OPENI_TRAINING = 500


def line(name, figures):
    print(f"{name}: " + "; ".join(f"{key} {value}" for key, value in figures.items()), flush=True)


def maros(folder):
    start = time.perf_counter()
    labelled = labels_in(MAROS / "labels.csv", ASPECTS)
    material = gather(labelled, ASPECTS, Reader(), [MAROS / "heaf.csv", *MATRICES], MAROS / "folds.csv")
    comparison = compare(material, ASPECTS)
    print(f"The whole comparison, on three tables: {time.perf_counter() - start:.0f} s")
    labels, patients, folds = material.labels, material.patients, material.folds
    ours = {str(entry): each.outer for entry, each in comparison.found.items()}
    for source, each in comparison.stacks.items():
        ours |= {f"forest stack on {source}": each.by_forest, f"XGBoost stack on {source}": each.by_xgboost}
    for name, probabilities in (ours | {"best of all": comparison.choice.outer}).items():
        line(name, main_figures(labels, probabilities, patients))

    single = {
        entry: each
        for entry, each in comparison.found.items()
        if entry.source.startswith("radlex") and entry.learner in Learner.__members__.values()
    }
    averaged = {entry: average(single, members) for entry, members in averages(single).items()}
    choice, stacked = choose(single | averaged, labels, folds), stack(single, list(single), labels, folds)
    print("From concepts alone, the folds chose", *choice.picks, sep="\n  ")
    contenders = {
        "best model": choice.outer,
        "average of both sections": averaged["all", "average"].outer,
        "forest stack": stacked.by_forest,
    }
    theirs = authors_predictions(MAROS)
    for name, probabilities in contenders.items():
        line(name, main_figures(labels, probabilities, patients))
        for rival in ("SVM", "vRF"):
            line(
                f"  less the authors' {rival}",
                gains(labels, theirs["impressions", rival], probabilities, patients),
            )


def shuffled(folder):
    labelled = labels_in(MAROS / "labels.csv", ASPECTS)
    labelled = replace(labelled, labels=np.random.default_rng(0).permutation(labelled.labels).tolist())
    material = gather(labelled, ASPECTS, Reader(), MATRICES[1:])
    comparison = compare(material, ASPECTS)
    predicted = {entry: each.outer for entry, each in comparison.found.items()}
    for name, each in (predicted | {"best model": comparison.choice.outer}).items():
        print(name, main_figures(material.labels, each, material.patients)["AUC"])


def openi(folder):
    """Trained on a sample, and then asked about every other report."""
    reports = pd.read_csv(SHARED / "reports" / "openi_chest.csv").sample(frac=1, random_state=0)
    settings = CheckSettings("cardiothoracic ratio", label="MeSH", positive="Cardiomegaly")
    reports[:OPENI_TRAINING].to_csv(folder / "training.csv", index=False)
    reports[OPENI_TRAINING:].to_csv(folder / "rest.csv", index=False)
    rest = labels_in(folder / "rest.csv", settings)
    kept = [row for row, report in enumerate(rest.reports) if report.strip()]
    _try(
        folder,
        folder / "training.csv",
        settings,
        [rest.reports[row] for row in kept],
        [rest.labels[row] for row in kept],
    )


def languages(folder):
    """Synthetic reports, scored against what was planted in them."""
    english = hip_cases(1000, Language.ENGLISH, seed=2)
    dutch = hip_table(folder / "dutch.csv", hip_cases(200, Language.DUTCH))
    truth = [case.findings.fracture is FractureType.NECK for case in english]
    _try(folder, dutch, CheckSettings("Pauwels", synthetic=True), [case.report for case in english], truth)


def _try(folder, table, settings, reports, truth):
    check = train_check(open_workspace(folder), TrainCheckRequest(settings=settings, table=table))
    print(check.card.description())
    line("Nested", check.card.figures)
    checker, truth, each_alone = site_checker(folder, [check.name]), np.array(truth), np.arange(len(truth))
    probabilities = [opinion(check, checker.reader.read(each), checker.reader.lexicon)[0] for each in reports]
    line("Other reports", main_figures(truth, np.array(probabilities), each_alone))
    made = [[each for each in checker.suggestions(report) if each.basis is Basis.MODEL] for report in reports]
    line("As suggested", call_figures(truth, np.array([float(bool(each)) for each in made]), each_alone))
    suggestions = [each[0] for each in made if each]
    print(
        "With words",
        proportion(np.array([bool(each.words) for each in suggestions]), np.arange(len(suggestions))),
    )
    print(*suggestions[:3], sep="\n")


def suggestion(folder):
    """With the slowest model that can be chosen: four learners on both sections, averaged."""
    cases = hip_cases(200, Language.ENGLISH)
    settings = CheckSettings(
        "Pauwels", learners=(Learner.FOREST, Learner.ELASTIC_NET, Learner.SVM, Learner.XGBOOST)
    )
    rules = site_checker(folder)

    def average_of_all(found, labels, folds):
        return replace(choose(found, labels, folds), final=("all", "average"))

    with patch("core.checking.comparing.choose", average_of_all):
        request = TrainCheckRequest(settings=settings, table=hip_table(folder / "cases.csv", cases))
        check = train_check(open_workspace(folder), request)
    for name, checker in {
        "rules": rules,
        f"rules and {len(check.predictors)} models": site_checker(folder),
    }.items():
        checker.suggestions(cases[0].report)
        times = [seconds(lambda: checker.suggestions(case.report)) for case in cases]  # noqa: B023
        print(
            f"A suggestion by {name}: median {1000 * np.median(times):.1f} ms, slowest "
            f"{1000 * max(times):.1f} ms"
        )


if __name__ == "__main__":
    parts = {each.__name__: each for each in (maros, shuffled, openi, languages, suggestion)}
    for wanted in sys.argv[1:] or ["suggestion"]:
        with tempfile.TemporaryDirectory() as scratch:
            parts[wanted](Path(scratch))
