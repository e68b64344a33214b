"""Writes a case's films as uncompressed DICOM files."""

import uuid
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydicom.dataset import Dataset, FileMetaDataset
from pydicom.uid import (
    UID,
    ComputedRadiographyImageStorage,
    DigitalXRayImageStorageForPresentation,
    ExplicitVRLittleEndian,
)

from core.demo.synthetic.case import SyntheticCase
from core.demo.synthetic.radiographs import Radiograph, take_radiographs
from core.demo.synthetic.scanners import Scanner
from domain.findings import Box, Side

_SOP_CLASSES = {"CR": ComputedRadiographyImageStorage, "DX": DigitalXRayImageStorageForPresentation}
# ViewPosition, ImageLaterality, BodyPartExamined, PatientOrientation.
_POSITIONS = {
    Side.BOTH: ("AP", "B", "PELVIS", ["L", "F"]),
    Side.LEFT: ("LL", "L", "HIP", ["A", "F"]),
    Side.RIGHT: ("RL", "R", "HIP", ["P", "F"]),
}


@dataclass(frozen=True)
class SyntheticFilm:
    path: Path
    box: Box | None  # round the fracture line, also where this view hides it


def write_films(case: SyntheticCase, folder: Path) -> list[SyntheticFilm]:
    """The AP pelvis, then the lateral hip. Many cases can share a folder."""
    folder.mkdir(parents=True, exist_ok=True)
    films = []
    for number, radiograph in enumerate(take_radiographs(case), start=1):
        dataset = Dataset()
        _describe_study(dataset, case)
        _describe_scanner(dataset, case.scanner)
        _describe_film(dataset, case, radiograph, number)
        _store_pixels(dataset, case.scanner, radiograph)
        path = folder / f"{case.accession_number}-{number}.dcm"
        dataset.save_as(path, enforce_file_format=True)
        films.append(SyntheticFilm(path, radiograph.box))
    return films


def _uid(case: SyntheticCase, role: str) -> UID:
    """From a UUID (PS3.5 B.2). The scanner counts, since the link can move a case to another one."""
    name = f"coxa/{case.accession_number}/{case.scanner.station}/{role}"
    return UID(f"2.25.{uuid.uuid5(uuid.NAMESPACE_OID, name).int}")


def _describe_study(dataset: Dataset, case: SyntheticCase) -> None:
    dataset.PatientName = "SYNTHETIC"
    dataset.PatientID = case.patient_id
    dataset.PatientBirthDate = ""
    dataset.PatientAge = f"{case.patient.age:03}Y"
    dataset.PatientSex = "F" if case.patient.is_female else "M"
    dataset.StudyInstanceUID = _uid(case, "study")
    dataset.StudyID = "1"
    dataset.StudyDescription = "Pelvis and hip"
    dataset.AccessionNumber = case.accession_number
    dataset.ReferringPhysicianName = ""
    dataset.StudyDate = f"{case.acquired_at:%Y%m%d}"
    dataset.StudyTime = f"{case.acquired_at:%H%M%S}"


def _describe_scanner(dataset: Dataset, scanner: Scanner) -> None:
    dataset.Modality = scanner.modality
    dataset.SOPClassUID = _SOP_CLASSES[scanner.modality]
    dataset.Manufacturer = scanner.name
    dataset.ManufacturerModelName = scanner.model
    dataset.StationName = scanner.station
    dataset.InstitutionalDepartmentName = scanner.department
    if scanner.modality == "DX":
        dataset.PresentationIntentType = "FOR PRESENTATION"
        dataset.DetectorType = "SCINTILLATOR"
        dataset.PixelIntensityRelationship = "LOG"
        dataset.PixelIntensityRelationshipSign = -1
        dataset.PresentationLUTShape = "IDENTITY"
        dataset.AcquisitionContextSequence = []
        dataset.AnatomicRegionSequence = []


def _describe_film(dataset: Dataset, case: SyntheticCase, radiograph: Radiograph, number: int) -> None:
    dataset.ImageType = ["DERIVED", "SECONDARY", "SYNTHETIC"]
    dataset.SeriesInstanceUID = _uid(case, f"series/{number}")
    dataset.SOPInstanceUID = _uid(case, f"film/{number}")
    dataset.SeriesNumber = number
    dataset.InstanceNumber = 1
    view_position, laterality, body_part, orientation = _POSITIONS[radiograph.side]
    dataset.ViewPosition = view_position
    dataset.ImageLaterality = laterality
    dataset.BodyPartExamined = body_part
    dataset.PatientOrientation = orientation
    dataset.KVP = radiograph.kvp
    dataset.Exposure = radiograph.milliampere_seconds
    dataset.ImagerPixelSpacing = [f"{radiograph.detector_spacing:.4f}"] * 2
    dataset.BurnedInAnnotation = "NO"
    dataset.LossyImageCompression = "00"


def _store_pixels(dataset: Dataset, scanner: Scanner, radiograph: Radiograph) -> None:
    levels = 2**scanner.bits
    values = 1 - radiograph.brightness if scanner.is_monochrome1 else radiograph.brightness
    dataset.file_meta = FileMetaDataset()
    dataset.file_meta.TransferSyntaxUID = ExplicitVRLittleEndian
    dataset.set_pixel_data(
        np.rint(values * (levels - 1)).astype(np.uint16),
        "MONOCHROME1" if scanner.is_monochrome1 else "MONOCHROME2",
        scanner.bits,
        generate_instance_uid=False,
    )
    dataset.RescaleIntercept = 0
    dataset.RescaleSlope = 1
    dataset.RescaleType = "US"
    dataset.WindowCenter = levels // 2
    dataset.WindowWidth = levels
