"""What a participant sees. Their page is made from a Screen alone, so what is not here cannot reach them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from core.studies.design.formatting import shown
from core.studies.protocol import ATTENTION, Ask, Protocol, Value
from core.studies.running.order import CHECK_POINTS
from core.studies.running.visit import ItemRow
from core.studies.running.wording import wording
from db import Case, ItemText, Prediction, StoredFilm, Text
from domain.findings import Language
from domain.records import QuestionKind

_FILMS = select(StoredFilm).where(StoredFilm.id.in_(bindparam("ids"))).order_by(StoredFilm.id)
_TEXTS = (
    select(ItemText.position, ItemText.arm, Text.body)
    .join(Text)
    .where(ItemText.item_id == bindparam("item"))
    .order_by(ItemText.position)
)
_IS_SYNTHETIC = select(Case.synthetic).where(Case.id == bindparam("case"))


class Step(StrEnum):
    CONSENT = "consent"
    BACKGROUND = "background"
    INSTRUCTIONS = "instructions"
    ITEM = "item"
    FEEDBACK = "feedback"
    # These only say something, which the wording holds under the same name.
    WASHOUT = "washout"
    SCREENING = "screening"
    NOTHING = "nothing"
    DONE = "done"
    CLOSED = "closed"
    WITHDRAWN = "withdrawn"


@dataclass(frozen=True)
class Passage:
    heading: str
    body: str


@dataclass(frozen=True)
class Exhibit:
    passages: Sequence[Passage]
    films: Sequence[StoredFilm]
    prediction: Prediction | None
    marks: Sequence[str]
    synthetic: bool


@dataclass(frozen=True)
class Ahead:
    """The next item's films, for the browser to fetch while this one is read."""

    ticket: str
    films: Sequence[StoredFilm]


@dataclass(frozen=True)
class Screen:
    step: Step
    title: str
    language: Language
    instructions: str
    has_films: bool
    prose: str = ""
    notice: str = ""
    questions: Sequence[Ask] = ()
    fields: Mapping[str, str] = field(default_factory=dict)
    exhibit: Exhibit | None = None
    ahead: Ahead | None = None
    readings: Sequence[Mapping[str, Value]] = ()  # for an adjudicator
    ticket: str = ""  # the form carries this and the revision, so a late click cannot land elsewhere
    revision: int = 0
    seconds: float = 0
    number: int = 0
    total: int = 0
    previous: str | None = None  # the ticket to go back to
    can_withdraw: bool = False


def plain_screen(step: Step, protocol: Protocol, **details: Any) -> Screen:
    prose = {Step.CONSENT: protocol.consent, Step.INSTRUCTIONS: protocol.instructions}
    if step in (Step.SCREENING, Step.NOTHING, Step.DONE, Step.CLOSED, Step.WITHDRAWN):
        prose[step] = wording(protocol.language)[step]
    questions = {Step.BACKGROUND: protocol.background, Step.FEEDBACK: protocol.feedback}
    details = {"ticket": step, "prose": prose.get(step, ""), "questions": questions.get(step, ())} | details
    return Screen(
        step, protocol.title, protocol.language, protocol.instructions, protocol.show.films, **details
    )


def item_questions(protocol: Protocol, expected: int | None) -> Sequence[Ask]:
    if expected is None:
        return protocol.questions
    prompt = wording(protocol.language)[ATTENTION].format(expected=expected)
    check = Ask(key=ATTENTION, kind=QuestionKind.LIKERT, prompt=prompt, points=CHECK_POINTS)
    middle = (len(protocol.questions) + 1) // 2
    return (*protocol.questions[:middle], check, *protocol.questions[middle:])


def exhibit(session: Session, item: ItemRow, protocol: Protocol) -> Exhibit:
    say, show, connection = wording(protocol.language), protocol.show, session.connection()
    texts = connection.execute(_TEXTS, {"item": item.id}).all()
    arms = [text for text in texts if text.arm is not None]

    def heading(arm: str, position: int) -> str:
        if not show.blinded:
            return arm[0].upper() + arm[1:]
        if len(arms) > 1:
            return say["text"].format(letter=chr(ord("A") + position - 1))
        return say["to_judge"] if show.original else ""

    passages = [
        Passage(say["report"], each.body)
        if each.arm is None
        else Passage(heading(each.arm, each.position), shown(each.body, show.formatting))
        for each in texts
    ]
    prediction = session.get(Prediction, item.prediction_id) if item.prediction_id else None
    if prediction:
        session.refresh(prediction, ["views"])
    return Exhibit(
        passages=passages,
        films=films_of(session, item),
        prediction=prediction,
        marks=[say[f"differs_{name}"] for name in item.differences],
        synthetic=bool(connection.scalar(_IS_SYNTHETIC, {"case": item.case_id})),
    )


def films_of(session: Session, item: ItemRow) -> Sequence[StoredFilm]:
    return session.scalars(_FILMS, {"ids": item.film_ids}).all() if item.film_ids else ()
