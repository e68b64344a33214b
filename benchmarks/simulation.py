"""How often the comparison of two arms is right, in simulated studies: `python -m benchmarks.simulation`."""

import argparse
from dataclasses import dataclass, replace

import numpy as np

from core.stats.classical import mann_whitney
from core.stats.effects import compare
from core.stats.planning import Scenario, simulate
from core.stats.student import ALPHA

PLAIN = Scenario()
UNEVEN = replace(PLAIN, rater_arm_sd=0.4, case_arm_sd=0.5)
CROSSED = replace(UNEVEN, layout="crossed", items=80, treated_share=0.5, shared_cases=1)
RARE = replace(
    CROSSED,
    items=46,
    points=2,
    mean=1.02,
    margin=0.1,
    rater_sd=0.117,
    case_sd=0.1,
    residual_sd=0.2,
    rater_arm_sd=0,
)
DESIGNS = {
    "63 raters x 6 reports": (PLAIN, 63),
    "the same, with rater x arm and case x arm effects (as all below)": (UNEVEN, 63),
    "near the ceiling (mean 6.2)": (replace(UNEVEN, mean=6.2), 63),
    "yes/no (margin 0.15)": (replace(UNEVEN, points=2, margin=0.15), 63),
    "each rater sees one arm": (replace(UNEVEN, layout="nested"), 63),
    "63 raters share 12 reports": (replace(UNEVEN, items=12), 63),
    "5 raters x 6 reports": (UNEVEN, 5),
    "5 raters x 60 reports": (replace(UNEVEN, items_per_rater=60), 5),
    "5 raters x 40 cases, fully crossed": (CROSSED, 5),
    "10 raters x 40 cases, fully crossed": (CROSSED, 10),
    "rare yes/no (2% against 12%, margin 0.1), 6 raters x 23 cases, fully crossed": (RARE, 6),
    "the same, without case x arm effects": (replace(RARE, case_arm_sd=0), 6),
}


@dataclass(frozen=True)
class Shares:
    """Of the runs at one true difference. One that declines neither covers nor finds anything."""

    covered: float
    different: float
    equivalent: float
    mann_whitney_different: float


def shares(scenario: Scenario, raters: int, runs: int, random: np.random.Generator) -> Shares:
    outcomes = []
    for _ in range(runs):
        ratings = simulate(scenario, raters, random)
        found = compare(*ratings, margin=scenario.margin)
        low, high = found.difference.low, found.difference.high
        plain = mann_whitney(ratings.values[ratings.treated], ratings.values[~ratings.treated])
        outcomes.append(
            (
                low is not None and high is not None and low <= scenario.difference <= high,
                found.p is not None and found.p < ALPHA,
                bool(found.equivalent),
                plain.p is not None and plain.p < ALPHA,
            )
        )
    return Shares(*np.mean(outcomes, axis=0))


def differing(scenario: Scenario, difference: float) -> Scenario:
    """Where the treated arm has no room below the reference, the two change places."""
    if scenario.mean is not None and scenario.mean + difference <= 1:
        return replace(scenario, mean=scenario.mean - difference, difference=difference)
    return replace(scenario, difference=difference)


def row(scenario: Scenario, raters: int, runs: int, random: np.random.Generator) -> dict[str, str]:
    worse, alike, better = (
        shares(differing(scenario, side * scenario.margin), raters, runs, random) for side in (-1, 0, 1)
    )
    columns = {
        "Coverage at -margin / 0 / +margin": (worse.covered, alike.covered, better.covered),
        "False equivalence at -margin / +margin": (worse.equivalent, better.equivalent),
        "Power: equivalence at 0": (alike.equivalent,),
        "Power: difference at -margin": (worse.different,),
        "False positives": (alike.different,),
        "Mann-Whitney: false positives": (alike.mann_whitney_different,),
        "Mann-Whitney: not significant at -margin": (1 - worse.mann_whitney_different,),
    }
    return {name: " / ".join(f"{100 * share:.1f}" for share in cell) for name, cell in columns.items()}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.simulation")
    parser.add_argument("--runs", type=int, default=1000, help="studies for each design and true difference")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    print(
        f"Percentages of {arguments.runs} studies each; seed {arguments.seed}; margin {PLAIN.margin} points\n"
    )
    for number, (design, (scenario, raters)) in enumerate(DESIGNS.items()):
        cells = row(scenario, raters, arguments.runs, np.random.default_rng([arguments.seed, number]))
        if not number:
            print(f"| Design | {' | '.join(cells)} |\n{'|---' * (len(cells) + 1)}|")
        print(f"| {design} | {' | '.join(cells.values())} |", flush=True)


if __name__ == "__main__":
    main()
