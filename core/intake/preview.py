"""What an import would find, from the table and a sample of the files. Nothing is stored."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from core.imaging.header import Header, Identity
from core.imaging.reading import decode_file
from core.imaging.structured_reports import StructuredReport
from core.intake.arrivals import Skipped, image_of, refusal
from core.intake.entries import Entry, read_entries
from core.intake.file_names import ANY_FOLDER, bare_name, names_of_file, stated_name
from core.intake.importing import completed_by_table
from core.intake.layouts import annotate, fracatlas
from core.intake.mapping import map_columns, read_case_table
from core.intake.outcome import ImportOutcome
from core.intake.register import Key
from core.intake.requests import table_options
from core.intake.sources import Source, find_sources
from core.jobs import ImportRequest
from core.workspace import Workspace
from domain.errors import CoxaError
from domain.intake import PacsQuery
from domain.progress import silent
from domain.records import IdentifierKind
from domain.wording import counted, tallied

SAMPLED_FILES, SHOWN_ROWS, NAMED_FILES = 40, 5, 3


@dataclass
class Preview:
    sentences: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)  # by field
    first_rows: list[Entry] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def preview_import(workspace: Workspace, request: ImportRequest) -> Preview:
    preview, outcome, rows = Preview(), ImportOutcome(), list[Entry]()
    if request.table:
        options = table_options(request)
        table = read_case_table(request.table, options)
        rows, left_out = read_entries(table, options)
        preview.columns, preview.first_rows = map_columns(table, options), rows[:SHOWN_ROWS]
        preview.sentences += _about_rows(rows, left_out)
    if request.fracatlas:
        preview.sentences.append("FracAtlas would be downloaded from figshare.")
    if request.pacs:
        preview.sentences.append(_about_pacs(completed_by_table(request.pacs, rows), outcome))
    if request.paths:
        with find_sources(workspace, request.paths, request.table, outcome.problems) as found:
            preview.sentences += _about_files(workspace, fracatlas.without_annotations(found), rows, outcome)
    preview.sentences += outcome.remarks
    preview.problems = list(map(str, outcome.problems))
    return preview


def _about_rows(rows: list[Entry], left_out: list[str]) -> Iterator[str]:
    reports = sum(bool(row.report) for row in rows)
    yield f"The table has {counted(len(rows), 'row')}, {reports:,} with a report."
    if labels := _labels(rows):
        yield f"Its labels: {labels}."
    if left_out:
        yield f"Columns left out: {', '.join(left_out)}."


def _about_pacs(query: PacsQuery, outcome: ImportOutcome) -> str:
    from core.intake.sources.dicomweb import Pacs  # slow to import
    from core.intake.sources.pacs import find_studies

    return f"Studies that match in the PACS: {len(find_studies(Pacs(), query, outcome.problems, silent)):,}."


def _about_files(
    workspace: Workspace, sources: list[Source], rows: list[Entry], outcome: ImportOutcome
) -> Iterator[str]:
    sample = sources[:: max(1, -(-len(sources) // SAMPLED_FILES))]
    films: dict[Source, Header] = {}
    kinds = Counter[str]()
    for source in sample:
        try:
            decoded = decode_file(image_of(source), pixels=False)
        except CoxaError as error:
            if isinstance(refused := refusal(source, error), Skipped):
                kinds[f"skipped ({refused.kind})"] += 1
            else:
                outcome.problems.append(refused)
                kinds["problems"] += 1
            continue
        kinds["reports" if isinstance(decoded, StructuredReport) else "films"] += 1
        if not isinstance(decoded, StructuredReport):
            films[source] = decoded.header
    of_sample = f"Among {len(sample)} of them" if len(sample) < len(sources) else "They are"
    yield f"Found {counted(len(sources), 'file')}." + f" {of_sample}: {tallied(kinds)}." * bool(sample)
    if labels := _labels([each.entry for each in annotate(sources, outcome).values()]):
        yield f"Labels from the set's layout: {labels}."
    if rows and films:
        yield _about_matches(workspace, films, rows)


def _about_matches(workspace: Workspace, films: dict[Source, Header], rows: list[Entry]) -> str:
    def keys(pairs: Iterable[tuple[IdentifierKind, str]]) -> set[Key]:
        return {Key.of(workspace.pseudonyms, kind, value) for kind, value in pairs if value}

    files = [
        name
        for row in rows
        for file in row.files
        for name in (stated_name(file), ANY_FOLDER + bare_name(file))
    ]
    stated = keys(pair for row in rows for pair in row.keys.items()) | keys(
        (IdentifierKind.FILE, name) for name in files
    )

    def has_row(source: Source, identity: Identity) -> bool:
        names = names_of_file(source.path, uploaded=source.is_lone_upload)
        own = {
            IdentifierKind.STUDY_UID: identity.study_uid,
            IdentifierKind.ACCESSION: identity.accession_number,
        }
        return not stated.isdisjoint(keys([*own.items(), *((IdentifierKind.FILE, name) for name in names)]))

    without = [source.path.name for source, header in films.items() if not has_row(source, header.identity)]
    named = f" Without one: {', '.join(without[:NAMED_FILES])}{', …' * (len(without) > NAMED_FILES)}." * bool(
        without
    )
    return f"Films with a row: {len(films) - len(without)} of those {len(films)}.{named}"


def _labels(entries: Sequence[Entry]) -> str:
    return tallied(Counter(entry.findings.fracture for entry in entries if entry.findings))
