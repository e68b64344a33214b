"""A participant's form as it arrives, and its fields as answers."""

from collections.abc import Mapping, Sequence

from pydantic import BaseModel, Field

from core.studies.protocol import Ask, Value
from core.studies.protocol.questions import MAX_TEXT, storable
from core.studies.running.wording import wording
from domain.errors import CoxaError
from domain.findings import Language
from domain.records import QuestionKind


class Form(BaseModel):
    ticket: str = Field(max_length=64)
    revision: int = 0
    seconds: float = Field(default=0, allow_inf_nan=False)
    fields: dict[str, str] = {}
    edited: bool = True  # a tab that is only left open must not overwrite what was typed elsewhere


class UnansweredError(CoxaError):
    def __init__(self, message: str, key: str) -> None:
        super().__init__(message)
        self.key = key


def read_form(fields: Mapping[str, str], questions: Sequence[Ask], language: Language) -> dict[str, Value]:
    answers = {}
    for question in questions:
        field = fields.get(question.key, "").strip()
        if (value := question.read(field)) is not None:
            answers[question.key] = value
        elif field or question.required:
            raise refusal(question, language, is_empty=not field)
    return answers


def as_draft(fields: Mapping[str, str], questions: Sequence[Ask]) -> dict[str, str]:
    return {each.key: storable(fields[each.key]) for each in questions if fields.get(each.key)}


def refusal(question: Ask, language: Language, *, is_empty: bool = True) -> UnansweredError:
    lowest, highest = question.bounds or (0, 0)
    fault = {
        QuestionKind.TEXT: "too_long",
        QuestionKind.NUMBER: "no_number" if question.signed else "no_count",
    }.get(question.kind, "out_of_range")
    message = wording(language)["unanswered" if is_empty or question.options else fault]
    details = {"prompt": question.prompt, "lowest": lowest, "highest": highest, "limit": MAX_TEXT}
    return UnansweredError(message.format(**details), question.key)
