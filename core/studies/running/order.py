"""What the study's seed gives each participant: their order, their shares of the arms, their checks."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from core.studies.protocol import Method
from core.studies.protocol.model import PURPOSIVE_SET, RANDOM
from core.studies.running.claimable import SHUFFLE_PRIME
from core.studies.running.visit import Visit

CHECK_POINTS = 5
CHECKED_WITHIN = 20  # items from the start, where a rater has no quota


class Order(NamedTuple):
    step: int  # with the shift, it shuffles the items' numbers
    shift: int
    deck: tuple[str, ...]  # the arms, or the strata, in their planned shares

    def groups_due(self, had: Mapping[str, int]) -> tuple[str, ...]:
        left, due = Counter(had), []
        for group in self.deck:
            left[group] -= 1
            if left[group] < 0:
                due.append(group)
        return tuple(dict.fromkeys([*due, RANDOM]))  # random cases fill in for a stratum that has run out


def order_seed(visit: Visit) -> str:
    return f"{visit.protocol.seed} order {visit.holder.number}"


def order_of(visit: Visit) -> Order:
    protocol = visit.protocol
    shares = tuple(arm.name for arm in protocol.arms for _ in range(arm.share)) or ("",)
    is_purposive = protocol.sampling.method is Method.PURPOSIVE
    return _order(order_seed(visit), shares, is_purposive, protocol.assignment.per_rater or 0)


def attention_checks(visit: Visit) -> dict[int, int]:
    """The right answer at each position that has a check."""
    assignment, random = (
        visit.protocol.assignment,
        Random(f"{visit.protocol.seed} checks {visit.holder.number}"),
    )
    within = min(assignment.per_rater or CHECKED_WITHIN, visit.case_flow["Cases drawn"])
    checked = random.sample(range(1, within + 1), min(within, assignment.attention_checks))
    return {position: random.randint(1, CHECK_POINTS) for position in checked}


@lru_cache(2048)
def _order(seed: str, shares: tuple[str, ...], is_purposive: bool, quota: int) -> Order:
    random = Random(seed)
    step, shift = random.randrange(1, SHUFFLE_PRIME), random.randrange(SHUFFLE_PRIME)
    deck = list(islice(cycle(PURPOSIVE_SET if is_purposive else random.sample(shares, len(shares))), quota))
    random.shuffle(deck)
    return Order(step, shift, tuple(deck))
