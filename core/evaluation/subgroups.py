"""The figures within groups of cases, and the AUC among cases that are alike."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from core.documents import Block, Cell, Heading, Paragraph, Table
from core.evaluation.measures import MAIN, measure
from core.evaluation.outcomes import Outcomes
from core.evaluation.scores import ScoredCase
from core.evaluation.wording import DECIMALS
from core.stats.rows import codes

# What can give a label away without any look at the bone.
STRATIFYING_GROUPS = ("body part", "view", "hardware", "film shape")
MAX_LEVELS = 12
NOT_RECORDED = "not recorded"


def subgroup_section(cases: Sequence[ScoredCase], outcomes: Outcomes) -> Iterator[Block]:
    names = sorted({name for case in cases for name in case.groups})
    if not names:
        return
    yield Heading("Subgroups")
    if stratifying := [name for name in STRATIFYING_GROUPS if name in names]:
        yield _within_strata(stratifying, cases, outcomes)
    yield Paragraph("Every case counts. Among many subgroups, some will differ by chance alone.")
    for name in names:
        rows = [_row(level, outcomes[np.array(members)]) for level, members in _levels(name, cases)]
        yield Table(f"By {name}", ("Subgroup", "Cases", *MAIN), rows, decimals=DECIMALS)


def _within_strata(names: Sequence[str], cases: Sequence[ScoredCase], outcomes: Outcomes) -> Table:
    strata = codes([repr([_level(name, case) for name in names]) for case in cases])
    rows: list[list[Cell]] = [["Every case", outcomes.auc(strata).bounded()]]
    if not (assessed := outcomes.assessed).all():
        rows.append(["Assessed cases", outcomes[assessed].auc(strata[assessed]).bounded()])
    note = (
        f"A fracture is ranked only against cases that are equal in: {', '.join(names)}. Each such pair "
        "counts once, and n leaves out the strata that hold one class. A figure well under the overall AUC "
        "means that the model leans on these."
    )
    return Table("AUC within strata", ("Among", "AUC"), rows, note, DECIMALS)


def _level(name: str, case: ScoredCase) -> str:
    return case.groups.get(name) or NOT_RECORDED


def _levels(name: str, cases: Sequence[ScoredCase]) -> list[tuple[str, list[int]]]:
    members = defaultdict(list)
    for row, case in enumerate(cases):
        members[_level(name, case)].append(row)
    if len(members) <= MAX_LEVELS:
        return sorted(members.items())
    by_size = sorted(members.items(), key=lambda each: (-len(each[1]), each[0]))
    largest, rest = by_size[: MAX_LEVELS - 1], by_size[MAX_LEVELS - 1 :]
    return [*sorted(largest), (f"the {len(rest):,} smallest", [row for _, rows in rest for row in rows])]


def _row(level: str, members: Outcomes) -> list[Cell]:
    return [level, len(members), *(measure(name, members) for name in MAIN)]
