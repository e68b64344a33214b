"""A study from draft to closed. It can be changed only as a draft, and never reopens."""

from collections.abc import Sequence

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session
from sqlalchemy.orm.attributes import flag_modified

from core.reading.labelling import label_from_reports
from core.reading.site import site_headers
from core.screening.gate import any_unscreened
from core.studies.design import drawing
from core.studies.protocol import ATTENTION, MODEL, Design, Protocol, checked
from core.studies.review.study import NAME as REVIEW
from core.studies.running import labelling
from core.studies.stored import in_state, protocol_of
from core.workspace import Workspace
from db import Participant, Question, Study, now
from domain.errors import CoxaError
from domain.records import QuestionKind, StudyState
from domain.summaries import SUMMARY_SOURCES
from domain.wording import bare

SHAPES_THE_SAMPLE = {"design", "seed", "show", "arms", "sampling", "assignment"}


def create_study(workspace: Workspace, protocol: Protocol, *, simulated: bool = False) -> Study:
    drawn = _draw(workspace, protocol)
    with workspace.write() as session:
        study = Study(state=StudyState.DRAFT, simulated=simulated)
        _set_protocol(session, study, protocol, drawn)
        return study


def revise_study(workspace: Workspace, study: Study, protocol: Protocol, *, redraw: bool = False) -> Study:
    """The sample is drawn again if the change bears on it."""
    unaffected = protocol.model_dump(mode="json", include=SHAPES_THE_SAMPLE).items() <= study.protocol.items()
    drawn = None if unaffected and not redraw else _draw(workspace, protocol)
    with workspace.write() as session:
        study = in_state(session, study, StudyState.DRAFT)
        _set_protocol(session, study, protocol, drawn)
        return study


def delete_draft(workspace: Workspace, study: Study) -> None:
    with workspace.write() as session:
        drawing.remove_items(session, in_state(session, study, StudyState.DRAFT))
        session.execute(delete(Study).filter_by(id=study.id))


def open_study(workspace: Workspace, study: Study) -> Study:
    """Freezes the sample that the researcher has seen. If it has gone stale, a new one is drawn instead."""
    protocol = protocol_of(study)
    drawn = _draw(workspace, protocol)
    with workspace.write() as session:
        study = in_state(session, study, StudyState.DRAFT)
        if protocol_of(study) != protocol:
            raise CoxaError("Someone has just changed this study; check it, and open it again.")
        if drawing.is_stored(session, study, drawn):
            if drawn.obstacle:
                raise CoxaError(drawn.obstacle)
            if any(any_unscreened(session, item.film_ids) for item in drawn.items):
                raise CoxaError(
                    "Some of the study's films have not been screened for text yet; "
                    "see the Masks page, or run `coxa screen`."
                )
            study.state, study.opened_at, study.questions = StudyState.OPEN, now(), _questions(protocol)
            return study
        drawing.store(session, study, drawn)
    raise CoxaError(
        "The cases have changed, so the sample was drawn again; check it, and open the study again."
    )


def close_study(workspace: Workspace, study: Study) -> Study:
    with workspace.write() as session:
        study = in_state(session, study, StudyState.OPEN)
        study.state, study.closed_at = StudyState.CLOSED, now()
        if protocol_of(study).design is Design.LABELLING:
            labelling.settle(session, study)
        else:  # a labelling study remembers its readers, who must not be tested against their own labels
            session.execute(update(Participant).filter_by(study_id=study.id).values(viewer_id=None))
        return study


def with_outside_arms(protocol: Protocol, systems: Sequence[str]) -> Protocol:
    """Unless the protocol names one of these systems itself, they take the place of Coxa's model."""
    if not systems or any(bare(arm.source) in map(bare, systems) for arm in protocol.arms):
        return protocol
    ours = (MODEL, *SUMMARY_SOURCES)
    share = next((arm.share for arm in protocol.arms if arm.source in ours), 1)
    arms = [arm.model_dump() for arm in protocol.arms if arm.source not in ours]
    arms += [{"name": system, "source": system, "share": share} for system in systems]
    return checked(protocol.model_dump() | {"arms": arms})


def _draw(workspace: Workspace, protocol: Protocol) -> drawing.Drawing:
    label_from_reports(workspace)  # the site's headers may have changed
    with workspace.read() as session:
        return drawing.draw(session, protocol, site_headers(workspace.folder))


def _set_protocol(session: Session, study: Study, protocol: Protocol, drawn: drawing.Drawing | None) -> None:
    holder = session.scalar(select(Study.id).filter_by(name=protocol.name))
    if protocol.name == REVIEW or holder not in (None, study.id):
        raise CoxaError(f"There is already a study '{protocol.name}'; choose another name.")
    study.name, study.protocol = protocol.name, protocol.model_dump(mode="json")
    flag_modified(study, "protocol")  # also when only the order of options has changed
    session.add(study)
    session.flush()
    if drawn:
        drawing.store(session, study, drawn)


def _questions(protocol: Protocol) -> list[Question]:
    asked = [
        Question(
            key=q.key, kind=q.kind, prompt=q.prompt, points=q.points, low_anchor=q.low, high_anchor=q.high
        )
        for q in protocol.questions
    ]
    return [*asked, Question(key=ATTENTION, kind=QuestionKind.NUMBER, prompt="Attention check")]
