"""Draws who the patient is, what is wrong and where the films are taken."""

from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np

from core.demo.synthetic.case import Incidental, Patient, Pattern, Stream, SyntheticCase, random_stream
from core.demo.synthetic.report import RADIOLOGISTS, dictate_report
from core.demo.synthetic.scanners import SCANNERS, Scanner
from domain.findings import Findings, FractureType, Language, Side

# Share of all cases, type, pattern, displaced.
_OUTCOMES = (
    (0.45, FractureType.NONE, None, None),
    (0.07, FractureType.NECK, Pattern.GARDEN_1, False),
    (0.08, FractureType.NECK, Pattern.GARDEN_2, False),
    (0.075, FractureType.NECK, Pattern.GARDEN_3, True),
    (0.075, FractureType.NECK, Pattern.GARDEN_4, True),
    (0.12, FractureType.TROCHANTERIC, Pattern.AO_A1, False),
    (0.06, FractureType.TROCHANTERIC, Pattern.AO_A1, True),
    (0.07, FractureType.TROCHANTERIC, Pattern.AO_A2, True),
)
# Even a full link leaves a few cases on the other scanners, or matching would have no controls to find.
_STRONGEST_LINK = 0.94
_FIRST_DAY = datetime(2021, 1, 1)
_MINUTES_IN_ARCHIVE = 3 * 365 * 24 * 60
# Both numbers must fit the 16 characters of a DICOM accession number, in hexadecimal.
_SEED_LIMIT = 16**8
_INDEX_LIMIT = 16**6


def draw_case(
    seed: int, index: int, *, language: Language = Language.ENGLISH, scanner_link: float = 0.0
) -> SyntheticCase:
    """At a `scanner_link` of 0 the scanner is independent of fracture; at 1 it all but gives it away."""
    if not (0 <= seed < _SEED_LIMIT and 0 <= index < _INDEX_LIMIT):
        raise ValueError(f"seed must be from 0 to {_SEED_LIMIT - 1} and index from 0 to {_INDEX_LIMIT - 1}")
    if not 0 <= scanner_link <= 1:
        raise ValueError("scanner_link must be from 0 to 1")

    rng = random_stream(seed, index, Stream.CASE)
    _, fracture, pattern, displaced = _OUTCOMES[rng.choice(len(_OUTCOMES), p=[row[0] for row in _OUTCOMES])]
    patient = _draw_patient(rng, fracture.is_fracture)
    imaged_side = Side.LEFT if rng.random() < 0.5 else Side.RIGHT
    arthrosis = rng.random() < 0.28 + 0.006 * (patient.age - 78)
    case = SyntheticCase(
        seed=seed,
        index=index,
        accession_number=f"S{seed:X}-{index:06X}",
        patient_id=f"SYN{seed:X}-{index:06X}",
        patient=patient,
        findings=Findings(
            fracture, imaged_side if fracture.is_fracture else Side.UNKNOWN, displaced, arthrosis
        ),
        pattern=pattern,
        imaged_side=imaged_side,
        scanner=_draw_scanner(rng, fracture.is_fracture, scanner_link),
        acquired_at=_FIRST_DAY + timedelta(minutes=int(rng.integers(_MINUTES_IN_ARCHIVE))),
        covariates=_draw_covariates(rng, patient, fracture.is_fracture),
        report="",
    )
    return replace(case, report=dictate_report(case, language))


def _draw_patient(rng: np.random.Generator, has_fracture: bool) -> Patient:
    age = int(np.clip(rng.normal(80 if has_fracture else 74, 10), 40, 99))
    bone_density = float(np.clip(rng.normal(0.92 - 0.003 * (age - 78), 0.11), 0.68, 1.2))
    present = {
        Incidental.OSTEOPENIA: bone_density < 0.82,
        Incidental.PHLEBOLITHS: rng.random() < 0.3,
        Incidental.CALCIFIED_ARTERIES: rng.random() < 0.2,
    }
    return Patient(
        age=age,
        is_female=rng.random() < (0.7 if has_fracture else 0.58),
        bmi=round(float(np.clip(rng.normal(25.5, 4.2), 16, 40)), 1),
        bone_density=bone_density,
        incidentals=tuple(incidental for incidental in Incidental if present[incidental]),
    )


def _draw_scanner(rng: np.random.Generator, has_fracture: bool, link: float) -> Scanner:
    # Always three draws, so that the link changes the scanner and nothing else about the case.
    follows_fracture, by_chance, room = rng.random(3)
    in_emergency = has_fracture if follows_fracture < link * _STRONGEST_LINK else by_chance < 0.5
    rooms = [scanner for scanner in SCANNERS if (scanner.department == "Emergency") == in_emergency]
    return rooms[int(room * len(rooms))]


def _draw_covariates(
    rng: np.random.Generator, patient: Patient, has_fracture: bool
) -> dict[str, str | float]:
    fell = rng.random() < (0.88 if has_fracture else 0.62)
    is_urgent = rng.random() < (0.7 if fell else 0.35)
    return {
        "bmi": patient.bmi,
        "priority": "urgent" if is_urgent else "routine",
        "fall": "yes" if fell else "no",
        "pain": "yes" if rng.random() < (0.85 if has_fracture else 0.75) else "no",
        "radiologist": RADIOLOGISTS[rng.integers(len(RADIOLOGISTS))],
        "waiting_minutes": float(round(rng.lognormal(3.2 if is_urgent else 4.1, 0.5))),
    }
