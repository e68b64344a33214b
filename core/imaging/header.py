"""The few header fields that Coxa takes from a DICOM file. Everything else is left behind."""

import re
from dataclasses import dataclass, field
from datetime import date

from pydicom import Dataset

from core.imaging.elements import day, number, text, texts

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


@dataclass(frozen=True)
class Identity:
    """What could identify someone. It is held in memory only, to be turned into keyed hashes."""

    study_uid: str = ""
    accession_number: str = ""
    patient_id: str = ""
    patient_name: str = ""
    examined_on: date | None = None
    named: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Header:
    fields: dict[str, str | float] = field(default_factory=dict)
    identity: Identity = field(default_factory=Identity)
    synthetic: bool = False


def read_header(dataset: Dataset) -> Header:
    identity = Identity(
        study_uid=text(dataset, "StudyInstanceUID"),
        accession_number=text(dataset, "AccessionNumber"),
        patient_id=text(dataset, "PatientID"),
        patient_name=text(dataset, "PatientName"),
        examined_on=day(dataset, "StudyDate"),
        named={name: value for keyword, name in NAMING_FIELDS.items() if (value := text(dataset, keyword))},
    )
    # Staff do type a patient's name into the wrong box.
    private_words = _words(f"{identity.patient_name} {identity.patient_id}")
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


def _age(dataset: Dataset, examined_on: date | None) -> int | None:
    if stated := re.fullmatch(r"(\d{1,3})([DWMY]?)", text(dataset, "PatientAge")):
        return int(stated[1]) // AGE_UNITS_A_YEAR[stated[2] or "Y"]
    born = day(dataset, "PatientBirthDate")
    if born is None or examined_on is None or born > examined_on:
        return None
    return examined_on.year - born.year - ((examined_on.month, examined_on.day) < (born.month, born.day))


def _words(value: str) -> set[str]:
    return set(re.findall(r"\w{4,}", value.casefold()))
