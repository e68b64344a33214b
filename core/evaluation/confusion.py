"""Every case, by its reference and the model's verdict."""

from collections.abc import Iterator

import numpy as np

from core.documents import Block, Heading, Table
from core.evaluation.calls import tells_types
from core.evaluation.charts import confusion_chart
from core.evaluation.outcomes import Outcomes
from core.evaluation.scores import Scores
from core.evaluation.wording import CLASS_NAMES, FRACTURE
from domain.findings import FractureType


def confusion_section(scores: Scores, cases: Outcomes) -> Iterator[Block]:
    if not len(cases):
        return
    truths = {name: cases.truth == kind for kind, name in CLASS_NAMES.items() if kind in cases.truth}
    calls = {CLASS_NAMES[FractureType.NONE]: cases.negative}
    if tells_types(scores):
        calls |= {CLASS_NAMES[kind]: cases.call == kind for kind in scores.classes[1:]}
    else:
        calls[FRACTURE] = cases.positive
    calls |= {"Uncertain": ~cases.covered & cases.assessed, "Refused": ~cases.assessed}
    counts = np.array([[(truth & call).sum() for call in calls.values()] for truth in truths.values()])
    rows = [[name, *row, sum(row)] for name, row in zip(truths, counts.tolist(), strict=True)]
    yield Heading("Confusion")
    yield Table(
        "Cases by reference and verdict",
        ("Reference", *calls, "All"),
        rows,
        "Columns are the model's verdicts. 'No fracture' includes 'not cleared'.",
    )
    yield confusion_chart(list(truths), list(calls), counts)
