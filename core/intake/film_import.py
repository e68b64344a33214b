"""The films' part of an import: threads decode ahead, and one files what they bring in small batches."""

from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import closing
from functools import cache, partial
from itertools import batched

from core.film_store import discard_half_written, discard_unless_used, is_whole
from core.imaging.structured_reports import StructuredReport
from core.intake.arrivals import Arrival, Received, Skipped, receive
from core.intake.batches import registering
from core.intake.films import file_arrival
from core.intake.layouts import Annotation
from core.intake.outcome import ImportOutcome, Problem
from core.intake.register import Key, Register
from core.intake.sources import Source
from core.parallel import WORKERS, map_ahead
from core.workspace import Workspace
from domain.errors import CoxaError
from domain.progress import Progress, tracked

FILMS_A_BATCH = 32
READERS = WORKERS + 2  # some are always waiting for the disk
MAX_CASES_AN_ACCESSION = 20  # past this it is a placeholder, such as an anonymiser's "0"


class FilmImport:
    def __init__(
        self,
        workspace: Workspace,
        annotations: Mapping[Source, Annotation],
        listed: Set[str],
        outcome: ImportOutcome,
    ) -> None:
        """`listed` has the bare names of the files that a table speaks of."""
        self._workspace, self._outcome = workspace, outcome
        self._annotations, self._listed = annotations, listed
        self.filed: dict[Source, str] = {}  # each with its case's code
        self.reports: list[tuple[str, StructuredReport]] = []
        self._unfiled: set[str] = set()  # digests of pixels that are stored and have no row yet
        self._placeholders: set[Key] = set()
        self._is_whole = cache(partial(is_whole, workspace))  # each file asks about all films of its case

    def run(self, sources: Sequence[Source], progress: Progress) -> None:
        _reuse_large_blocks()
        try:
            with closing(map_ahead(self._receive, sources, workers=READERS)) as received:
                counted = tracked(
                    zip(sources, received, strict=True), len(sources), "Importing films", progress
                )
                for batch in batched(counted, FILMS_A_BATCH):
                    self._file(list(self._sort_out(batch)))
        finally:
            for digest in self._unfiled:
                discard_unless_used(self._workspace, digest)
        if sources:
            discard_half_written(self._workspace)

    def _receive(self, source: Source) -> Received:
        has_boxes = source in self._annotations and bool(self._annotations[source].boxes)
        received = receive(self._workspace, source, self._is_whole, even_if_known=has_boxes)
        if isinstance(received, Arrival):
            self._unfiled.update([film.digest for film in received.films])
        return received

    def _sort_out(self, batch: Sequence[tuple[Source, Received]]) -> Iterator[Arrival]:
        for source, received in batch:
            match received:
                case Arrival():
                    yield received
                case StructuredReport():
                    self.reports.append((str(source.path), received))
                case Skipped():
                    self._outcome.skip(received.kind, received.imaged_study)
                case Problem():
                    self._outcome.problems.append(received)

    def _file(self, arrivals: list[Arrival]) -> None:
        # Fetching all of a placeholder's cases for every batch would slow down as they grow.
        keys = [
            key for each in arrivals for key in each.keys if not (each.study and key in self._placeholders)
        ]
        patient_ids = [arrival.header.identity.patient_id for arrival in arrivals]
        filed: list[str] = []
        with registering(self._workspace, keys, patient_ids, self._outcome) as register:
            for arrival in arrivals:
                try:
                    self.filed[arrival.source] = self._file_one(register, arrival)
                    filed += [film.digest for film in arrival.films]
                except CoxaError as error:
                    self._outcome.problems.append(Problem(str(arrival.source.path), str(error)))
        self._unfiled.difference_update(filed)

    def _file_one(self, register: Register, arrival: Arrival) -> str:
        path, annotation = arrival.source.path, self._annotations.get(arrival.source)
        is_listed = not self._listed.isdisjoint({path.name.casefold(), path.stem.casefold()})
        boxes = annotation.boxes if annotation else ()
        case = file_arrival(register, arrival, self._outcome, listed=is_listed, boxes=boxes)
        if arrival.accession and len(register.find(arrival.accession)) > MAX_CASES_AN_ACCESSION:
            self._placeholders.add(arrival.accession)
        return case.code


def _reuse_large_blocks() -> None:
    """Once it has freed one this large, glibc keeps the memory of one film for the next (see mallopt(3)).

    Otherwise a tenth of the time goes on the system clearing pages.
    """
    bytes(32_000_000)
