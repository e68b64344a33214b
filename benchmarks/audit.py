"""The audit's figures: `python -m benchmarks.audit size|verdicts FILMS PREVALENCE`, or `strata WORKSPACE`."""

import resource
import sys
from collections import Counter
from pathlib import Path

from benchmarks.timing import seconds
from core.audit.cases import sample_from_workspace
from core.audit.components import principal_components
from core.audit.pixels import from_features
from core.audit.report import audit
from core.documents import to_html
from core.evaluation.subgroups import STRATIFYING_GROUPS
from core.prediction.catalogue import STARTER, load_model
from core.prediction.scoring import unseen_cases
from core.prediction.subgroups import subgroups
from core.stats.ranking import clustered_auc
from core.stats.rows import codes
from core.workspace import Workspace
from domain.audit import AuditSettings, FeatureSource
from tests.audit.cohorts import cohort
from tests.audit.test_verdicts import verdicts

FEATURES, SEEDS = 2048, range(100, 120)


def size(films: int, prevalence: float) -> None:
    sample = cohort(7, prevalence, films, features=FEATURES, more_covariates=12)
    taken = seconds(lambda: to_html(audit(sample, AuditSettings(), with_map=False).report))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(
        f"{films:,} films, {len(sample.variables)} covariates: {taken:.1f} s, {peak:.2f} GB with the features"
    )


def count_verdicts(films: int, prevalence: float) -> None:
    found = [verdicts(cohort(seed, prevalence, films)) for seed in SEEDS]
    for model in found[0]:
        print(f"Learnt the {model}:", dict(Counter(each[model].value for each in found)))


def within_strata(folder: Path) -> None:
    """A linear model on all of Inception's features, among FracAtlas films that are alike."""
    workspace = Workspace(folder)
    model = load_model(workspace.models, STARTER)
    sample = sample_from_workspace(workspace, model, AuditSettings(FeatureSource.INCEPTION))
    (fold,) = sample.folds(~sample.tested)
    scores = from_features(principal_components(sample), sample.fractured[:, None] * 1.0, fold)[:, 0]
    groups = {case.code: subgroups(case) for case in unseen_cases(workspace, model, None).cases}
    strata = [
        repr([groups[code].get(name) for name in STRATIFYING_GROUPS])
        for code in sample.cases
        if code in groups
    ]
    print(clustered_auc(sample.truth, scores, sample.test_patient, codes(strata)).bounded())


if __name__ == "__main__":
    if sys.argv[1] == "strata":
        within_strata(Path(sys.argv[2]))
    else:
        {"size": size, "verdicts": count_verdicts}[sys.argv[1]](int(sys.argv[2]), float(sys.argv[3]))
