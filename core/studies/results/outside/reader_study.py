"""Which of a table's questions are a reader's score and yes/no call."""

from collections.abc import Sequence

from core.studies.results.outside.answers import Answers
from core.studies.results.outside.columns import CALLS, SCORES, Layout
from core.tables.table import excerpt
from domain.errors import CoxaError
from domain.records import QuestionKind


def score_key(layout: Layout, questions: Sequence[Answers]) -> str:
    numbers, yes_no = _keys(questions, QuestionKind.NUMBER), _keys(questions, QuestionKind.YES_NO)
    if named := next((key for key in SCORES if key in numbers + yes_no), None):
        return named
    candidates = numbers or [key for key in CALLS if key in yes_no][:1] or yes_no
    if len(candidates) > 1 and not layout.is_own_export:
        raise CoxaError(
            f"{layout.table.name} has no column 'rating' or 'score', so name the readers' score as the "
            f"primary question; it could be {excerpt(', '.join(candidates), limit=300)}."
        )
    return candidates[0]


def with_the_call_first(layout: Layout, questions: Sequence[Answers], score: str | None) -> list[Answers]:
    """A crossover's first yes/no question is its call, so one that is not named as such cannot stay."""
    if layout.is_own_export:
        return list(questions)
    yes_no = _keys(questions, QuestionKind.YES_NO)
    call = next((key for key in CALLS if key in yes_no), None)
    kept = [each for each in questions if each.ask.key in (score, call) or each.ask.key not in yes_no]
    return sorted(kept, key=lambda each: each.ask.key != call)


def _keys(questions: Sequence[Answers], kind: QuestionKind) -> list[str]:
    return [each.ask.key for each in questions if each.ask.kind is kind]
