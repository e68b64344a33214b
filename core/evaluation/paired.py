"""Two sets of calls on the same cases, side by side."""

from collections.abc import Mapping, Sequence

from core.documents import Cell, Table
from core.evaluation.measures import AUC, SHARES, measure
from core.evaluation.outcomes import Outcomes
from core.evaluation.wording import DECIMALS
from core.stats import Estimate
from core.stats.intervals import clipped
from core.stats.jackknife import share_difference


def difference(name: str, first: Outcomes, second: Outcomes) -> Estimate:
    """The second less the first."""
    if name == AUC:
        return clipped((second.auc() - first.auc()).estimate(), -1.0, 1.0)
    first, second = _on_shared_cases(name, first, second)
    return share_difference(SHARES[name](first)[0], SHARES[name](second)[0], first.patient)


def paired_table(title: str, sides: Mapping[str, Outcomes], names: Sequence[str], note: str) -> Table:
    first, second = sides.values()
    rows: list[list[Cell]] = [
        [
            name,
            *(measure(name, side) for side in _on_shared_cases(name, first, second)),
            difference(name, first, second),
        ]
        for name in names
    ]
    note = f"Paired by case. A difference above zero favours the second. {note}"
    return Table(title, ("Figure", *sides, "Difference"), rows, note, DECIMALS)


def _on_shared_cases(name: str, first: Outcomes, second: Outcomes) -> tuple[Outcomes, Outcomes]:
    if name == AUC:
        return first, second
    shared = SHARES[name](first)[1] & SHARES[name](second)[1]
    return first[shared], second[shared]
