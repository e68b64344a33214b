"""Labels from a closed labelling study of reports."""

from collections import defaultdict

from core.checking.labelled import ANSWERS, Answer, Labelled
from core.studies.loading import load_record
from core.studies.protocol import Design, Protocol
from core.studies.running.labelling import UNKNOWN
from core.studies.stored import find_study
from core.workspace import Workspace
from domain.checking import CheckSettings
from domain.errors import CoxaError
from domain.records import QuestionKind


def labels_of(workspace: Workspace, name: str, settings: CheckSettings) -> Labelled:
    """An adjudicator's answer, or else the one on which two or more readers all agree."""
    record = load_record(workspace, find_study(workspace, name))
    if record.protocol.design is not Design.LABELLING or not record.protocol.arms:
        raise CoxaError(f"'{name}' is not a study in which reports are labelled.")
    if not record.closed:
        raise CoxaError(f"Close the study '{name}' first: until then its readers may change their minds.")
    question, meanings = _question(record.protocol, settings)
    readers: dict[str, dict[str, Answer]] = defaultdict(dict)
    adjudicated: dict[str, Answer] = {}
    for rating in (each for each in record.ratings if question in each.answers):
        answer = meanings.get(str(rating.answers[question]))
        if rating.rater.adjudicator:
            adjudicated[rating.item.code] = answer
        elif record.is_eligible(rating.rater):
            readers[rating.rater.code][rating.item.code] = answer

    def settled(item: str) -> Answer:
        given = [answers[item] for answers in readers.values() if item in answers]
        return adjudicated.get(item, given[0] if len(given) > 1 and len(set(given)) == 1 else None)

    items = record.items
    return Labelled(
        f"the study '{name}'",
        [settled(item.code) for item in items],
        keys={"case": [item.case for item in items]},
        patients=[item.patient for item in items],
        reports=[item.texts[0].body for item in items],
        readers={
            code: [answers.get(item.code) for item in items] for code, answers in sorted(readers.items())
        },
        answer_columns=[question],
        synthetic=settings.synthetic or any(item.synthetic for item in items),
    )


def _question(protocol: Protocol, settings: CheckSettings) -> tuple[str, dict[str, bool]]:
    """Its key, and what each answer means."""
    closed = {
        each.key: each
        for each in protocol.questions
        if each.kind in (QuestionKind.YES_NO, QuestionKind.CHOICE)
    }
    key = settings.label or (next(iter(closed)) if len(closed) == 1 else "")
    if key not in closed:
        raise CoxaError(
            f"Name the question that gives the label: {', '.join(closed) or 'the study has no choice'}."
        )
    options = [option for option in closed[key].options or ("0", "1") if option != UNKNOWN]
    if settings.positive in options:
        return key, {option: option == settings.positive for option in options}
    if not all(option.casefold() in ANSWERS for option in options):
        raise CoxaError(f"Say which answer to '{key}' counts as positive: {', '.join(options)}.")
    wanted = ANSWERS.get((settings.positive or "yes").casefold())
    return key, {option: ANSWERS[option.casefold()] is wanted for option in options}
