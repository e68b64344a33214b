"""Large workspaces: copies of 100 synthetic cases, which share 200 pixel files, with simulated answers."""

import shutil
from pathlib import Path
from random import Random

from sqlalchemy import Column, ColumnElement, String, func, insert, select

from core.access.accounts import add_user
from core.demo.filling import Population, add_synthetic_cases
from core.prediction.stored_cases import predict_cases
from core.studies.lifecycle import create_study, open_study
from core.studies.protocol import from_preset
from core.studies.review.reviews import open_review, submit_review
from core.studies.running import links
from core.workspace import Workspace
from db import Answer, Base, Item, Participant, StoredFilm, Study, Submission, Task, now
from domain.people import Role
from tests.support import PASSWORD

ORIGINALS, SEED = 100, 3
WITH_A_THIRD_FILM = 40  # 12,000 films for 5,000 cases
COPIED = (
    "patients cases identifiers films predictions view_predictions texts labels readings submissions answers"
)
ID_STEP = 1000


def large_workspace(scratch: Path, cases: int) -> Workspace:
    """Its user is "researcher", who has rated every second case. One that is there already is kept."""
    if (folder := scratch / str(cases)).exists():
        return Workspace(folder)
    if not (scratch / "originals").exists():
        _originals(Workspace(scratch / "originals"))
    workspace = Workspace(shutil.copytree(scratch / "originals", folder))
    with workspace.write() as session:
        for table in (each for each in Base.metadata.sorted_tables if each.name in COPIED.split()):
            original = next(column for column in table.c if _is_renumbered(column)) < ID_STEP
            for copy in range(1, cases // ORIGINALS):
                values = select(*(_in_copy(column, copy) for column in table.c)).where(original)
                session.execute(insert(table).from_select(list(table.c), values))
    return workspace


def study_of_texts(workspace: Workspace, name: str, texts: int, quota: int) -> Study:
    sampling = {"size": texts, "templates": True, "fractures_only": False}
    protocol = from_preset(
        "language-quality", name=name, seed=1, sampling=sampling, assignment={"per_rater": quota}
    )
    return open_study(workspace, create_study(workspace, protocol))


def simulate_answers(workspace: Workspace, study: Study, raters: int, quota: int) -> None:
    links.invite(workspace, study, count=raters)
    random, tasks, submissions, answers = Random(0), [], [], []
    with workspace.write() as session:
        session.get(Study, study.id).simulated = True
        items = session.execute(select(Item.id, Item.case_id).filter_by(study_id=study.id)).all()
        row = session.scalar(select(func.max(Submission.id)))
        for rater in session.scalars(select(Participant).filter_by(study_id=study.id)):
            rater.consented_at = rater.finished_at = now()
            for position, item in enumerate(random.sample(items, quota), start=1):
                row += 1
                place = {
                    "participant_id": rater.id,
                    "item_id": item.id,
                    "slot": rater.id,
                    "position": position,
                }
                tasks.append(
                    {"id": row, "ticket": str(row), "revision": 1, "seconds": random.uniform(9, 40)} | place
                )
                submissions.append(
                    {"id": row, "study_id": study.id, "task_id": row, "case_id": item.case_id, "revision": 1}
                )
                answers += [
                    {"submission_id": row, "question_id": question.id, "number": random.randint(2, 7)}
                    for question in study.questions[:3]
                ]
        for table, rows in ((Task, tasks), (Submission, submissions), (Answer, answers)):
            session.execute(insert(table), rows)


def _originals(workspace: Workspace) -> None:
    add_synthetic_cases(workspace, Population(SEED, ORIGINALS))
    with workspace.write() as session:
        films = session.execute(select(StoredFilm.__table__).order_by(StoredFilm.id)).mappings().all()
        borrowed = [
            {**film, "id": None, "case_id": ORIGINALS + 1 - film["case_id"]}
            for film in films[: 2 * WITH_A_THIRD_FILM : 2]
        ]
        session.execute(insert(StoredFilm.__table__), borrowed)
    researcher = add_user(workspace, "researcher", PASSWORD, Role.RESEARCHER)
    for case in list(predict_cases(workspace))[::2]:
        review = open_review(workspace, researcher, case.code)
        submit_review(workspace, researcher, review.shown, {each.key: "4" for each in review.questions})
    workspace.engine.dispose()


def _is_renumbered(column: Column) -> bool:
    return column.name == "id" or any(key.column.table.name in COPIED.split() for key in column.foreign_keys)


def _in_copy(column: Column, copy: int) -> ColumnElement:
    if _is_renumbered(column):
        return column + copy * ID_STEP
    if column.name in ("code", "digest") and column.table is not StoredFilm.__table__:
        return column.cast(String) + str(copy)
    return column
