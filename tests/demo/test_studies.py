from sqlalchemy import select

from core.demo.studies import add_demo_studies, demo_study_link
from core.documents import to_text
from core.studies.design.approval import list_items
from core.studies.loading import load_record
from core.studies.results import analyse
from core.studies.running import entrance
from core.studies.stored import find_study, list_studies
from core.writing.generator import DEMO_WRITER
from db import Text
from domain.findings import Language
from domain.records import TextKind
from domain.summaries import COMPOSER
from tests.studies.support import Rater, fill


def writers(workspace, name):
    items = list_items(workspace, find_study(workspace, name))
    return {shown.text.writer for item in items for shown in item.texts}


def test_the_demo_has_a_draft_an_open_study_and_a_finished_one_marked_as_simulated(workspace, source):
    fill(workspace, source, 60)
    with workspace.write() as session:  # as if the demo's generator had written them
        outside = select(Text.case_id, Text.body).filter_by(kind=TextKind.OUTSIDE)
        bodies = dict(session.execute(outside).all())
        for text in session.scalars(select(Text).filter_by(kind=TextKind.GENERATED)):
            text.writer, text.body = DEMO_WRITER, bodies[text.case_id]
    for _ in range(2):
        add_demo_studies(workspace, Language.ENGLISH)
    assert [(study.state, study.simulated) for study in list_studies(workspace)] == [
        ("draft", False),
        ("open", False),
        ("closed", True),
    ]
    assert DEMO_WRITER in writers(workspace, "demo-open")
    assert COMPOSER in writers(workspace, "demo-summaries")
    record = load_record(workspace, find_study(workspace, "demo-simulated"))
    assert len(record.ratings) == 144
    assert "These answers are simulated" in to_text(analyse(record))
    own = entrance.consent(workspace, demo_study_link(workspace).rpartition("/")[2], "0" * 32)
    assert len(Rater(workspace, token=own).work()) == 6
