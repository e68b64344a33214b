"""Drawing a study's items and freezing them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session, selectinload

from core.reports.sections import Headers
from core.stats.similarity import plain_words
from core.studies.design import advice
from core.studies.design.formatting import frozen
from core.studies.design.pool import Source, gather_pool
from core.studies.design.sampling import Pick, draw_sample
from core.studies.protocol import ORIGINAL, Design, Formatting, Protocol
from db import Case, Item, ItemText, Patient, Study, Text
from domain.records import Split, TextKind

MIN_COPIED_WORDS = 4  # anyone may write "No fracture seen"


@dataclass(frozen=True)
class Drawing:
    items: list[Item]
    flow: dict[str, int]
    warnings: list[str]
    obstacle: str | None


def draw(session: Session, protocol: Protocol, headers: Headers) -> Drawing:
    """It only reads, so that raters of other studies need not wait for it."""
    pool, flow = gather_pool(session, protocol, headers)
    picks = draw_sample(pool, protocol)
    copies = _copies(session, picks, headers)
    random = Random(f"{protocol.seed} texts")
    items = [
        Item(
            number=number,
            case_id=pick.case.case_id,
            arm=pick.condition,
            stratum=pick.stratum,
            finding=pick.case.finding,
            film_ids=pick.case.film_ids if protocol.show.films else [],
            prediction_id=pick.case.prediction_id if _shows_prediction(pick, protocol) else None,
            differences=[] if protocol.show.blinded else list(pick.differences),
            copied=number in copies,
            texts=list(_texts(pick, protocol, random)),
        )
        for number, pick in enumerate(picks, start=1)
    ]
    return Drawing(
        items,
        flow | {"Cases drawn": len({pick.case for pick in picks}), "Items to rate": len(items)},
        list(advice.warnings(picks, protocol, copies=len(copies))),
        advice.obstacle(picks, flow, protocol),
    )


def store(session: Session, study: Study, drawing: Drawing) -> None:
    """Replaces the study's items. One that reads as before keeps its approval."""
    approved = {_content(item) for item in items_of(session, study) if item.approved}
    remove_items(session, study)
    for item in drawing.items:
        item.study_id, item.approved = study.id, _content(item) in approved
    session.add_all(drawing.items)
    study.case_flow, study.warnings, study.obstacle = drawing.flow, drawing.warnings, drawing.obstacle


def is_stored(session: Session, study: Study, drawing: Drawing) -> bool:
    def essence(items: Sequence[Item]) -> list[object]:
        return [(_content(item), item.finding, item.film_ids, item.prediction_id) for item in items]

    return essence(items_of(session, study)) == essence(drawing.items)


def items_of(session: Session, study: Study, *where: ColumnElement[bool]) -> Sequence[Item]:
    in_order = select(Item).where(Item.study_id == study.id, *where).order_by(Item.number)
    return session.scalars(in_order.options(selectinload(Item.texts))).all()


def remove_items(session: Session, study: Study) -> None:
    for item in items_of(session, study):
        session.delete(item)
    session.flush()


def _content(item: Item) -> tuple[object, ...]:
    return (item.case_id, *(shown.text.body for shown in item.texts))


def _shows_prediction(pick: Pick, protocol: Protocol) -> bool:
    unaided = protocol.design is Design.CROSSOVER and pick.condition == protocol.compared[0]
    return protocol.show.prediction and not unaided


def _texts(pick: Pick, protocol: Protocol, random: Random) -> Iterator[ItemText]:
    def row(position: int, arm: str | None, source: Source, body: str) -> ItemText:
        text = Text(case_id=pick.case.case_id, kind=TextKind.SHOWN, body=body, language=source.language)
        text.writer, text.version = source.writer, source.version
        return ItemText(position=position, arm=arm, text=text)

    if protocol.show.original:
        yield row(0, None, pick.case.texts[ORIGINAL], pick.case.texts[ORIGINAL].body)
    arms = random.sample(pick.arms, len(pick.arms)) if protocol.show.blinded else pick.arms
    for position, arm in enumerate(arms, start=1):
        yield row(position, arm.name, pick.case.texts[arm.source], pick.case.texts[arm.source].formatted)


def _copies(session: Session, picks: Sequence[Pick], headers: Headers) -> set[int]:
    """The numbers of the items whose generated text is another case's report, outside the test patients."""

    def wording(body: str) -> tuple[str, ...]:
        return tuple(plain_words(frozen(body, Formatting.UNIFORM, headers)))

    generated = [
        (number, pick.case.case_id, wording(pick.case.texts[arm.source].body))
        for number, pick in enumerate(picks, start=1)
        for arm in pick.arms
        if arm.source != ORIGINAL
    ]
    authors: dict[tuple[str, ...], set[int]] = {
        text: set() for _, _, text in generated if len(text) >= MIN_COPIED_WORDS
    }
    originals = (
        select(Text.case_id, Text.body)
        .join(Case)
        .outerjoin(Patient)
        .where(Text.kind == TextKind.ORIGINAL, Patient.split.is_distinct_from(Split.TEST))
    )
    for case_id, body in session.execute(originals) if authors else ():
        if (text := wording(body)) in authors:
            authors[text].add(case_id)
    return {number for number, case_id, text in generated if authors.get(text, set()) - {case_id}}
