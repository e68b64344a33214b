"""A generator's training reports, as a baseline and to find copies of."""

from collections.abc import Mapping, Sequence

import numpy as np
from sqlalchemy import select

from core.prediction.catalogue import Model
from core.prediction.stored_cases import fetch_cases
from core.reading.site import read_stored, site_reader
from core.report_training.corpus import encodings_of, written_in
from core.report_training.kept import Taught, kept_taught, wording
from core.workspace import Workspace
from core.writing.composing import Brief
from core.writing.generator import Generator
from core.writing.tokens import GRADE
from db import Case
from domain.progress import Progress
from models.runtime import Array

MIN_COPIED_WORDS = 8  # anyone may write a shorter report in the same words


class TrainingReports:
    def __init__(self, workspace: Workspace, taught: Taught, views: Mapping[Case, Sequence[Array]]) -> None:
        reader = site_reader(workspace.folder)
        readings = [read_stored(reader, case.original.body if case.original else "") for case in views]
        self._texts, self._wordings = [each.narrative for each in readings], taught.wordings
        self._languages = list(map(written_in, views, readings, strict=True))
        encodings = np.array([np.mean(each, axis=0) for each in views.values()])
        self._std = encodings.std(0) + 1e-3
        self._encodings = encodings / self._std

    def nearest(self, brief: Brief) -> str:
        distances = np.square(self._encodings - np.mean(brief.views, axis=0) / self._std).sum(1)
        distances[[language is not brief.language for language in self._languages]] = np.inf
        return self._texts[int(distances.argmin())]

    def hold(self, text: str, brief: Brief) -> bool:
        as_taught = text.replace(brief.predicted.grade or GRADE, GRADE)
        is_long = len(wording(text).split()) >= MIN_COPIED_WORDS
        return is_long and not self._wordings.isdisjoint(map(wording, (text, as_taught)))


def training_reports(
    workspace: Workspace, generator: Generator, model: Model, progress: Progress
) -> TrainingReports | None:
    """None if it was trained elsewhere."""
    if (taught := kept_taught(workspace, generator)) is None:
        return None
    with workspace.read() as session:
        ids = dict(session.execute(select(Case.code, Case.id)).all())
    cases = list(fetch_cases(workspace, [ids[code] for code in taught.cases if code in ids]))
    views = {case: each for case, each in encodings_of(workspace, model, cases, progress).items() if each}
    return TrainingReports(workspace, taught, views) if views else None
