"""Personal links and the open link. A link is a keyed hash of a stored seed, so the database gives none."""

import secrets
from collections.abc import Sequence
from itertools import zip_longest

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from core.access.accounts import find_user
from core.access.credentials import checked_name, folded, hash_token
from core.studies.design.approval import count_approved
from core.studies.protocol import Design
from core.studies.running.blinding import gave_the_truth
from core.studies.running.slots import release_slots
from core.studies.running.visit import Visit
from core.studies.running.wording import wording
from core.studies.stored import in_state, protocol_of
from core.workspace import Workspace
from db import Participant, Study
from domain.errors import CoxaError
from domain.findings import Language
from domain.records import StudyState

TAKE_PATH = "/take"
OPEN_PATH = f"{TAKE_PATH}/open"
OPEN_LINK = "open"  # in a list of links, in place of a rater
MAX_PARTICIPANTS = 10_000


class DeadLinkError(CoxaError):
    def __init__(self, language: Language = Language.ENGLISH) -> None:
        super().__init__(wording(language)["dead_link"])


def token_of(workspace: Workspace, seed: str) -> str:
    return workspace.pseudonyms.digest("study link", seed)


def personal_link(workspace: Workspace, participant: Participant) -> str:
    return f"{TAKE_PATH}/{token_of(workspace, participant.link_seed)}"


def open_link(workspace: Workspace, study: Study) -> str | None:
    return study.link_seed and f"{OPEN_PATH}/{token_of(workspace, study.link_seed)}"


def check_invitation(
    session: Session, study: Study, names: Sequence[str], *, count: int, adjudicator: bool
) -> None:
    design = protocol_of(study).design
    if adjudicator and design is not Design.LABELLING:
        raise CoxaError("Only a labelling study has adjudicators.")
    if count and design is not Design.RATING:
        raise CoxaError("Invite readers by name, so that nobody is tested against their own labels.")
    _next_numbers(session, study, len(names) + count)
    taken = set(map(folded, session.scalars(select(Participant.name).filter_by(study_id=study.id))))
    for name in map(checked_name, names):
        user = find_user(session, name)
        if folded(name) in taken:
            raise CoxaError(f"{name} would get two links to this study; nobody was invited.")
        if gave_the_truth(session, study, name, user.id if user else None):
            raise CoxaError(f"{name} helped to label these cases, and so cannot be tested on them.")
        taken.add(folded(name))


def invite(
    workspace: Workspace,
    study: Study,
    names: Sequence[str] = (),
    *,
    count: int = 0,
    adjudicator: bool = False,
) -> list[Participant]:
    """A link for each name, and `count` without one. A user's name ties the link to their account."""
    with workspace.write() as session:
        study = in_state(session, study, StudyState.OPEN, *[StudyState.CLOSED] * adjudicator)
        check_invitation(session, study, names, count=count, adjudicator=adjudicator)
        numbers, invited = _next_numbers(session, study, len(names) + count), []
        for number, name in zip_longest(numbers, map(checked_name, names)):
            user = find_user(session, name) if name else None
            participant = Participant(
                study_id=study.id, number=number, name=name or "", adjudicator=adjudicator
            )
            participant.user_id = user.id if user else None
            invited.append(_with_link(workspace, participant))
        session.add_all(invited)
        return invited


def revoke(workspace: Workspace, study: Study, code_or_name: str) -> Participant:
    """Their answers stay, and the slots that they held go to others."""
    with workspace.write() as session:
        participant = _named(session, study, code_or_name)
        participant.revoked = True
        if protocol_of(study).design is not Design.CROSSOVER:
            release_slots(session, Participant.id == participant.id)
        return participant


def renew(workspace: Workspace, study: Study, code_or_name: str) -> Participant:
    """A new link to the same place; the old one stops working."""
    with workspace.write() as session:
        participant = _named(session, study, code_or_name)
        participant.revoked = False
        return _with_link(workspace, participant)


def check_open_link_is_possible(study: Study, approved_items: int) -> None:
    if not protocol_of(study).allows_open_link:
        raise CoxaError(
            "An open link shows only texts, and gives no labels; this study needs personal links."
        )
    if not approved_items:
        raise CoxaError("An open link shows only approved texts; read and approve some first.")


def set_open_link(workspace: Workspace, study: Study, *, working: bool) -> Study:
    """Revoking it stops newcomers. Those who have begun keep their own links."""
    if working:
        check_open_link_is_possible(study, count_approved(workspace, study))
    with workspace.write() as session:
        study = in_state(session, study, StudyState.OPEN)
        study.link_seed = (study.link_seed or secrets.token_hex(16)) if working else None
        study.token_hash = study.link_seed and hash_token(token_of(workspace, study.link_seed))
        return study


def visit_by(session: Session, token: str) -> Visit:
    if (visit := Visit.by(session, hash_token(token))) is None:
        raise DeadLinkError
    if visit.holder.revoked:
        raise DeadLinkError(visit.protocol.language)
    return visit


def study_behind(session: Session, open_token: str) -> Study:
    if study := session.scalar(select(Study).filter_by(token_hash=hash_token(open_token))):
        return study
    raise DeadLinkError


def newcomer(workspace: Workspace, session: Session, study: Study, ticket: str) -> Participant:
    """The consent form's ticket gives the link, so a double click makes one participant."""
    seed = workspace.pseudonyms.digest(f"newcomer to {study.id}", ticket)
    participant = session.scalar(
        select(Participant).filter_by(token_hash=hash_token(token_of(workspace, seed)))
    )
    if participant is None:
        participant = Participant(study=study, number=_next_numbers(session, study, 1)[0], by_open_link=True)
        session.add(_with_link(workspace, participant, seed))
        session.flush()
    return participant


def _with_link(workspace: Workspace, participant: Participant, seed: str | None = None) -> Participant:
    participant.link_seed = seed or secrets.token_hex(16)
    participant.token_hash = hash_token(token_of(workspace, participant.link_seed))
    return participant


def _next_numbers(session: Session, study: Study, count: int) -> range:
    last = session.scalar(select(func.max(Participant.number)).filter_by(study_id=study.id)) or 0
    if last + count > MAX_PARTICIPANTS:
        raise CoxaError(f"A study can have {MAX_PARTICIPANTS:,} participants at most.")
    return range(last + 1, last + count + 1)


def _named(session: Session, study: Study, code_or_name: str) -> Participant:
    present = session.scalars(select(Participant).filter_by(study_id=study.id, withdrawn_at=None)).all()
    known = {folded(each.name): each for each in present if each.name} | {
        folded(each.code): each for each in present
    }
    if folded(code_or_name) not in known:
        raise CoxaError(f"This study has no participant '{code_or_name}'.")
    return known[folded(code_or_name)]
