"""The few header fields that Coxa takes from a DICOM file. Everything else is left behind."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from itertools import islice

from pydicom import Dataset
from pydicom.datadict import dictionary_VR, keyword_dict

from core.imaging.elements import day, number, text, texts
from domain.ages import age_on

# The allow-list, with the name that each field gets. It covers Badgeley's header covariates.
TEXT_FIELDS = {
    "Modality": "modality",
    "BodyPartExamined": "body_part",
    "ViewPosition": "view",
    "Laterality": "laterality",
    "ImageLaterality": "laterality",  # the film's own wins over the series'
    "PatientSex": "sex",
    "Manufacturer": "manufacturer",
    "ManufacturerModelName": "scanner",
    "InstitutionalDepartmentName": "department",
    "RequestedProcedurePriority": "priority",
}
NUMBER_FIELDS = {
    "PatientWeight": "weight_kg",
    "PatientSize": "height_m",
    "KVP": "kvp",
    "Exposure": "exposure_mas",
    "ExposureTime": "exposure_ms",
    "XRayTubeCurrent": "tube_current_ma",
    "ExposureIndex": "exposure_index",
    "ImageAndFluoroscopyAreaDoseProduct": "dose_area_product",
}
# Useful as categories, but they name a person or a place, so only their pseudonyms are stored.
NAMING_FIELDS = {
    "OperatorsName": "technician",
    "NameOfPhysiciansReadingStudy": "radiologist",
    "StationName": "station",
    "DeviceSerialNumber": "device",
    "InstitutionName": "institution",
}
AGE_UNITS_A_YEAR = {"D": 365, "W": 52, "M": 12, "Y": 1}
ID_FIELDS = ("PatientID", "OtherPatientIDs", "AccessionNumber", "AdmissionID", "MedicalRecordLocator")
PATIENT_FIELDS = (
    "PatientName",
    "OtherPatientNames",
    "PatientBirthName",
    "PatientMotherBirthName",
    *ID_FIELDS,
)
NAMING_TAGS = {
    tag: keyword
    for keyword, tag in keyword_dict.items()
    if keyword in ID_FIELDS or dictionary_VR(tag) == "PN"
}
SEQUENCE_TAGS = {tag for tag in keyword_dict.values() if dictionary_VR(tag) == "SQ"}
MAX_DEPTH, MAX_MENTIONS = 16, 100


@dataclass(frozen=True)
class Identity:
    """What could identify someone. It is held in memory only, to be turned into keyed hashes."""

    study_uid: str = ""
    accession_number: str = ""
    patient_id: str = ""
    patient_name: str = ""
    examined_on: date | None = None
    named: dict[str, str] = field(default_factory=dict)
    mentions: tuple[str, ...] = ()  # all other people's names and ids of the patient, at any depth


@dataclass(frozen=True)
class Header:
    fields: dict[str, str | float] = field(default_factory=dict)
    identity: Identity = field(default_factory=Identity)
    synthetic: bool = False


def read_header(dataset: Dataset) -> Header:
    mentions = list(islice(_mentions(dataset), MAX_MENTIONS))
    own = {text(dataset, keyword) for keyword in ("PatientID", "PatientName", "AccessionNumber")}
    identity = Identity(
        study_uid=text(dataset, "StudyInstanceUID"),
        accession_number=text(dataset, "AccessionNumber"),
        patient_id=text(dataset, "PatientID"),
        patient_name=text(dataset, "PatientName"),
        examined_on=day(dataset, "StudyDate"),
        named={name: value for keyword, name in NAMING_FIELDS.items() if (value := text(dataset, keyword))},
        mentions=tuple(dict.fromkeys(value for _, value in mentions if value not in own)),
    )
    # Staff do type a patient's name into the wrong box.
    private_words = _words(" ".join(value for keyword, value in mentions if keyword in PATIENT_FIELDS))
    fields: dict[str, str | float] = {
        name: value
        for keyword, name in TEXT_FIELDS.items()
        if (value := text(dataset, keyword)) and not _words(value) & private_words
    }
    quantities = {name: number(dataset, keyword) for keyword, name in NUMBER_FIELDS.items()}
    quantities["age"] = _age(dataset, identity.examined_on)
    if hour := re.match(r"[01]\d|2[0-3]", text(dataset, "StudyTime")):
        quantities["hour"] = int(hour[0])
    fields |= {name: value for name, value in quantities.items() if value is not None}
    return Header(fields, identity, synthetic="SYNTHETIC" in texts(dataset, "ImageType"))


def _mentions(dataset: Dataset, depth: int = 0) -> Iterator[tuple[str, str]]:
    """Only the elements concerned are parsed, which is far quicker than walking them all."""
    for tag in sorted(dataset.keys() & NAMING_TAGS.keys()):
        yield from ((NAMING_TAGS[tag], value) for value in texts(dataset, NAMING_TAGS[tag]) if value)
    for tag in sorted(dataset.keys() & SEQUENCE_TAGS) if depth < MAX_DEPTH else ():
        with suppress(Exception):  # a damaged sequence is no reason to refuse a film
            for item in dataset[tag].value:
                yield from _mentions(item, depth + 1)


def _age(dataset: Dataset, examined_on: date | None) -> int | None:
    """A baby's age is in days, weeks or months; 000Y is what an anonymiser leaves."""
    if stated := re.fullmatch(r"(?!0+Y?$)(\d{1,3})([DWMY]?)", text(dataset, "PatientAge")):
        return int(stated[1]) // AGE_UNITS_A_YEAR[stated[2] or "Y"]
    return age_on(examined_on, day(dataset, "PatientBirthDate"))


def _words(value: str) -> set[str]:
    return set(re.findall(r"[^\W_]{3,}", value.casefold()))
