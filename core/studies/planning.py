"""How many raters a study needs, simulated on its own sample and assignment."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from core.documents import Document, Paragraph, Table
from core.stats.planning import RATERS, Power, Scenario, plan, raters_needed
from core.stats.reader_planning import ReaderScenario, plan_readers
from core.studies.design.approval import list_items
from core.studies.protocol import Design, Protocol
from core.studies.stored import protocol_of
from core.workspace import Workspace
from db import Item, Study
from domain.errors import CoxaError
from domain.records import QuestionKind
from domain.wording import counted

POWER = 0.8
MAX_SIMULATED_ITEMS = 1000
USUAL = Scenario()


@dataclass(frozen=True)
class Expectations:
    """In the primary question's units; in a crossover, in AUC."""

    difference: float  # the smallest that is worth detecting
    mean: float  # of the reference arm
    spread: float = 1.0  # times that between Paalvast's raters and reports, or between usual readers


def usual_expectations(protocol: Protocol) -> Expectations:
    if not (protocol.compared and protocol.analysis.margin):
        raise CoxaError("This study compares no arms, so there is nothing to plan.")
    if protocol.design is Design.CROSSOVER:
        return Expectations(protocol.analysis.margin, ReaderScenario.auc)
    lowest, highest = _scale(protocol)
    return Expectations(protocol.analysis.margin, round(lowest + (highest - lowest) * 2 / 3, 1))


def plan_study(workspace: Workspace, study: Study, expected: Expectations, *, runs: int = 200) -> Document:
    protocol, items = protocol_of(study), list_items(workspace, study)
    margin = usual_expectations(protocol).difference
    if len(items) > MAX_SIMULATED_ITEMS and not protocol.assignment.per_rater:
        raise CoxaError(f"The planner simulates {MAX_SIMULATED_ITEMS:,} items a rater at most.")
    room = _room_for_raters(protocol, items)
    compared = [item for item in items if item.arm in protocol.compared[:2]]

    def powers(difference: float) -> list[Power]:
        if protocol.design is Design.CROSSOVER:
            classes = Counter(item.finding.is_fracture for item in compared if item.prediction_id)
            reader_sd = ReaderScenario.reader_sd * expected.spread
            readings = ReaderScenario(
                classes[True], classes[False], expected.mean, difference, margin, reader_sd
            )
            return plan_readers(readings, runs=runs)
        quota = protocol.assignment.per_rater
        lowest, highest = _scale(protocol)
        if not all(lowest < mean < highest for mean in (expected.mean, expected.mean + difference)):
            raise CoxaError(
                f"The mean, with and without the difference, must lie between {lowest} and {highest}."
            )
        scale = expected.spread * (highest - lowest) / (USUAL.points - 1)
        sizes, cases = Counter(item.arm for item in compared), len({item.case_id for item in compared})
        if len(sizes) < 2:
            raise CoxaError("The planner needs a sample; see why there is none under Design.")
        ratings = Scenario(
            items_per_rater=min(cases, max(1, round((quota or cases) * len(compared) / len(items)))),
            items=len(compared),
            treated_share=sizes[protocol.compared[1]] / len(compared),
            shared_cases=(len(compared) - cases) / min(sizes.values()),
            layout="crossed" if not quota and protocol.assignment.repeat_cases else "mixed",
            points=highest - lowest + 1,
            mean=expected.mean - lowest + 1,
            difference=difference,
            margin=margin,
            rater_sd=USUAL.rater_sd * scale,
            case_sd=USUAL.case_sd * scale,
            residual_sd=USUAL.residual_sd * scale,
            # Assuming none of these would promise too much.
            rater_arm_sd=USUAL.rater_sd * scale / 3,
            case_arm_sd=USUAL.case_sd * scale / 2,
        )
        return plan(ratings, raters=[min(each, room or each) for each in RATERS], runs=runs)

    differing, alike = powers(expected.difference), powers(0)
    goals = {
        f"detect a difference of {expected.difference:g}": raters_needed(differing, "difference", POWER),
        f"show equivalence within {margin:g} when the arms are alike": raters_needed(
            alike, "equivalence", POWER
        ),
    }
    too_many = (
        f"more than the {counted(room, 'rater')} that the limit for an item leaves room for"
        if alike[-1].raters == room
        else f"more than {alike[-1].raters} raters; a larger sample may help more"
    )
    sentences = (
        f"To {goal} with {POWER:.0%} power takes {f'{n} raters' if n else too_many}."
        for goal, n in goals.items()
    )
    rows = [
        (each.raters, each.difference, same.equivalence) for each, same in zip(differing, alike, strict=True)
    ]
    note = f"Shares of {runs} simulated studies of the first two arms, analysed as the real one will be."
    table = Table("Power", ("Raters", "Detects the difference", "Shows equivalence"), rows, note)
    return Document(f"Plan for {study.name}", [Paragraph(" ".join(sentences), "headline"), table])


def _room_for_raters(protocol: Protocol, items: Sequence[Item]) -> int | None:
    """How many can get their full share before every item has all its raters."""
    assignment = protocol.assignment
    if not (assignment.per_item and items):
        return None
    available = len(items) if assignment.repeat_cases else len({item.case_id for item in items})
    return assignment.per_item * len(items) // min(available, assignment.per_rater or available)


def _scale(protocol: Protocol) -> tuple[int, int]:
    primary = protocol.question(protocol.analysis.primary)
    if not (primary and primary.bounds) or primary.kind is QuestionKind.NUMBER:
        raise CoxaError("The planner needs a scale or a yes/no question as the primary question.")
    return primary.bounds
