"""An import from start to end. It commits in small batches, so it can be stopped and run again."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from core.discovery import files_under
from core.film_store import discard_unless_used
from core.intake import fracatlas
from core.intake.entries import Entry, TableOptions, read_entries
from core.intake.file_names import bare_name
from core.intake.films import Arrival, file_arrival, receive
from core.intake.outcome import ImportOutcome, Problem
from core.intake.register import Register
from core.intake.rows import Joiner
from core.parallel import batched, map_ahead
from core.reading.labelling import label_from_reports
from core.reading.site import site_headers
from core.workspace import Workspace
from domain.errors import CoxaError
from domain.progress import Progress, silent, tracked

FILMS_A_BATCH = 32
ROWS_A_BATCH = 200


def run_import(
    workspace: Workspace,
    paths: Sequence[Path] = (),
    table: Path | None = None,
    *,
    options: TableOptions | None = None,
    entries: Sequence[Entry] = (),
    progress: Progress = silent,
) -> ImportOutcome:
    """A fault in the table stops everything before it starts; a bad file or row stops only itself."""
    outcome = ImportOutcome()
    site_headers(workspace.folder)  # so does a fault in that file
    rows = list(entries)
    if table:
        from_table, outcome.left_out_columns = read_entries(table, options or TableOptions())
        rows += from_table
    files = _find_files(paths, skip=[workspace.folder, *filter(None, [table])])
    from_layout = fracatlas.entries_for(files)

    listed = {bare_name(file) for entry in (*from_layout, *rows) for file in entry.files}
    imported = _import_films(workspace, files, listed, outcome, progress)
    unread = {problem.source for problem in outcome.problems}
    _import_rows(
        workspace, [entry for entry in from_layout if entry.source not in unread], imported, outcome, progress
    )
    _import_rows(workspace, rows, imported, outcome, progress)
    outcome.readings = dict(label_from_reports(workspace, progress))
    outcome.new_cases = max(0, outcome.new_cases)  # a late table can leave fewer cases than there were
    workspace.forget_deleted()  # a report may have lost a name
    return outcome


def _find_files(paths: Sequence[Path], skip: Sequence[Path]) -> list[Path]:
    files: list[Path] = []
    for path in paths:
        if not path.exists():
            raise CoxaError(f"There is no file or folder {path}.")
        # Not resolved: a link keeps the name that a table knows it by.
        path = Path(os.path.normpath(path.absolute()))
        files += files_under(path, skip, narrow=fracatlas.films_folder) if path.is_dir() else [path]
    return list(dict.fromkeys(files))


def _import_films(
    workspace: Workspace, files: list[Path], listed: set[str], outcome: ImportOutcome, progress: Progress
) -> set[str]:
    """Returns the codes of the films' cases."""
    codes, refused = set(), set()
    received = tracked(map_ahead(partial(receive, workspace), files), len(files), "Importing films", progress)
    for batch in batched(received, FILMS_A_BATCH):
        outcome.problems += [item for item in batch if isinstance(item, Problem)]
        arrivals = [item for item in batch if isinstance(item, Arrival)]
        keys = [key for arrival in arrivals for key in arrival.keys]
        patient_ids = [arrival.header.identity.patient_id for arrival in arrivals]
        with workspace.write() as session:
            register = Register(session, workspace.pseudonyms, keys, patient_ids)
            for arrival in arrivals:
                is_listed = not listed.isdisjoint(
                    {arrival.path.name.casefold(), arrival.path.stem.casefold()}
                )
                try:
                    codes.add(file_arrival(register, arrival, outcome, listed=is_listed).code)
                except CoxaError as error:
                    outcome.problems.append(Problem(str(arrival.path), str(error)))
                    refused.add(arrival.film.digest if arrival.film else None)
        outcome.new_cases += register.cases_added
    for digest in filter(None, refused):
        discard_unless_used(workspace, digest)
    return codes


def _import_rows(
    workspace: Workspace, entries: list[Entry], imported: set[str], outcome: ImportOutcome, progress: Progress
) -> None:
    joiner = Joiner(workspace.pseudonyms, entries, imported)
    for batch in batched(tracked(entries, len(entries), "Joining rows", progress), ROWS_A_BATCH):
        keys = [key for entry in batch for key in joiner.keys(entry)]
        with workspace.write() as session:
            register = Register(session, workspace.pseudonyms, keys, [entry.patient_id for entry in batch])
            for entry in batch:
                try:
                    case = joiner.join(register, entry, outcome)
                    outcome.rows_without_films += not case.films
                except CoxaError as error:
                    outcome.problems.append(Problem(entry.source, str(error)))
        outcome.new_cases += register.cases_added
