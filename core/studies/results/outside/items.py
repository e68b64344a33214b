"""The item that each row of a table is about."""

from collections.abc import Hashable, Sequence

from core.studies.record import ItemRecord
from core.studies.results.outside.columns import Layout
from core.studies.results.outside.values import TRUTHS, flags, names
from core.tables import Table
from core.tables.table import line_error
from domain.errors import CoxaError


def read_items(layout: Layout, arms: Sequence[str], *, needs_truth: bool) -> list[ItemRecord]:
    """One for each row; rows about the same item share the object."""
    table, roles = layout.table, layout.roles
    cases = names(table, roles["case"], required=True)
    keys = list(zip(cases, arms, names(table, roles.get("item")), strict=True))

    def words(role: str, of: Sequence[Hashable]) -> dict[Hashable, str]:
        return _one_each(table, role, of, [name or None for name in names(table, roles.get(role))])

    patients, findings, strata = words("patient", cases), words("finding", cases), words("stratum", keys)
    stated_truths = flags(table, roles["truth"] if needs_truth else None, TRUTHS)
    truths = _one_each(table, "truth", cases, stated_truths)
    synthetic = _one_each(table, "value of synthetic", cases, flags(table, roles.get("synthetic")))
    copied = _one_each(table, "value of copied", keys, flags(table, roles.get("copied")))
    items: dict[Hashable, ItemRecord] = {}
    for row, key in zip(table.rows, keys, strict=True):
        case, arm, code = key
        if key in items:
            continue
        if needs_truth and case not in truths:
            raise line_error(
                table.name, row.line, "the case has no truth; give it 1 or 0, or remove its rows"
            )
        items[key] = ItemRecord(
            code or case,
            case,
            patients.get(case, case),
            arm,
            strata.get(key, ""),
            findings.get(case, ""),
            truths.get(case),
            copied.get(key, False),
            synthetic.get(case, False),
        )
    return [items[key] for key in keys]


def _one_each[Fact](
    table: Table, what: str, keys: Sequence[Hashable], facts: Sequence[Fact | None]
) -> dict[Hashable, Fact]:
    found: dict[Hashable, tuple[int, Fact]] = {}
    for row, key, fact in zip(table.rows, keys, facts, strict=True):
        if fact is not None:
            line, first = found.setdefault(key, (row.line, fact))
            if first != fact:
                # The case's name stays out of the message: it may identify a patient.
                raise CoxaError(
                    f"{table.name}, lines {line} and {row.line}: the same case has a different {what}; "
                    "correct one, or give different cases different names."
                )
    return {key: fact for key, (_, fact) in found.items()}
