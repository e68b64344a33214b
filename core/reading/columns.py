"""A reading as the database keeps it. Nothing here loads the database, so a process starts on it quickly."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from core.reading.site import readable, reader_version, site_reader
from core.reports.reader import Reader
from core.reports.sections import fell_through, plain_text, split_sections
from domain.findings import Statement

type Columns = dict[str, Any]


def as_columns(statement: Statement) -> Columns:
    return vars(statement.findings) | {"grade": statement.grade, "uncertain": statement.uncertain}


def read_columns(folder: Path, reports: Sequence[str]) -> list[Columns]:
    """Each with the version of the reader that read it, as the site's headers may change at any time."""
    reader = site_reader(folder)
    version = reader_version(reader.headers)
    return [_columns(reader, plain_text(readable(report))) | {"reader": version} for report in reports]


def _columns(reader: Reader, text: str) -> Columns:
    sections = split_sections(text, reader.headers)
    fell = fell_through(text, reader.headers, sections) is not None
    return as_columns(reader.statement(text, sections)) | {"fell_through": fell}
