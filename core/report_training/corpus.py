"""The reports that a generator learns from. None is a test patient's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from core.prediction.assessment import classifier_of
from core.prediction.catalogue import Model
from core.prediction.cohort import Cohort, dealt_cohort
from core.prediction.film_cache import cached_looks, cached_picture
from core.prediction.pictures import each_readable
from core.prediction.split import deal, keeping_deal
from core.prediction.stored_cases import fetch_cases
from core.reading.labelling import label_from_reports
from core.reading.site import read_stored, site_reader
from core.reports.reader import Reading
from core.workspace import Workspace
from db import Case, Patient, Text
from db.queries import current_text_id
from domain.errors import CoxaError
from domain.findings import FractureType, Language
from domain.progress import Progress, tracked
from domain.recipe import Recipe
from domain.records import LEARNT_FROM, Split, TextKind
from domain.wording import tallied
from models.runtime import Array
from models.training.examples import View

MIN_REPORTS = {Split.TRAIN: 40, Split.VALIDATION: 5}


@dataclass(frozen=True)
class Pair:
    """A case's films and its report."""

    case: Case
    patient: str
    split: Split
    reading: Reading
    language: Language


def gather_pairs(
    workspace: Workspace, model: Model, *, each_case_a_patient: bool
) -> tuple[list[Pair], Counter[str]]:
    """The training and validation cases, and those left out. A refusal deals nobody a part."""
    recipe = Recipe(all_examinations=model.card.all_examinations, each_case_a_patient=each_case_a_patient)
    label_from_reports(workspace)  # the site's headers may have changed
    return keeping_deal(
        workspace, lambda session: _pairs(workspace, model, dealt_cohort(workspace, session, recipe))
    )


def _pairs(workspace: Workspace, model: Model, cohort: Cohort) -> tuple[list[Pair], Counter[str]]:
    reader = site_reader(workspace.folder)
    if model.card.synthetic and not cohort.synthetic:
        raise CoxaError(f"The model '{model.name}' was trained on synthetic films, and these cases are real.")
    members = {member.case.id: member for member in cohort.members if member.split in LEARNT_FROM}
    pairs, left_out = [], cohort.left_out.copy()
    for case in fetch_cases(workspace, list(members)):
        member, reading = members[case.id], read_stored(reader, case.original.body if case.original else "")
        if reading.uncertain or reading.findings.fracture is FractureType.UNKNOWN:
            left_out["no report that says whether there is a fracture"] += 1
        elif (language := written_in(case, reading)) is None:
            left_out["not in English or Dutch"] += 1
        else:
            pairs.append(Pair(case, member.patient, member.split, reading, language))
    check_there_are_enough([pair.split for pair in pairs], left_out)
    return pairs, left_out


def check_there_are_enough(splits: Sequence[Split], left_out: Counter[str]) -> None:
    for split, needed in MIN_REPORTS.items():
        if (count := splits.count(split)) < needed:
            raise CoxaError(
                f"A generator needs {needed} {split} cases with films and a usable report; there are {count}."
                + (f" Left out: {tallied(left_out)}." if left_out else "")
            )


def written_in(case: Case, reading: Reading) -> Language | None:
    stated = (case.original and case.original.language) or reading.language
    return Language(stated) if stated in list(Language) else None


def encodings_of(
    workspace: Workspace, model: Model, cases: Sequence[Case], progress: Progress
) -> dict[Case, list[Array]]:
    """Without the cases that have a damaged film."""

    def views_of(case: Case) -> list[View]:
        pictures = (cached_picture(workspace, film, model.card.backbone.input_side) for film in case.films)
        return [View(picture) for picture in pictures if picture]

    views = tracked(each_readable(views_of, cases), len(cases), "Encoding films", progress)
    return {
        case: [look.encoding for look in cached_looks(classifier_of(model), each)] for case, each in views
    }


def other_reports(workspace: Workspace, pairs: Sequence[Pair], *, synthetic: bool) -> list[str]:
    """Of training patients, beyond the pairs. A patient without a part of the split gets one first."""
    reports = select(Case, Text.body).join(Text, Text.id == current_text_id(TextKind.ORIGINAL)).join(Patient)

    def dealt(session: Session) -> dict[Case, str]:
        query = reports.where(Case.synthetic == synthetic).options(selectinload(Case.patient))
        found = dict(session.execute(query).all())
        patients = {case: case.patient for case in found if case.patient and not case.patient.split}
        deal(patients, dict.fromkeys(patients, FractureType.UNKNOWN))
        return found

    found, paired = keeping_deal(workspace, dealt), {pair.case.id for pair in pairs}
    return [
        body
        for case, body in found.items()
        if case.id not in paired and case.patient and case.patient.split is Split.TRAIN
    ]
