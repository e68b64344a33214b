"""Predicting on files that were never imported. Nothing is stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from core.imaging.header import Header
from core.imaging.reading import peek_header, read_radiograph
from core.parallel import map_ahead
from core.prediction.assessment import Assessment, assess_each, refused
from core.prediction.choice import ModelChoice
from core.prediction.details import header_side
from core.prediction.pictures import Examination, model_picture
from core.prediction.reporting import Report, structured_report, with_reports
from domain.errors import CoxaError
from domain.findings import Language
from domain.progress import Progress, silent, tracked


@dataclass(frozen=True)
class LooseCase:
    files: list[Path]
    assessment: Assessment
    report: Report
    unreadable: bool = False


@dataclass(frozen=True)
class _Files:
    read: list[Path] = field(default_factory=list)
    faults: dict[Path, str] = field(default_factory=dict)


def predict_files(
    paths: Sequence[Path], choice: ModelChoice, language: Language, progress: Progress = silent
) -> Iterator[LooseCase]:
    """DICOM files of one study are one case; any other file is its own."""
    cases: dict[object, dict[Path, Header]] = {}
    for path, header in zip(paths, map_ahead(peek_header, paths), strict=True):
        identity = header.identity
        study = (identity.study_uid, identity.patient_id) if identity.study_uid else path
        cases.setdefault(study, {})[path] = header

    def prepare(headers: dict[Path, Header]) -> tuple[_Files, Examination]:
        synthetic = _is_synthetic(headers)
        model, files, pictures, sides = choice.for_case(synthetic=synthetic), _Files(), [], []
        for path in headers:
            try:
                for film in read_radiograph(path).films:
                    pictures.append(model_picture(film, model.card.backbone.input_side))
                    sides.append(header_side(headers[path].fields))
                files.read.append(path)
            except CoxaError as error:
                files.faults[path] = str(error)
        return files, Examination(model, [*pictures, *[None] * len(files.faults)], sides, synthetic)

    models = [choice.for_case(synthetic=each) for each in set(map(_is_synthetic, cases.values()))]
    assessed = assess_each(map_ahead(prepare, cases.values()), models)
    counted = tracked(assessed, len(cases), "Predicting", progress)
    for files, assessment, report in with_reports(counted, choice.generators_for(models), lambda _: language):
        if files.read:
            yield LooseCase(files.read, assessment, report)
        for path, cause in files.faults.items():
            refusal = refused(assessment.model, cause)
            yield LooseCase([path], refusal, structured_report(refusal, language), unreadable=True)


def _is_synthetic(headers: dict[Path, Header]) -> bool:
    return all(header.synthetic for header in headers.values())
