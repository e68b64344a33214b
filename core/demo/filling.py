"""Filling a workspace with synthetic cases. They come in through the same import as real ones."""

import tempfile
from dataclasses import dataclass
from functools import partial
from itertools import batched
from pathlib import Path

from sqlalchemy import select

from core.demo.synthetic import SyntheticCase, SyntheticFilm, draw_case, write_films
from core.imaging.reading import read_radiograph
from core.intake import run_import
from core.intake.entries import Entry
from core.intake.register import Key
from core.parallel import map_ahead
from core.screening.gate import exempt
from core.workspace import Workspace
from db import Case, Identifier
from domain.findings import Language
from domain.progress import Progress, silent, tracked
from domain.records import IdentifierKind

CASES_A_BATCH = 20


@dataclass(frozen=True)
class Population:
    seed: int
    cases: int
    language: Language = Language.ENGLISH
    scanner_link: float = 0.0
    bilingual: bool = False  # the languages take turns

    def language_of(self, index: int) -> Language:
        return list(Language)[index % len(Language)] if self.bilingual else self.language

    def draw(self) -> list[SyntheticCase]:
        return [
            draw_case(self.seed, index, language=self.language_of(index), scanner_link=self.scanner_link)
            for index in range(self.cases)
        ]


def add_synthetic_cases(workspace: Workspace, population: Population, progress: Progress = silent) -> None:
    """Adds those that are not there yet."""
    with workspace.read() as session:
        # The label comes last, so a case that has one is complete.
        complete = set(
            session.scalars(select(Identifier.digest).join(Case).where(Case.synthetic, Case.labels.any()))
        )
    missing = [
        case
        for case in population.draw()
        if Key.of(workspace.pseudonyms, IdentifierKind.ACCESSION, case.accession_number).digest
        not in complete
    ]
    with tempfile.TemporaryDirectory(prefix="coxa-demo-") as scratch:
        drawn = zip(missing, map_ahead(partial(write_films, folder=Path(scratch)), missing), strict=True)
        for batch in batched(
            tracked(drawn, len(missing), "Drawing synthetic cases", progress), CASES_A_BATCH
        ):
            paths = [film.path for _, films in batch for film in films]
            exempt(workspace, [read_radiograph(path).film.digest for path in paths])
            run_import(
                workspace,
                paths,
                entries=[_entry(case, films, population.language_of(case.index)) for case, films in batch],
            )
            for path in paths:
                path.unlink()


def _entry(case: SyntheticCase, films: list[SyntheticFilm], language: Language) -> Entry:
    return Entry(
        source=case.accession_number,
        keys={IdentifierKind.ACCESSION: case.accession_number},
        report=case.report,
        language=language,
        findings=case.findings,
        grade=case.pattern.value if case.pattern else None,
        covariates=dict(case.covariates),
        boxes=tuple((film.box,) if film.box else () for film in films),
    )
