"""An import from start to end. It commits in small batches, so it can be stopped and run again."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from core.intake.entries import Entry, read_entries
from core.intake.file_names import bare_name
from core.intake.film_import import FilmImport
from core.intake.layouts import annotate, fracatlas
from core.intake.mapping import TableOptions, read_case_table
from core.intake.outcome import ImportOutcome
from core.intake.reports import report_entries
from core.intake.row_import import RowImport
from core.intake.sources import Source, find_sources
from core.intake.unmatched import films_without_row
from core.reading.ahead import ReadingAhead
from core.reading.labelling import label_from_reports
from core.reading.site import site_headers
from core.workspace import Workspace
from domain.intake import PacsQuery
from domain.progress import Progress, silent
from domain.records import IdentifierKind


def run_import(
    workspace: Workspace,
    paths: Sequence[Path] = (),
    table: Path | None = None,
    *,
    options: TableOptions | None = None,
    entries: Sequence[Entry] = (),
    pacs: PacsQuery | None = None,
    progress: Progress = silent,
    outcome: ImportOutcome | None = None,
) -> ImportOutcome:
    """A fault in the table stops everything before it starts; a bad file or row stops only itself.

    An `outcome` that is given is filled in on the way, and so also tells what a stopped import did.
    """
    outcome, options = outcome or ImportOutcome(), options or TableOptions()
    site_headers(workspace.folder)  # so does a fault in that file
    rows = list(entries)
    if table:
        from_table, outcome.left_out_columns = read_entries(read_case_table(table, options), options)
        rows += from_table
    with find_sources(workspace, paths, table, outcome.problems) as found:
        sources = fracatlas.without_annotations(found)
        annotations = annotate(sources, outcome)
        with_keys = [each.entry for each in annotations.values() if each.entry.keys]
        listed = {bare_name(file) for entry in (*with_keys, *rows) for file in entry.files}
        films = FilmImport(workspace, annotations, listed, outcome)
        films.run([*sources, *(_from_pacs(pacs, rows, outcome, progress) if pacs else ())], progress)

    with ReadingAhead(workspace.folder) as ahead:
        # The table comes last, and so has the last word.
        joining = RowImport(workspace, set(films.filed.values()), outcome, progress, ahead)
        joining.join([each.entry for source, each in annotations.items() if source in films.filed])
        joining.join(list(report_entries(workspace, films.reports, outcome)), are_rows=False)
        joining.join(rows)
        outcome.unmatched = [
            *joining.waiting.values(),
            *films_without_row(workspace, films.filed, joining.joined, had_table=table is not None),
        ]
        outcome.readings = dict(label_from_reports(workspace, progress, ahead))
    outcome.new_cases = max(0, outcome.new_cases)  # a late table can leave fewer cases than there were
    workspace.forget_deleted()  # a report may have lost a name
    return outcome


def completed_by_table(query: PacsQuery, rows: Iterable[Entry]) -> PacsQuery:
    """An empty query asks for the table's own accession numbers."""
    numbers = filter(None, (entry.keys.get(IdentifierKind.ACCESSION) for entry in rows))
    return replace(query, accession_numbers=tuple(numbers)) if query == PacsQuery() else query


def _from_pacs(
    query: PacsQuery, rows: list[Entry], outcome: ImportOutcome, progress: Progress
) -> Iterable[Source]:
    from core.intake.sources.pacs import find_in_pacs  # slow to import

    return find_in_pacs(completed_by_table(query, rows), outcome, progress)
