"""The queries for the items that a participant may get, and for the best of them.

Each is built once, with parameters: building one takes many times as long as running it.
"""

from functools import cache, lru_cache
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Integer, Select, bindparam, case, exists, func, select

from core.studies.protocol import Design, Method
from core.studies.running.visit import IS_OWN, STUDY, ItemRow, Visit
from db import Item, Task

ADJUDICATORS_SLOT = 0
SHUFFLE_PRIME = 20_011  # small enough to keep its products within 32 bits
_STEP, _SHIFT, _MOST = (bindparam(name, type_=Integer) for name in ("step", "shift", "most"))

_SLOTS_TAKEN = (
    select(func.count())
    .where(Task.item_id == Item.id, Task.slot > ADJUDICATORS_SLOT)
    .correlate(Item)
    .scalar_subquery()
)
_IN_HAND = Item.id.in_(select(Task.item_id).where(Task.revision == 0, Task.slot > ADJUDICATORS_SLOT))


class Terms(NamedTuple):
    """All that shapes the queries."""

    repeat_cases: bool
    per_item: int | None
    adjudicator: bool
    by_open_link: bool
    is_labelling: bool
    by_stratum: bool

    @classmethod
    def of(cls, visit: Visit) -> Terms:
        protocol = visit.protocol
        return cls(
            protocol.assignment.repeat_cases,
            protocol.assignment.per_item,
            visit.holder.adjudicator,
            visit.holder.by_open_link,
            protocol.design is Design.LABELLING,
            protocol.sampling.method is Method.PURPOSIVE,
        )

    @property
    def group(self) -> Any:
        return Item.stratum if self.by_stratum else Item.arm


@lru_cache(256)
def best_item(terms: Terms, groups_due: tuple[str, ...]) -> Select[Any]:
    """In an order that `step` and `shift` make the participant's own, after any groups that are due."""
    order: list[ColumnElement[Any]] = [
        (Item.number % SHUFFLE_PRIME * _STEP + _SHIFT) % SHUFFLE_PRIME,
        Item.number.asc(),
    ]
    if terms.is_labelling:  # finishing cases lets the adjudicator begin
        order.insert(0, _SLOTS_TAKEN.desc())
    elif groups_due:
        turn = case(
            {name: place for place, name in enumerate(groups_due)}, value=terms.group, else_=len(groups_due)
        )
        # Of two items with as many slots taken, the one that someone still has in hand has fewer ratings.
        order[:0] = _SLOTS_TAKEN.asc(), _IN_HAND.desc(), turn
    return _claimable(terms).order_by(*order).limit(1)


@cache
def count_claimable(terms: Terms) -> Select[int]:
    """Up to `most`."""
    units = _claimable(terms).with_only_columns(Item.id if terms.repeat_cases else Item.case_id)
    return select(func.count()).select_from(units.distinct().limit(_MOST).subquery())


@cache
def groups_had(terms: Terms) -> Select[str, int]:
    return select(terms.group, func.count()).join(Task).where(IS_OWN).group_by(terms.group)


@cache
def held_by_others(terms: Terms) -> Select[Any]:
    return _unmet(terms).where(_IN_HAND).limit(1)


def _unmet(terms: Terms) -> Select[Any]:
    met = Task.item_id == Item.id if terms.repeat_cases else Task.sole_case_id == Item.case_id
    return select(*ItemRow.columns()).where(Item.study_id == STUDY, ~exists().where(IS_OWN, met))


def _claimable(terms: Terms) -> Select[Any]:
    items = _unmet(terms)
    if terms.adjudicator:
        return items.where(
            Item.disputed, ~exists().where(Task.item_id == Item.id, Task.slot == ADJUDICATORS_SLOT)
        )
    if terms.per_item:
        items = items.where(terms.per_item > _SLOTS_TAKEN)
    return items.where(Item.approved) if terms.by_open_link else items
