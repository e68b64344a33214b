"""Predicting on files that were never imported. Nothing is stored."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from core.imaging import Header, peek_header, read_radiograph
from core.parallel import map_ahead
from core.prediction.assessment import Assessment, assess, model_picture, refused
from core.prediction.catalogue import Model
from core.prediction.choice import ModelChoice
from domain.errors import CoxaError
from domain.progress import Progress, silent, tracked
from models.features import Picture


@dataclass(frozen=True)
class LooseCase:
    files: list[Path]
    assessment: Assessment
    unreadable: bool = False


@dataclass(frozen=True)
class _Prepared:
    model: Model
    synthetic: bool
    pictures: dict[Path, Picture | None] = field(default_factory=dict)
    faults: dict[Path, str] = field(default_factory=dict)


def predict_files(
    paths: Sequence[Path], choice: ModelChoice, progress: Progress = silent
) -> Iterator[LooseCase]:
    """DICOM files of one study are one case; any other file is its own."""
    cases: dict[object, dict[Path, Header]] = {}
    for path, header in zip(paths, map_ahead(peek_header, paths), strict=True):
        identity = header.identity
        study = (identity.study_uid, identity.patient_id) if identity.study_uid else path
        cases.setdefault(study, {})[path] = header

    def prepare(headers: dict[Path, Header]) -> _Prepared:
        synthetic = all(header.synthetic for header in headers.values())
        prepared = _Prepared(choice.for_case(synthetic=synthetic), synthetic)
        for path in headers:
            try:
                film = read_radiograph(path).film
                prepared.pictures[path] = model_picture(film, prepared.model.card.backbone.input_side)
            except CoxaError as error:
                prepared.faults[path] = str(error)
        return prepared

    for case in tracked(map_ahead(prepare, cases.values()), len(cases), "Predicting", progress):
        if case.pictures:
            assessment = assess(case.model, list(case.pictures.values()), synthetic=case.synthetic)
            yield LooseCase(list(case.pictures), assessment)
        for path, cause in case.faults.items():
            yield LooseCase([path], refused(case.model, cause), unreadable=True)
