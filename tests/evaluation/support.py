from datetime import date

import numpy as np

from core.documents import Paragraph, Table
from core.evaluation.scores import ScoredCase, ScoredView, Scores
from domain.findings import FractureType
from domain.verdicts import Verdict

NONE, NECK, TROCHANTERIC = THREE = FractureType.NONE, FractureType.NECK, FractureType.TROCHANTERIC
TWO = NONE, FractureType.UNSPECIFIED
GROUPS = {"sex": 2, "age band": 4, "scanner": 5, "body part": 4, "view": 3, "hardware": 2, "film shape": 2}


def scores_of(cases, classes=THREE, **changes):
    fields = {"model": "ours", "version": "1", "threshold": 0.5, "prevalence": 0.4, "outside": None}
    fields |= {"synthetic": False, "scored_on": date(2025, 1, 2), "left_out": {}}
    return Scores(classes=classes, cases=cases, **fields | changes)


def case(name, truth, verdict, *chances, classes=THREE, groups=None):
    probabilities = dict(zip(classes, chances, strict=False))
    return ScoredCase(
        case=name,
        patient=name,
        truth=truth,
        verdict=verdict,
        probabilities=probabilities,
        views=[ScoredView(probabilities=probabilities)] if chances else [],
        groups=groups or {},
    )


def simulated(size, seed=0, classes=THREE, skill=2.0, **changes):
    """One seed gives the same cases and labels at any skill."""
    random = np.random.default_rng(seed)

    def chances(logits):
        return dict(zip(classes, np.exp(logits) / np.exp(logits).sum(), strict=True))

    def scored(number):
        kind = random.integers(1, len(classes)) * (random.random() < 0.4)
        logits = random.normal(size=(random.integers(1, 4), len(classes)))
        logits[:, kind] += skill * random.random(len(logits))
        fused = chances(logits.sum(axis=0))
        verdicts = Verdict.FRACTURE, Verdict.UNCERTAIN, Verdict.NO_FRACTURE
        refused = random.random() < 0.03
        views = [
            ScoredView(probabilities=chances(row), peak_on_box=random.random() < 0.8 if kind else None)
            for row in logits
        ]
        return ScoredCase(
            case=f"C{number}",
            patient=f"P{random.integers(2 * size)}",
            truth=classes[kind],
            verdict=Verdict.REFUSED if refused else verdicts[np.searchsorted((0.5, 0.6), fused[NONE])],
            probabilities={} if refused else fused,
            views=[] if refused else views,
            groups={name: f"{name} {random.integers(levels)}" for name, levels in GROUPS.items()},
        )

    return scores_of([scored(number) for number in range(size)], classes, **changes)


def rows(document, title, keys=1):
    (table,) = (block for block in document.blocks if isinstance(block, Table) and block.title == title)
    return {row[0] if keys == 1 else tuple(row[:keys]): list(row[keys:]) for row in table.rows}


def prose(document):
    return " ".join(block.text for block in document.blocks if isinstance(block, Paragraph))
