"""How often a model states a side, displacement, class or arthrosis, and how often wrongly."""

from collections.abc import Iterator

import numpy as np

from core.documents import Block, Cell, Heading, Table
from core.evaluation.scores import Scores
from core.evaluation.wording import DECIMALS
from core.stats.calls import share_among
from core.stats.rows import codes
from domain.findings import Detail
from domain.verdicts import Verdict

COLUMNS = ("Detail", "Stated, of all", "Stated, of suspected fractures", "Wrong, of those stated")
NOTE = (
    "Among the cases whose label gives the detail. The headers' laterality is withheld here. A fracture "
    "that the model missed or was uncertain of has no details."
)


def details_section(scores: Scores) -> Iterator[Block]:
    if scores.details:
        yield Heading("Further findings")
        yield Table(
            "From the pixels alone", COLUMNS, [_row(each, scores) for each in scores.details], NOTE, DECIMALS
        )


def _row(detail: Detail, scores: Scores) -> list[Cell]:
    cases = [case for case in scores.cases if detail in case.true_details]
    patients = codes([case.patient for case in cases])
    stated = np.array([detail in case.stated_details for case in cases], bool)
    wrong = np.array([case.stated_details.get(detail) != case.true_details[detail] for case in cases], bool)
    suspected = np.array([case.verdict is Verdict.FRACTURE for case in cases], bool)
    return [
        detail.in_words[0].upper() + detail.in_words[1:],
        share_among(stated, np.ones_like(stated), patients),
        share_among(stated, suspected, patients) if detail.is_of_the_fracture else None,
        share_among(wrong, stated, patients),
    ]
