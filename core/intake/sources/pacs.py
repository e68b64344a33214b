"""Choosing studies in a PACS, and within them the objects that are worth fetching."""

from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path

from pydicom import Dataset

from core.imaging.elements import day, number, text, texts
from core.imaging.kinds import OtherObjectError, check_is_radiograph, object_class
from core.imaging.limits import check_size
from core.imaging.structured_reports import REPORT_CLASSES
from core.intake.outcome import ImportOutcome, Problem
from core.intake.sources.dicomweb import Pacs
from core.intake.sources.source import Expected, Source
from core.parallel import map_ahead
from domain.errors import CoxaError
from domain.intake import PacsQuery
from domain.progress import Progress, tracked

USUAL_MODALITIES = {"CR", "DX"}
MAX_SINGLE_DAYS = 40 * 366
STUDY_FIELDS = ["StudyDate", "StudyDescription", "AccessionNumber", "ModalitiesInStudy"]
SIZE_FIELDS = ["Rows", "Columns", "NumberOfFrames"]
INSTANCE_FIELDS = ["SeriesInstanceUID", "SOPClassUID", "Modality", *SIZE_FIELDS]
NAME = "PACS"


def find_studies(pacs: Pacs, query: PacsQuery, problems: list[Problem], progress: Progress) -> list[str]:
    """Their UIDs. An accession number that finds none is added to `problems`."""
    if query == PacsQuery():
        raise CoxaError("Say which studies to fetch: by date, modality, description or accession number.")
    if query.first_day and query.last_day and query.first_day > query.last_day:
        raise CoxaError("The first day is after the last.")
    numbers = dict.fromkeys(query.accession_numbers)
    searches = [{"AccessionNumber": number} for number in numbers] or _by_day(query)

    def search(filters: dict[str, str]) -> list[str]:
        found = pacs.studies(filters, STUDY_FIELDS)
        return [text(study, "StudyInstanceUID") for study in found if _fits(study, query, filters)]

    studies: list[str] = []
    answers = tracked(map_ahead(search, searches), len(searches), "Searching the PACS", progress)
    for filters, found in zip(searches, answers, strict=True):
        studies += found
        if not found and "AccessionNumber" in filters:
            problems.append(
                Problem(filters["AccessionNumber"], "the PACS has no such study within the query")
            )
    return list(dict.fromkeys(filter(None, studies)))


def find_in_pacs(query: PacsQuery, outcome: ImportOutcome, progress: Progress) -> Iterator[Source]:
    """What need not be fetched is counted in the outcome."""
    pacs = Pacs()
    studies = find_studies(pacs, query, outcome.problems, progress)
    listings = map_ahead(lambda study: list(pacs.instances(study, INSTANCE_FIELDS)), studies)
    for study, instances in zip(
        studies, tracked(listings, len(studies), "Listing studies", progress), strict=True
    ):
        for instance in instances:
            instance.StudyInstanceUID, uid = study, text(instance, "SOPInstanceUID")
            path = Path(NAME, study, text(instance, "SeriesInstanceUID"), uid)
            try:
                _check_is_wanted(instance)
                yield Source(path, pacs, Expected.IMAGE, uid)
            except OtherObjectError as other:
                outcome.skip(other.kind, other.imaged_study)
            except CoxaError as error:
                outcome.problems.append(Problem(str(path), str(error)))


def _by_day(query: PacsQuery) -> list[dict[str, str]]:
    """A day at a time where possible, as a PACS may cap what one search finds."""
    first, last = query.first_day, query.last_day
    if first and last and (days := (last - first).days + 1) <= MAX_SINGLE_DAYS:
        return [{"StudyDate": f"{first + timedelta(passed):%Y%m%d}"} for passed in range(days)]
    span = "-".join(f"{end:%Y%m%d}" if end else "" for end in (first, last))
    return [{"StudyDate": span} if first or last else {}]


def _fits(study: Dataset, query: PacsQuery, filters: dict[str, str]) -> bool:
    """A PACS may ignore a filter, and takes * and ? in a number as wildcards.

    Two filters are never sent. A PACS matches a description by its case, and Orthanc 1.10 drops studies
    from the pages of a search by modality.
    """
    examined_on, modalities = day(study, "StudyDate"), set(texts(study, "ModalitiesInStudy")) - {""}
    wanted = {modality.upper() for modality in query.modalities} or USUAL_MODALITIES
    accession_number = text(study, "AccessionNumber").casefold()
    any_modality = query.accession_numbers and not query.modalities
    return (
        accession_number == filters.get("AccessionNumber", accession_number).casefold()
        and bool(any_modality or not modalities or wanted & modalities)
        and (not query.first_day or (examined_on is not None and examined_on >= query.first_day))
        and (not query.last_day or (examined_on is not None and examined_on <= query.last_day))
        and query.description.casefold() in text(study, "StudyDescription").casefold()
    )


def _check_is_wanted(instance: Dataset) -> None:
    if object_class(instance) not in REPORT_CLASSES:
        check_is_radiograph(instance)
        check_size(*(int(number(instance, name) or 1) for name in SIZE_FIELDS))
