"""Everything that is true of a synthetic case, short of its pixels."""

from dataclasses import dataclass
from datetime import datetime
from enum import Enum, IntEnum, StrEnum

import numpy as np

from core.demo.synthetic.scanners import Scanner
from domain.findings import Findings, Side


class Stream(IntEnum):
    """Separate random streams, so that drawing more in one step never changes another."""

    CASE = 0
    REPORT = 1
    BODY = 2
    FRACTURE = 3
    AP = 4
    LATERAL = 5


def random_stream(seed: int, index: int, stream: Stream) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(index, int(stream))))


class Pattern(Enum):
    """How the femur broke: the films draw it and the report grades it."""

    GARDEN_1 = "Garden I"  # impacted in valgus
    GARDEN_2 = "Garden II"  # complete, undisplaced
    GARDEN_3 = "Garden III"  # partly displaced
    GARDEN_4 = "Garden IV"  # fully displaced
    AO_A1 = "AO 31-A1"  # two-part trochanteric
    AO_A2 = "AO 31-A2"  # trochanteric, with the lesser trochanter broken off


class Incidental(StrEnum):
    OSTEOPENIA = "osteopenia"
    PHLEBOLITHS = "phleboliths"
    CALCIFIED_ARTERIES = "calcified_arteries"


@dataclass(frozen=True)
class Patient:
    age: int
    is_female: bool
    bmi: float
    bone_density: float  # 1 is a healthy adult
    incidentals: tuple[Incidental, ...]


@dataclass(frozen=True)
class SyntheticCase:
    seed: int
    index: int
    accession_number: str
    patient_id: str
    patient: Patient
    findings: Findings  # arthrosis, where planted, is in both hips
    pattern: Pattern | None
    imaged_side: Side  # the hip on the lateral film, with or without a fracture
    scanner: Scanner
    acquired_at: datetime
    covariates: dict[str, str | float]
    report: str
