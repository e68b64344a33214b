"""Reports from a table, and their readings as plain records, for `coxa report`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from core.reports.reader import Reading
from domain.errors import CoxaError
from domain.findings import FractureType

if TYPE_CHECKING:
    from core.tables import Table

REPORT_COLUMNS = (
    "report",
    "original_report",
    "report_text",
    "radiology_report",
    "verslag",
    "text",
    "findings",
    "bevindingen",
    "befund",
)
CONCLUSION_COLUMNS = ("conclusion", "impression", "conclusie", "beurteilung")
ID_COLUMNS = ("id", "report_id", "case_id", "case", "accession_number", "accession", "uid")


def reports_in(
    path: Path, encoding: str | None = None, column: str | None = None
) -> Iterator[tuple[str, str]]:
    """Each with its id or, where the table has none, its line."""
    from core.tables import column_name, read_table, without_repeats  # a single text can do without

    column = column and column_name(column)
    table = read_table(
        path, encoding=encoding, expected={*([column] if column else REPORT_COLUMNS), *ID_COLUMNS}
    )
    if key := first_of(table, ID_COLUMNS):
        table = without_repeats(table, [key])
    ids = (row.cells[key] if key else str(row.line) for row in table.rows)
    return zip(ids, report_texts(table, column), strict=True)


def report_texts(table: Table, column: str | None = None) -> list[str]:
    """Unless a column is named, a column of conclusions is read with the reports."""
    from core.tables import is_missing

    table.require(report := column or first_of(table, REPORT_COLUMNS) or REPORT_COLUMNS[0])
    if not table.rows:
        raise CoxaError(f"{table.name} has no reports.")
    conclusion = None if column else first_of(table, CONCLUSION_COLUMNS)
    concluded = (row.cells[conclusion] if conclusion else "" for row in table.rows)
    return [
        row.cells[report] + ("" if is_missing(text) else f"\n\nConclusion: {text}")
        for row, text in zip(table.rows, concluded, strict=True)
    ]


def first_of(table: Table, names: Sequence[str]) -> str | None:
    return next((name for name in names if name in table.columns), None)


def as_record(reading: Reading) -> dict[str, Any]:
    """Spans count characters in `text`, which is the report without its markup."""
    findings = reading.findings
    is_sited = findings.fracture is not FractureType.UNSPECIFIED
    return {
        "fracture": findings.fracture if is_sited else FractureType.OTHER,
        "side": findings.side,
        "uncertain": reading.uncertain,
        "site_stated": is_sited if findings.fracture.is_fracture else None,
        "displaced": findings.displaced,
        "grade": reading.grade,
        "arthrosis": findings.arthrosis,
        "language": reading.language,
        "text": reading.text,
        "evidence": reading.evidence,
        "sections": [section._asdict() for section in reading.sections],
        "concepts": [mention._asdict() for mention in reading.mentions],
    }
