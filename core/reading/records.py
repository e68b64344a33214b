"""Reports from a table, and their readings as plain records, for `coxa report`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from core.reports.reader import Reading
from domain.errors import CoxaError
from domain.findings import FractureType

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
    """Each with its id or, where the table has none, its line. A column of conclusions is read with it."""
    from core.tables import (
        column_name,
        is_missing,
        read_table,
        without_repeats,
    )  # a single text can do without

    wanted = [column_name(column)] if column else REPORT_COLUMNS
    table = read_table(path, encoding=encoding, expected={*wanted, *ID_COLUMNS})
    report, conclusion, key = (
        next((name for name in names if name in table.columns), None)
        for names in (wanted, CONCLUSION_COLUMNS, ID_COLUMNS)
    )
    table.require(report := report or wanted[0])
    if not table.rows:
        raise CoxaError(f"{table.name} has no reports.")
    for row in (without_repeats(table, [key]) if key else table).rows:
        concluded = (
            "" if column or not conclusion or is_missing(row.cells[conclusion]) else row.cells[conclusion]
        )
        yield (
            row.cells[key] if key else str(row.line),
            row.cells[report] + (concluded and f"\n\nConclusion: {concluded}"),
        )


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
