"""Drawing a protocol's sample from its pool. The same seed and pool give the same sample."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random
from statistics import fmean

from core.reports.comparison import disagreements
from core.studies.design.pool import Candidate
from core.studies.protocol import Arm, Design, Layout, Method, Protocol
from core.studies.protocol.model import DIFFERING, LONG, PURPOSIVE_SET, RANDOM
from domain.findings import FractureType

MIX_TOLERANCE = 0.05  # how far a type that has run out may fall below its share
MIN_SEARCHED, SEARCHED_A_TEXT = 1000, 5  # cases of a type among which matches are looked for
CALIPER_WORDS, CALIPER_SHARE = 2, 0.2  # lengths match within the larger of these


@dataclass(frozen=True)
class Pick:
    case: Candidate
    arms: Sequence[Arm]  # whose texts are shown
    condition: str = ""
    stratum: str = ""
    differences: Sequence[str] = ()


def draw_sample(pool: Sequence[Candidate], protocol: Protocol) -> list[Pick]:
    random = Random(protocol.seed)
    shuffled = random.sample(pool, len(pool))
    method = {Method.RANDOM: _at_random, Method.MATCHED: _matched, Method.PURPOSIVE: _purposive}
    picks = method[protocol.sampling.method](shuffled, protocol) if pool else []
    return random.sample(picks, len(picks))


def _at_random(pool: list[Candidate], protocol: Protocol) -> list[Pick]:
    supplies = {finding: iter(cases) for finding, cases in _by_finding(pool).items()}
    cases = islice(_in_proportion(supplies, _mix(pool, protocol)), protocol.sampling.size)
    if protocol.design is Design.CROSSOVER:
        unaided, aided = protocol.compared
        return [
            pick for case in cases for pick in (Pick(case, (), unaided), Pick(case, protocol.arms, aided))
        ]
    if protocol.show.texts is Layout.APART and protocol.compared:
        return [Pick(case, [arm], arm.name) for case in cases for arm in protocol.arms]
    return [Pick(case, protocol.arms) for case in cases]


def _matched(pool: list[Candidate], protocol: Protocol) -> list[Pick]:
    searched = max(MIN_SEARCHED, SEARCHED_A_TEXT * protocol.sampling.size)
    supplies = {
        kind: _matched_sets(cases[:searched], protocol.arms) for kind, cases in _by_finding(pool).items()
    }
    wanted = max(1, protocol.sampling.size // sum(arm.share for arm in protocol.arms))
    return [
        pick for picks in islice(_in_proportion(supplies, _mix(pool, protocol)), wanted) for pick in picks
    ]


def _matched_sets(cases: list[Candidate], arms: Sequence[Arm]) -> Iterator[list[Pick]]:
    """Each set has every arm's share of texts, of about one length."""

    def length(pick: Pick) -> int:
        return pick.case.texts[pick.arms[0].source].length

    unused = {arm: sorted((Pick(case, [arm], arm.name) for case in cases), key=length) for arm in arms}
    # Generated texts tend to vary least in length, so the last arm sets each length and the others follow.
    for target in (case.texts[arms[-1].source].length for case in cases):
        spans = {}
        for arm, picks in unused.items():
            middle = bisect_left(picks, target, key=length)
            starts = range(max(0, middle - arm.share), min(middle, len(picks) - arm.share) + 1)
            if not starts:
                return
            spans[arm] = min(
                (max(abs(length(pick) - target) for pick in picks[start : start + arm.share]), start)
                for start in starts
            )
        if all(gap <= max(CALIPER_WORDS, CALIPER_SHARE * target) for gap, _ in spans.values()):
            yield [unused[arm].pop(start) for arm, (_, start) in spans.items() for _ in range(arm.share)]


def _purposive(pool: list[Candidate], protocol: Protocol) -> list[Pick]:
    """Differing cases stand in their own stratum only, so that an unmarked case never differs."""
    original, generated = (arm.source for arm in protocol.arms)
    mean_length = fmean(case.texts[generated].length for case in pool)
    size = min(protocol.sampling.size, len(pool))
    sets = max(1, size // len(PURPOSIVE_SET))
    differing: list[Pick] = []
    agreeing: list[Candidate] = []
    long: list[Candidate] = []
    for case in pool:
        found = disagreements(case.texts[original].reading, case.texts[generated].reading)
        if differences := [name for name in found if name in ("fracture", "side")]:
            differing.append(Pick(case, protocol.arms, stratum=DIFFERING, differences=differences))
        elif len(long) < sets and case.texts[generated].length > mean_length:
            long.append(case)
        else:
            agreeing.append(case)
        if min(len(differing), len(long)) >= sets and len(agreeing) >= size:
            break
    picks = differing[:sets] + [Pick(case, protocol.arms, stratum=LONG) for case in long]
    return (picks + [Pick(case, protocol.arms, stratum=RANDOM) for case in agreeing])[:size]


def _by_finding(pool: Sequence[Candidate]) -> dict[FractureType, list[Candidate]]:
    groups = defaultdict(list)
    for case in pool:
        groups[case.finding].append(case)
    return groups


def _mix(pool: Sequence[Candidate], protocol: Protocol) -> dict[FractureType, float]:
    counts = Counter(case.finding for case in pool)
    fractures, share = sum(case.finding.is_fracture for case in pool), protocol.sampling.fracture_share
    if share is None or fractures in (0, len(pool)):
        return {finding: count / len(pool) for finding, count in counts.items()}
    return {
        finding: share * count / fractures if finding.is_fracture else 1 - share
        for finding, count in counts.items()
    }


def _in_proportion[Drawn](
    supplies: Mapping[FractureType, Iterator[Drawn]], mix: Mapping[FractureType, float]
) -> Iterator[Drawn]:
    """Takes from whichever type is furthest behind, until one that has run out would fall too far behind."""
    taken: Counter[FractureType] = Counter()
    left = list(supplies)
    while left:
        total = taken.total() + 1
        if any(mix[kind] * total - taken[kind] > max(1, MIX_TOLERANCE * total) for kind in mix.keys() - left):
            return
        finding = min(left, key=lambda kind: (taken[kind] + 0.5) / mix[kind])
        if (drawn := next(supplies[finding], None)) is None:
            left.remove(finding)
        else:
            taken[finding] += 1
            yield drawn
