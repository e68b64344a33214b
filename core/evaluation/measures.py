"""The figures that are a share of some cases, each defined once."""

from collections.abc import Callable

import numpy as np

from core.evaluation.outcomes import Outcomes
from core.stats import Estimate
from core.stats.calls import Flags, share_among

AUC, SENSITIVITY, SPECIFICITY, COVERAGE = "AUC", "Sensitivity", "Specificity", "Coverage"
PPV, NPV = "Positive predictive value", "Negative predictive value"
ACCURACY, TYPE_ACCURACY = "Accuracy, fracture against none", "Accuracy over all classes"

# Which cases are hits, and among which cases.
SHARES: dict[str, Callable[[Outcomes], tuple[Flags, Flags]]] = {
    SENSITIVITY: lambda cases: (cases.positive, cases.fractured),
    SPECIFICITY: lambda cases: (cases.negative, ~cases.fractured),
    PPV: lambda cases: (cases.fractured, cases.positive),
    NPV: lambda cases: (~cases.fractured, cases.negative),
    COVERAGE: lambda cases: (cases.covered, np.ones(len(cases), bool)),
    ACCURACY: lambda cases: (cases.right, np.ones(len(cases), bool)),
    TYPE_ACCURACY: lambda cases: (cases.right_in_type, cases.type_is_judged),
}
MAIN = (AUC, SENSITIVITY, SPECIFICITY, COVERAGE)


def measure(name: str, cases: Outcomes) -> Estimate:
    return cases.auc().bounded() if name == AUC else share_among(*SHARES[name](cases), cases.patient)
