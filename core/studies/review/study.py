"""The built-in open study that everyday review belongs to."""

from functools import cache

from sqlalchemy import select

from core.workspace import Workspace
from db import Question, Study
from domain.records import QuestionKind

NAME = "review"
POINTS = 7  # as in Paalvast et al.
STATEMENTS = {
    "prediction_right": "The prediction is right",
    "report_content": "The generated report says enough",
    "report_language": "Its language suits a medical report",
}


@cache
def review_study(workspace: Workspace) -> Study:
    """Its questions are stored on first use, and never change after that."""
    with workspace.write() as session:
        study = session.scalar(select(Study).where(Study.name == NAME))
        if study is None:
            scales = [
                Question(
                    key=key,
                    kind=QuestionKind.LIKERT,
                    prompt=statement,
                    points=POINTS,
                    low_anchor="strongly disagree",
                    high_anchor="strongly agree",
                )
                for key, statement in STATEMENTS.items()
            ]
            comment = Question(key="comment", kind=QuestionKind.TEXT, prompt="Comment")
            session.add(study := Study(name=NAME, questions=[*scales, comment]))
        return study
