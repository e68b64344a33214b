"""The rows' part of an import, in batches."""

from dataclasses import dataclass, field
from itertools import batched

from core.intake.batches import registering
from core.intake.entries import Entry
from core.intake.outcome import ImportOutcome, Problem, Unmatched
from core.intake.register import Register
from core.intake.rows import Joiner
from core.reading.ahead import ReadingAhead
from core.workspace import Workspace
from db import Case
from domain.errors import CoxaError
from domain.progress import Progress, tracked

ROWS_A_BATCH = 200


@dataclass
class RowImport:
    workspace: Workspace
    imported: set[str]  # codes of the cases whose films have just come in
    outcome: ImportOutcome
    progress: Progress
    ahead: ReadingAhead
    joined: set[str] = field(default_factory=set)  # case codes
    waiting: dict[str, Unmatched] = field(default_factory=dict)

    def join(self, entries: list[Entry], *, are_rows: bool = True) -> None:
        outcome, joiner = self.outcome, Joiner(self.workspace.pseudonyms, entries, self.imported)
        counts = outcome.rows, outcome.rows_without_films
        for batch in batched(tracked(entries, len(entries), "Joining rows", self.progress), ROWS_A_BATCH):
            keys = [key for entry in batch for key in joiner.keys(entry)]
            with registering(
                self.workspace, keys, [entry.patient_id for entry in batch], outcome
            ) as register:
                cases = [self._join_one(joiner, register, entry) for entry in batch]
                reports = [case.original for case in cases if case and case.original]
                self.ahead.expect([report.body for report in reports if report.id is None])  # the new ones
        if not are_rows:
            outcome.rows, outcome.rows_without_films = counts

    def _join_one(self, joiner: Joiner, register: Register, entry: Entry) -> Case | None:
        try:
            case = joiner.join(register, entry, self.outcome)
        except CoxaError as error:
            self.outcome.problems.append(Problem(entry.source, str(error)))
            return None
        self.joined.add(case.code)
        if case.films:
            self.waiting.pop(case.code, None)
        else:
            self.outcome.rows_without_films += 1
            self.waiting[case.code] = Unmatched(case.code, "films", entry.line, entry.source)
        return case
