"""The labelled cases that a model learns from and is tested on."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import cycle

from sqlalchemy.orm import Session

from core.labels import best_label
from core.patients import move_to_patient, new_patient, stand_in_digest
from core.prediction.eligibility import labelled_cases
from core.prediction.split import deal, keeping_deal, without_keeping
from core.reading.labelling import label_from_reports
from core.workspace import Workspace
from db import Case, Label, Patient
from domain.errors import CoxaError
from domain.findings import FractureType
from domain.recipe import FOLDS, Recipe
from domain.records import Split
from domain.wording import counted, tallied

MIN_PATIENTS_A_CLASS = 10  # one round of the deal
TYPED_SHARE = 0.9


@dataclass(frozen=True)
class Member:
    case: Case
    patient: str
    split: Split
    label: Label
    kind: FractureType  # the label as one of the cohort's classes


@dataclass(frozen=True)
class Cohort:
    members: list[Member]
    classes: tuple[FractureType, ...]
    synthetic: bool
    left_out: Counter[str]

    def part(self, split: Split) -> list[Member]:
        return [member for member in self.members if member.split is split]


def gather_cohort(workspace: Workspace, recipe: Recipe) -> Cohort:
    """Patients who have no part of the split yet get theirs, for good."""
    label_from_reports(workspace)  # the site's headers may have changed
    return keeping_deal(workspace, lambda session: dealt_cohort(workspace, session, recipe))


def preview_cohort(workspace: Workspace, recipe: Recipe) -> Cohort:
    """The same, dealing nobody a part."""
    label_from_reports(workspace)
    return without_keeping(workspace, lambda session: dealt_cohort(workspace, session, recipe))


def folds(cohort: Cohort) -> list[Cohort]:
    """Each patient is tested in one fold and validates the one before. The stored split plays no part."""
    first_of = {
        member.patient: member for member in sorted(cohort.members, key=lambda each: each.kind.is_fracture)
    }
    dealt = sorted(first_of, key=lambda patient: (first_of[patient].kind, patient))
    fold_of = dict(zip(dealt, cycle(range(FOLDS)), strict=False))
    cohorts = []
    for fold in range(FOLDS):
        roles = {fold: Split.TEST, (fold + 1) % FOLDS: Split.VALIDATION}
        members = [
            replace(each, split=roles.get(fold_of[each.patient], Split.TRAIN)) for each in cohort.members
        ]
        unbiased = [each for each in members if each.split is Split.TRAIN or not each.label.saw_model]
        cohorts.append(replace(cohort, members=_without_leaks(unbiased)))
        check_every_class_is_there(cohorts[-1])
    return cohorts


def dealt_cohort(workspace: Workspace, session: Session, recipe: Recipe) -> Cohort:
    eligible = labelled_cases(session, all_examinations=recipe.all_examinations)
    labelled = {case: label.fracture for case in eligible.cases if (label := best_label(case.labels))}
    if not labelled:
        raise CoxaError(
            "No case has both films and a label; import a table with reports or a fracture column."
        )
    patients = _patients(workspace, list(labelled), each_case_a_patient=recipe.each_case_a_patient)
    classes = _classes([(patients[case], fracture) for case, fracture in labelled.items()])
    deal(patients, labelled)

    members, left_out = [], eligible.left_out
    for case in labelled:
        split = patients[case].split
        assert split is not None
        if (label := best_label(case.labels, as_reference=split is not Split.TRAIN)) is None:
            left_out["labelled only with a prediction in view"] += 1
        elif (kind := _as_class(label.fracture, classes)) is None:
            left_out["a rare or unstated type of fracture"] += 1
        else:
            members.append(Member(case, patients[case].code, split, label, kind))
    kept = _without_leaks(members)
    left_out += Counter({"shares a film with a later part of the split": len(members) - len(kept)})
    cohort = Cohort(kept, classes, eligible.cases[0].synthetic, left_out)
    check_every_class_is_there(cohort)
    if recipe.cross_validate:
        folds(cohort)  # too few cases for them are refused before anyone keeps a part
    return cohort


def _patients(workspace: Workspace, cases: list[Case], *, each_case_a_patient: bool) -> dict[Case, Patient]:
    nameless = [case for case in cases if case.patient is None]
    if nameless and not each_case_a_patient:
        raise CoxaError(
            f"{counted(len(nameless), 'labelled case')} without a patient id could put one patient in both "
            "training and test; import a table with patient_id, or state that each case is a patient "
            "(--each-case-a-patient)."
        )
    for case in nameless:
        move_to_patient(case, new_patient(stand_in_digest(case, workspace.pseudonyms)), workspace.pseudonyms)
    return {case: case.patient for case in cases if case.patient}


def _classes(labels: list[tuple[Patient, FractureType]]) -> tuple[FractureType, ...]:
    """The types of fracture, if nearly all fractures have one that is common enough; else just fracture."""
    patients = Counter(fracture for _, fracture in set(labels))
    fractures = sum(count for fracture, count in patients.items() if fracture.is_fracture)
    if min(patients[FractureType.NONE], fractures) < MIN_PATIENTS_A_CLASS:
        raise CoxaError(
            f"Training needs {MIN_PATIENTS_A_CLASS} patients with a fracture and as many without; "
            f"there are {fractures} and {patients[FractureType.NONE]}."
        )
    types = (FractureType.NECK, FractureType.TROCHANTERIC, FractureType.OTHER)
    common = [kind for kind in types if patients[kind] >= MIN_PATIENTS_A_CLASS]
    if len(common) > 1 and sum(patients[kind] for kind in common) >= TYPED_SHARE * fractures:
        return (FractureType.NONE, *common)
    return (FractureType.NONE, FractureType.UNSPECIFIED)


def _as_class(fracture: FractureType, classes: tuple[FractureType, ...]) -> FractureType | None:
    if fracture in classes:
        return fracture
    return FractureType.UNSPECIFIED if FractureType.UNSPECIFIED in classes else None


def _without_leaks(members: list[Member]) -> list[Member]:
    """Archives hold one film under two patients. It stays only in the latest part that has it."""
    order = list(Split)
    latest: dict[str, int] = defaultdict(int)
    for member in members:
        for film in member.case.films:
            latest[film.digest] = max(latest[film.digest], order.index(member.split))
    return [m for m in members if all(order[latest[film.digest]] is m.split for film in m.case.films)]


def check_every_class_is_there(cohort: Cohort) -> None:
    for split in (Split.TRAIN, Split.VALIDATION):
        present = {member.kind for member in cohort.part(split)}
        if missing := [kind for kind in cohort.classes if kind not in present]:
            raise CoxaError(
                f"The {split} patients have no case labelled '{missing[0]}' (corrections made beside a "
                "prediction count for training only); import more labelled cases."
                + (f" Left out: {tallied(cohort.left_out)}." if cohort.left_out else "")
            )
