"""Telling radiographs from the other things that an archive holds."""

from pydicom import Dataset, uid

from core.imaging.elements import text
from domain.errors import CoxaError

RADIOGRAPH_MODALITIES = {"CR", "DX", "DR", "RG", "OT", "SC", ""}
NO_IMAGE = "it is DICOM, but holds no image"


class NotAnImageError(CoxaError):
    """The file does not start as any format that is read."""


class OtherObjectError(CoxaError):
    """A sound DICOM object that is neither a radiograph nor a report."""

    def __init__(self, cause: str, kind: str, imaged_study: str = "") -> None:
        super().__init__(cause)
        self.kind = kind  # as it is counted
        self.imaged_study = imaged_study  # the UID of a study that was made on another modality


def object_class(dataset: Dataset) -> uid.UID:
    """A DICOMDIR states it in its file meta only."""
    meta = getattr(dataset, "file_meta", Dataset())
    return uid.UID(text(dataset, "SOPClassUID") or text(meta, "MediaStorageSOPClassUID"))


def check_is_radiograph(dataset: Dataset) -> None:
    """By the header alone, so that a PACS need not send what would be skipped."""
    stated, modality = object_class(dataset), text(dataset, "Modality").upper()
    if stated.type == "SOP Class" and "Image" not in stated.name:
        raise OtherObjectError(NO_IMAGE, stated.name.removesuffix(" Storage"))
    if modality not in RADIOGRAPH_MODALITIES:
        named = modality[:8]
        raise OtherObjectError(
            f"its modality is {named}, which is not a radiograph", named, text(dataset, "StudyInstanceUID")
        )
    if text(dataset, "ConversionType") == "SD":  # a request form, with the patient's name all over it
        raise OtherObjectError("it is a scanned document", "scanned document")
