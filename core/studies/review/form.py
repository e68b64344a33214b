"""The review form's fields, to and from answers."""

from collections.abc import Mapping, Sequence

from core.studies.protocol.questions import MAX_TEXT, storable
from db import Answer, Prediction, Question, Study, Submission, Text
from domain.errors import CoxaError
from domain.findings import Findings, FractureType, Side
from domain.records import QuestionKind

FRACTURE_FIELD, SIDE_FIELD, REPORT_FIELD = "corrected_fracture", "corrected_side", "corrected_report"
CORRECTIONS = tuple(kind for kind in FractureType if kind is not FractureType.UNKNOWN)
SIDES = tuple(side for side in Side if side is not Side.UNKNOWN)


def questions_about(prediction: Prediction | None, study: Study) -> list[Question]:
    """The scales are about the model's output, so they need some."""
    rateable = prediction is not None and prediction.p_fracture is not None
    return [question for question in study.questions if rateable or question.kind is QuestionKind.TEXT]


def read_answers(fields: Mapping[str, str], questions: Sequence[Question]) -> list[Answer]:
    return [answer for question in questions if (answer := _answer(question, fields.get(question.key, "")))]


def read_correction(fields: Mapping[str, str]) -> Findings | None:
    fracture, side = fields.get(FRACTURE_FIELD), fields.get(SIDE_FIELD)
    if not fracture and not side:
        return None
    if fracture not in CORRECTIONS or (side and side not in SIDES):
        raise CoxaError("Choose the finding as well as its side.")
    kind = FractureType(fracture)
    return Findings(kind, Side(side) if side and kind.is_fracture else Side.UNKNOWN)


def read_corrected_report(fields: Mapping[str, str], generated: Text | None) -> str | None:
    """The form always sends the report, so one that differs only in spacing was left alone."""
    body = storable(fields.get(REPORT_FIELD, "")).strip()
    return body if generated and body and body.split() != generated.body.split() else None


def as_fields(submission: Submission, study: Study) -> dict[str, str]:
    keys = {question.id: question.key for question in study.questions}
    fields = {keys[answer.question_id]: answer.text or str(answer.number) for answer in submission.answers}
    if submission.corrected_text:
        fields[REPORT_FIELD] = submission.corrected_text.body
    if label := submission.correction:
        fields[FRACTURE_FIELD] = label.fracture.value
        if label.side is not Side.UNKNOWN:
            fields[SIDE_FIELD] = label.side.value
    return fields


def known_fields(fields: Mapping[str, str], study: Study, *, same_prediction: bool = True) -> dict[str, str]:
    asked = [each.key for each in study.questions if same_prediction or each.kind is QuestionKind.TEXT]
    names = (*asked, FRACTURE_FIELD, SIDE_FIELD, *[REPORT_FIELD] * same_prediction)
    return {name: storable(fields[name]) for name in names if fields.get(name)}


def _answer(question: Question, field: str) -> Answer | None:
    value = storable(field).strip()
    if question.kind is QuestionKind.TEXT:
        if len(value) > MAX_TEXT:
            raise CoxaError(f"The {question.prompt.lower()} is longer than {MAX_TEXT:,} characters.")
        return Answer(question_id=question.id, text=value) if value else None
    if value not in map(str, range(1, question.points + 1)):
        raise CoxaError(f'Rate "{question.prompt}" from 1 to {question.points}.')
    return Answer(question_id=question.id, number=int(value))
