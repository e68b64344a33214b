"""Synthetic reports with planted labels, and checks that train in a moment."""

import numpy as np
import pandas as pd

from core.checking.training import train_check
from core.demo.synthetic import draw_case
from core.jobs import TrainCheckRequest
from domain.checking import CheckSettings, Learner
from domain.findings import FractureType
from tests.support import table

NORMAL = ("No hemorrhage.", "Mild brain atrophy.", "No midline shift.", "No fracture.", "Microangiopathy.")
CALLING = ("Acute infarct in the {} middle cerebral artery territory.", "Early ischemia of the {} insula.")
NOT_CALLING = (
    "Large {} subdural hematoma.",
    "Meningioma in the {} frontal lobe.",
    "No infarct in the {} insula.",
)


def hip_cases(count, language, seed=1):
    return [draw_case(seed, index, language=language) for index in range(count)]


def hip_table(path, cases):
    rows = [[case.index, case.report, int(case.findings.fracture is FractureType.NECK)] for case in cases]
    return table(path, ["id", "report", "label"], *rows)


def stroke_rows(count=60):
    """Id, report and label. Three in four call for ASPECTS."""
    random, rows = np.random.default_rng(0), []
    for index in range(count):
        finding = random.choice(CALLING if index % 4 else NOT_CALLING).format(
            random.choice(["left", "right"])
        )
        report = (
            f"Findings: {finding} {' '.join(random.choice(NORMAL, 2, replace=False))}\nImpression: {finding}"
        )
        rows.append([f"R{index}", report, "yes" if index % 4 else "no"])
    return rows


def stroke_table(path, rows=None):
    return table(path, ["id", "report", "label"], *(rows or stroke_rows()))


def trained(workspace, labels, score="ASPECTS", features=(), folds=None, study=None, **settings):
    settings = CheckSettings(score, **({"learners": (Learner.TREE,)} | settings))
    request = TrainCheckRequest(settings=settings, table=labels, study=study, features=features, folds=folds)
    return train_check(workspace, request)


def authors_predictions(folder):
    """Of the outer folds, by section and model."""
    rows = pd.read_csv(folder / "author_predictions.csv").query("inner == 0").sort_values("row")
    return {key: group.p_yes.to_numpy() for key, group in rows.groupby(["section", "model"])}
