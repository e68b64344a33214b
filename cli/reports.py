import re
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from cli.options import EncodingOption, JsonOption, WorkspaceOption
from cli.output import print_records, progress_display, remark, show
from domain.errors import CoxaError
from domain.wording import counted, tallied

app, report = (
    Typer(),
    Typer(no_args_is_help=True, help="Read radiology reports in English, Dutch and German."),
)
app.add_typer(report, name="report")
READ_COLUMNS = {
    "fracture": 12,
    "side": 7,
    "uncertain": 9,
    "displaced": 9,
    "grade": 13,
    "arthrosis": 9,
}
TextArgument = Annotated[str | None, Argument(help="A report, or - to read one from standard input.")]
ReportTableOption = Annotated[Path | None, Option(help="A table with the columns id and report.")]
ReportColumnOption = Annotated[
    str | None, Option(help="The table's column of reports, if it has another name.")
]


def given_reports(
    text: str | None, table: Path | None, column: str | None, encoding: str | None
) -> list[tuple[str, str]]:
    """The id and text of each report that a command was given: typed, piped in or in a table."""
    from core.reading.records import reports_in
    from core.reports.reader import MAX_CHARACTERS

    if (text is None) == (table is None):
        raise CoxaError("Give either a report's text or a --table.")
    if text and re.fullmatch(r"\S+\.(csv|tsv|txt|xlsx?|jsonl?)", text, re.IGNORECASE):
        raise CoxaError(f"{text} is a file's name; pass a table with --table, or one report with - < {text}.")
    if text == "-":
        from core.tables.reader import decoded

        text = decoded("The input", sys.stdin.buffer.read(4 * MAX_CHARACTERS + 4), encoding)
    reports = list(reports_in(table, encoding, column)) if table else [("1", text or "")]
    if too_long := next((id_ for id_, body in reports if len(body) > MAX_CHARACTERS), None):
        raise CoxaError(f"Report {too_long} is longer than the limit of {MAX_CHARACTERS:,} characters.")
    return reports


@report.command()
def read(
    text: TextArgument = None,
    table: ReportTableOption = None,
    column: ReportColumnOption = None,
    encoding: EncodingOption = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say what reports state. With --json, also their sections, concepts and evidence."""
    from core.reading.records import as_record
    from core.reading.site import site_reader
    from core.site import workspace_folder

    reports = given_reports(text, table, column, encoding)
    reader = site_reader(workspace_folder(workspace), with_radlex=as_json)
    records = ({"id": id_} | as_record(reader.read(body)) for id_, body in reports)
    print_records(records, {"id": max(2, *(len(id_) for id_, _ in reports))} | READ_COLUMNS, as_json=as_json)


@report.command()
def label(workspace: WorkspaceOption = None) -> None:
    """Label the cases from their reports, after an upgrade or a change of headers. So does an import."""
    from core.reading.labelling import label_from_reports
    from core.workspace import open_workspace

    with progress_display() as progress:
        outcomes = label_from_reports(open_workspace(workspace), progress)
    show(
        f"Read {counted(outcomes.total(), 'report')}: {tallied(outcomes)}."
        if outcomes
        else "Every report has been read."
    )


@report.command()
def headers(workspace: WorkspaceOption = None, as_json: JsonOption = False) -> None:
    """List what looks like a section header, and is not known, in the workspace's reports."""
    from core.reading.embedding import suggested_kinds
    from core.reading.labelling import label_from_reports
    from core.reading.listing import unknown_headers
    from core.reading.site import HEADERS
    from core.workspace import open_workspace

    opened = open_workspace(workspace)
    with progress_display() as progress:
        label_from_reports(opened, progress)
    candidates, cases = unknown_headers(opened, None)
    suggested = suggested_kinds(opened.folder, dict(candidates))
    records = (
        {"reports": count, "header": each, "suggested": suggested.get(each)} for each, count in candidates
    )
    print_records(records, {"reports": 7, "header": 45, "suggested": 10}, as_json=as_json)
    examples = f", such as {', '.join(cases[:5])}" if cases else ""
    remark(
        f"{counted(len(cases), 'report')} fell through{examples}. Add headers to {opened.folder / HEADERS}"
    )


@report.command()
def radlex(
    file: Annotated[Path, Argument(help="RadLex as OWL or CSV.")], workspace: WorkspaceOption = None
) -> None:
    """Add all of RadLex to the concepts that are found in this workspace."""
    from core.reading.site import install_radlex
    from core.workspace import open_workspace

    show(
        f"The reader now knows {counted(install_radlex(open_workspace(workspace).folder, file), 'concept')}."
    )
