"""A study as a rater will see it, for its researcher. Nothing is stored."""

from sqlalchemy import select

from core.screening.gate import any_unscreened
from core.studies.running.screens import Screen, Step, exhibit, item_questions, plain_screen
from core.studies.running.visit import ItemRow
from core.studies.stored import protocol_of
from core.workspace import Workspace
from db import Study

ITEMS_SHOWN = 6


def preview(workspace: Workspace, study: Study, *, at: str | None = None, after: str | None = None) -> Screen:
    """Pages go by their tickets: a step's name, or an item's number. The end leads back to the start."""
    protocol = protocol_of(study)
    total = min(study.case_flow["Items to rate"], protocol.assignment.per_rater or ITEMS_SHOWN, ITEMS_SHOWN)
    tickets: list[str] = [
        Step.CONSENT,
        *[Step.BACKGROUND] * bool(protocol.background),
        *[Step.INSTRUCTIONS] * bool(protocol.instructions),
        *map(str, range(1, total + 1)),
        Step.FEEDBACK,
    ]
    known = at or after
    place = (tickets.index(known) + (at is None)) % len(tickets) if known in tickets else 0
    ticket, previous = tickets[place], tickets[place - 1] if place else None
    if not ticket.isdigit():
        return plain_screen(Step(ticket), protocol, previous=previous)
    with workspace.read() as session:
        number = int(ticket)
        item = ItemRow(
            *session.execute(select(*ItemRow.columns()).filter_by(study_id=study.id, number=number)).one()
        )
        if any_unscreened(session, item.film_ids):
            return plain_screen(Step.SCREENING, protocol, previous=previous)
        is_checked = protocol.assignment.attention_checks and number == min(2, total)
        return plain_screen(
            Step.ITEM,
            protocol,
            questions=item_questions(protocol, 2 if is_checked else None),
            exhibit=exhibit(session, item, protocol),
            ticket=ticket,
            number=number,
            total=total,
            previous=previous,
        )
