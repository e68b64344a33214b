"""The columns that a protocol's questions add."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from core.export import Cell, Content, Level, Variable, free_name
from core.studies.exports.columns import NO_YES, Column
from core.studies.protocol import Ask, Protocol
from core.studies.record import Rater, Rating
from domain.records import QuestionKind

THEMES = "separated by semicolons"
_MEASURES = {
    QuestionKind.LIKERT: (Content.INTEGER, Level.ORDINAL),
    QuestionKind.YES_NO: (Content.INTEGER, Level.NOMINAL),
    QuestionKind.CHOICE: (Content.CATEGORY, Level.NOMINAL),
    QuestionKind.CONFIDENCE: (Content.INTEGER, Level.SCALE),
    QuestionKind.NUMBER: (Content.INTEGER, Level.SCALE),
    QuestionKind.TEXT: (Content.TEXT, Level.NOMINAL),
}


@dataclass(frozen=True)
class AnswerColumns:
    questions: list[Column[Rating]]  # a text question's themes follow it
    background: list[Column[Rater]]
    feedback: list[Column[Rater]]


def answer_columns(protocol: Protocol, own_names: Collection[str]) -> AnswerColumns:
    """A column is named after its key. Where that name is in use, it gains a number, in every table alike."""
    taken = {
        *own_names,
        *(ask.key for ask in (*protocol.questions, *protocol.background, *protocol.feedback)),
    }

    def claim(wanted: str) -> str:
        taken.add(name := free_name(wanted, taken))
        return name

    def variable(ask: Ask) -> Variable:
        name = claim(ask.key) if ask.key in own_names else ask.key
        meaning = ask.prompt if name == ask.key else f"({ask.key}) {ask.prompt}"
        return Variable(name, meaning, *_MEASURES[ask.kind], _labels(ask), ask.bounds)

    def question(ask: Ask) -> Iterable[Column[Rating]]:
        yield Column(answer := variable(ask), lambda rating: rating.answers.get(ask.key))
        if ask.kind is QuestionKind.TEXT:
            themes = Variable(claim(f"{ask.key}_themes"), f"The themes coded in {answer.name}, {THEMES}")
            yield Column(themes, lambda rating: listed(rating.themes.get(ask.key, ())))

    def background(ask: Ask) -> Column[Rater]:
        return Column(variable(ask), lambda rater: rater.background.get(ask.key))

    def feedback(ask: Ask) -> Column[Rater]:
        return Column(variable(ask), lambda rater: rater.feedback.get(ask.key))

    return AnswerColumns(
        [column for ask in protocol.questions for column in question(ask)],
        list(map(background, protocol.background)),
        list(map(feedback, protocol.feedback)),
    )


def listed(themes: Sequence[str]) -> str:
    """A theme with a semicolon or a quote of its own is quoted, as in CSV."""
    return "; ".join('"' + t.replace('"', '""') + '"' if ";" in t or '"' in t else t for t in themes)


def _labels(ask: Ask) -> dict[Cell, str]:
    if ask.kind is QuestionKind.YES_NO:
        return dict(NO_YES)
    ends = zip(ask.bounds, (ask.low, ask.high), strict=True) if ask.bounds else ()
    return {value: label for value, label in (*ends, *ask.options.items()) if label}
