"""Radiology reports that are stored as DICOM SR (PS3.3 C.17), as plain text."""

from collections.abc import Iterator
from dataclasses import dataclass

from pydicom import Dataset, uid

from core.imaging.elements import text, texts
from core.imaging.header import Header, read_header
from core.imaging.kinds import NO_IMAGE, OtherObjectError
from domain.characters import repaired

REPORT_CLASSES = {
    uid.BasicTextSRStorage,
    uid.EnhancedSRStorage,
    uid.ComprehensiveSRStorage,
    uid.Comprehensive3DSRStorage,
}
# PS3.16: the titles of dose, CAD and measurement documents, and the observer type "device".
MACHINE_TITLES = {"113701", "113500", "111036", "112000", "112220", "126000"}
OBSERVER_TYPE, DEVICE = "121005", "121007"
# The other relationships say who observed, on which device and in what language.
CONTENT_RELATIONS = {"CONTAINS", "HAS PROPERTIES", "INFERRED FROM", "HAS CONCEPT MOD"}
LANGUAGE = "121049"


@dataclass(frozen=True)
class StructuredReport:
    text: str
    header: Header
    study_uid: str  # of the films that it is about
    instance_uid: str
    written_at: str  # sorts by time
    is_final: bool
    replaces: frozenset[str]  # instance UIDs
    radiologist: str


def read_structured_report(dataset: Dataset) -> StructuredReport:
    by_device = any(
        _code(item) == OBSERVER_TYPE and _code(item, "ConceptCodeSequence") == DEVICE
        for item in _items(dataset, "ContentSequence")
    )
    body = "\n".join(_lines(dataset, heading=""))
    if by_device or _code(dataset) in MACHINE_TITLES or not body:
        raise OtherObjectError(NO_IMAGE, "SR without a radiologist's report")
    header = read_header(dataset)
    evidence = _items(dataset, "CurrentRequestedProcedureEvidenceSequence")
    studies = {text(item, "StudyInstanceUID") for item in evidence} - {""}
    signer = next(iter(_items(dataset, "VerifyingObserverSequence")), Dataset())
    return StructuredReport(
        text=repaired(body),
        header=header,
        study_uid=studies.pop() if len(studies) == 1 else header.identity.study_uid,
        instance_uid=text(dataset, "SOPInstanceUID"),
        written_at=text(dataset, "ContentDate") + text(dataset, "ContentTime"),
        is_final=text(dataset, "VerificationFlag") == "VERIFIED"
        or text(dataset, "PreliminaryFlag") == "FINAL",
        replaces=frozenset(
            text(instance, "ReferencedSOPInstanceUID")
            for study in _items(dataset, "PredecessorDocumentsSequence")
            for series in _items(study, "ReferencedSeriesSequence")
            for instance in _items(series, "ReferencedSOPSequence")
        )
        - {""},
        radiologist=text(signer, "VerifyingObserverName"),
    )


def _lines(parent: Dataset, heading: str) -> Iterator[str]:
    """A section's title is a line of its own. Outside a section, each item is titled by its own name."""
    for item in _items(parent, "ContentSequence"):
        relation = text(item, "RelationshipType") or "CONTAINS"
        is_about_document = relation == "HAS CONCEPT MOD" and text(parent, "ValueType") == "CONTAINER"
        if relation not in CONTENT_RELATIONS or is_about_document or _code(item) == LANGUAGE:
            continue
        name, kind = _meaning(item, "ConceptNameCodeSequence"), text(item, "ValueType")
        below = list(_lines(item, name or heading))
        if kind == "CONTAINER" and name and below:
            yield f"{name}:"
        elif value := _value(item, kind):
            yield f"{name}: {value}" if name and not (kind == "TEXT" and heading) else value
        yield from below


def _value(item: Dataset, kind: str) -> str:
    """People's names, dates and references are left behind."""
    if kind == "TEXT":
        return "\n".join("\\".join(texts(item, "TextValue")).splitlines()).strip()
    if kind == "CODE":
        return _meaning(item, "ConceptCodeSequence")
    if kind == "NUM" and (measured := _items(item, "MeasuredValueSequence")):
        unit = _code(measured[0], "MeasurementUnitsCodeSequence")
        return f"{text(measured[0], 'NumericValue')} {'' if unit == '1' else unit}".strip()
    return ""


def _items(dataset: Dataset, keyword: str) -> list[Dataset]:
    return list(dataset.get(keyword) or ())


def _code(item: Dataset, keyword: str = "ConceptNameCodeSequence") -> str:
    return next((text(code, "CodeValue") for code in _items(item, keyword)), "")


def _meaning(item: Dataset, keyword: str) -> str:
    return next((text(code, "CodeMeaning") for code in _items(item, keyword)), "")
