"""Coming in by the open link. Nothing is stored until someone consents."""

import secrets

from sqlalchemy import select

from core.access.credentials import hash_token
from core.studies.running.links import DeadLinkError, newcomer, study_behind, token_of
from core.studies.running.screens import Screen, Step, plain_screen
from core.studies.stored import protocol_of
from core.workspace import Workspace
from db import Participant, now
from domain.records import StudyState

TICKET_BYTES = 16


def welcome(workspace: Workspace, open_token: str, last_token: str) -> tuple[Screen, Participant | None]:
    """With whoever last took part from this browser, by their own link's token."""
    with workspace.read() as session:
        study = study_behind(session, open_token)
        step = Step.CONSENT if study.state is StudyState.OPEN else Step.CLOSED
        last = select(Participant).filter_by(
            token_hash=hash_token(last_token), revoked=False, withdrawn_at=None
        )
        return plain_screen(step, protocol_of(study), ticket=secrets.token_hex(TICKET_BYTES)), session.scalar(
            last
        )


def consent(workspace: Workspace, open_token: str, ticket: str) -> str | None:
    """Returns the newcomer's own token, or None if the study has closed."""
    if len(ticket) != 2 * TICKET_BYTES:
        raise DeadLinkError
    with workspace.write() as session:
        study = study_behind(session, open_token)
        if study.state is not StudyState.OPEN:
            return None
        participant = newcomer(workspace, session, study, ticket)
        participant.consented_at = participant.consented_at or now()
        return token_of(workspace, participant.link_seed)
