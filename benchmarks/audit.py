"""The audit's statistics on synthetic cohorts.

`python -m benchmarks.audit size|verdicts [FILMS] [PREVALENCE]`
"""

import resource
import sys
from collections import Counter

from benchmarks.timing import seconds
from core.audit.report import audit
from core.documents import to_html
from domain.audit import AuditSettings
from tests.audit.cohorts import cohort
from tests.audit.test_verdicts import verdicts

PAPERS_FILMS, FEATURES, SEEDS = 23_557, 2048, range(100, 120)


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


if __name__ == "__main__":
    what, films, prevalence = [*sys.argv[1:], *("size", PAPERS_FILMS, 0.03)[len(sys.argv) - 1 :]]
    {"size": size, "verdicts": count_verdicts}[what](int(films), float(prevalence))
