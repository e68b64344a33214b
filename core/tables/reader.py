"""From a file to the parser for its format, which its content decides: extensions are often wrong."""

import re
from collections.abc import Collection
from pathlib import Path

import charset_normalizer

from core.tables.delimited import read_delimited
from core.tables.json_lines import read_json_lines
from core.tables.limits import MAX_FILE_BYTES
from core.tables.table import Table
from core.tables.workbook import read_workbook
from domain.errors import CoxaError

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# Fixed-width database fields leave NULs at the end of a cell.
_NUL_PADDING = re.compile(r'(?<!\x00)\x00++(?=["\t;|,\r\n])')
_JSON_START = re.compile(r'\s*(\[\s*)?\{\s*["}]')
_DOCUMENT_START = re.compile(r"\s*(%PDF|\{\\rtf|<(\?xml|!doctype|html|table))", re.IGNORECASE)


def read_table(path: Path, *, encoding: str | None = None, expected: Collection[str] = ()) -> Table:
    """Read CSV, TSV, XLSX or JSON Lines. The `expected` column names help to find the sheet and header."""
    return parse_table(path.name, _read_bytes(path), encoding=encoding, expected=expected)


def parse_table(
    name: str, data: bytes, *, encoding: str | None = None, expected: Collection[str] = ()
) -> Table:
    if data.startswith(_WORKBOOK_SIGNATURES):
        return read_workbook(name, data, expected)
    text = decoded(name, data, encoding)
    if _DOCUMENT_START.match(text):
        raise CoxaError(f"{name} is a document or web page, not a table; save its table as XLSX or CSV.")
    if name.lower().endswith((".jsonl", ".ndjson")) or _JSON_START.match(text):
        return read_json_lines(name, text)
    return read_delimited(name, text, expected)


def read_text(path: Path) -> str:
    return decoded(path.name, _read_bytes(path), None)


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            # A pipe reports no size, so the read has a bound of its own.
            if path.stat().st_size <= MAX_FILE_BYTES:
                data = file.read(MAX_FILE_BYTES + 1)
                if len(data) <= MAX_FILE_BYTES:
                    return data
    except OSError as error:
        raise CoxaError(f"{path} cannot be read: {(error.strerror or 'unknown cause').lower()}.") from error
    raise CoxaError(f"{path.name} is larger than the limit of {MAX_FILE_BYTES // 10**6} MB; split it.")


def decoded(name: str, data: bytes, encoding: str | None) -> str:
    if encoding is None:
        match = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
        text = None if match is None else str(match)
    else:
        try:
            text = data.decode(encoding)
        except LookupError as error:
            raise CoxaError(f"{name} cannot be read: '{encoding}' is not a known encoding.") from error
        except UnicodeError as error:
            line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
            raise CoxaError(
                f"{name}, line {line}: this is not {encoding} text; give another encoding."
            ) from error
    if text is None or "\0" in (text := _NUL_PADDING.sub("", text)):
        raise CoxaError(
            f"{name} is a binary file or text in an unusual encoding; "
            "save it as XLSX or CSV UTF-8, or give its encoding."
        )
    # DOS-era programs end a file with Ctrl-Z.
    return text.removeprefix("\ufeff").removesuffix("\x1a")
