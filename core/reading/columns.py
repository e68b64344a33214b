"""A reading as the database keeps it. Nothing here loads the database, so a process starts on it quickly."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from core.reading.site import read_stored, reader_version, site_reader
from core.reports.sections import fell_through
from domain.findings import Statement

Columns = dict[str, Any]


def as_columns(statement: Statement) -> Columns:
    return vars(statement.findings) | {"grade": statement.grade, "uncertain": statement.uncertain}


def read_columns(folder: Path, reports: Sequence[str]) -> list[Columns]:
    """Each with the version of the reader that read it, as the site's headers may change at any time."""
    reader = site_reader(folder)
    version = reader_version(reader.headers)
    return [
        as_columns(reading.statement)
        | {"reader": version, "fell_through": fell_through(reading.text, reader.headers) is not None}
        for reading in (read_stored(reader, report) for report in reports)
    ]
