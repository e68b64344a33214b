"""Coding raters' comments into themes. A comment that is changed afterwards is uncoded again."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import delete, select

from core.studies.protocol.questions import storable
from core.studies.stored import IS_LAST_WORD, item_code
from core.workspace import Workspace
from db import Answer, Coding, Item, Question, Study, Submission, Task
from domain.errors import CoxaError
from domain.records import QuestionKind

MAX_THEME = 80


@dataclass(frozen=True)
class Comment:
    submission_id: int
    question_id: int
    prompt: str
    text: str
    item: str
    themes: Sequence[str]


def list_comments(workspace: Workspace, study: Study) -> list[Comment]:
    written = (
        select(Submission.id, Question.id, Question.prompt, Answer.text, Item.number)
        .select_from(Task)
        .join(Submission, IS_LAST_WORD)
        .join(Answer)
        .join(Question, Answer.question_id == Question.id)
        .join(Item, Task.item_id == Item.id)
        .where(Question.study_id == study.id, Question.kind == QuestionKind.TEXT)
        .order_by(Submission.id, Question.id)
    )
    themes = defaultdict(list)
    with workspace.read() as session:
        for coding in session.scalars(
            select(Coding).join(Question).filter_by(study_id=study.id).order_by(Coding.theme)
        ):
            themes[coding.submission_id, coding.question_id].append(coding.theme)
        return [
            Comment(
                submission_id,
                question_id,
                prompt,
                text or "",
                item_code(item),
                themes[submission_id, question_id],
            )
            for submission_id, question_id, prompt, text, item in session.execute(written)
        ]


def code_comment(workspace: Workspace, study: Study, comment: Comment, themes: Iterable[str]) -> None:
    """Replaces its themes. One that differs from a known theme in capitals or spacing is that theme."""
    wanted = [name for theme in themes if (name := " ".join(storable(theme).split()))]
    if any(len(theme) > MAX_THEME for theme in wanted):
        raise CoxaError(f"A theme may have {MAX_THEME} characters at most.")
    own = {"submission_id": comment.submission_id, "question_id": comment.question_id}
    with workspace.write() as session:
        answer = session.get(Answer, own)
        if answer is None or answer.text != comment.text:
            raise CoxaError("Its author has withdrawn this comment.")
        session.execute(delete(Coding).filter_by(**own))
        known = session.scalars(select(Coding.theme).join(Question).filter_by(study_id=study.id).distinct())
        spelling = {theme.casefold(): theme for theme in (*wanted, *known)}
        session.add_all(
            Coding(**own, theme=theme) for theme in {spelling[each.casefold()] for each in wanted}
        )
