"""Where a table keeps other systems' texts: in a column for each system, or in a row for each text."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from core.tables import Row, Table, is_missing
from core.tables.table import line_error
from domain.errors import CoxaError
from domain.records import MODEL, ORIGINAL, RAW
from domain.wording import bare

SYSTEM_COLUMNS = ("arm", "system", "model", "source", "writer")
MAX_SYSTEM_NAME, MAX_TEXT = 50, 20_000
# What a system was given or is compared with, and what people note beside its output.
NOT_AN_OUTPUT = re.compile(
    r"source|(.*_)?(origine?e?a?l|reference|ground_truth|gold|target|input|prompt|instruction|comment|note|remark"
    r"|opmerking|diagnosis|indication|history|date|time|name|address)(s|en)?(_.*)?"
)


@dataclass(frozen=True)
class TextColumns:
    system: str | None
    named: Mapping[str, str]  # each column of texts, with its system where no column gives one
    unused: list[str]

    @classmethod
    def of(cls, table: Table, fields: Mapping[str, str]) -> TextColumns:
        """`fields` are the columns that a case table would have."""
        prose = [name for name in table.columns if _holds_prose(table, name)]
        system = next(
            (name for name in SYSTEM_COLUMNS if name in table.columns and not _is_long(table, name)), None
        )
        outputs = [
            name
            for name in prose
            if name not in {system, *fields.values()} and not NOT_AN_OUTPUT.fullmatch(name)
        ]
        only = "text" if "text" in table.columns else None if outputs else fields.get("report")
        named = {only: Path(table.name).stem[:MAX_SYSTEM_NAME]} if only else {name: name for name in outputs}
        if not named or (system and len(named) > 1):
            raise CoxaError(f"{table.name} does not say which column holds the texts; name it text.")
        return cls(system, named, [name for name in prose if name not in {system, *named}])

    def texts(self, table: Table) -> Iterator[tuple[Row, str, str]]:
        """Each with its row and its system."""
        for row in table.rows:
            for column, name in self.named.items():
                if is_missing(body := row.cells[column]):
                    continue
                system = " ".join((row.cells[self.system] if self.system else name).split())
                if not bare(system) or len(system) > MAX_SYSTEM_NAME:
                    raise line_error(
                        table.name, row.line, f"a system needs a name of 1 to {MAX_SYSTEM_NAME} characters"
                    )
                if len(body) > MAX_TEXT:
                    raise line_error(table.name, row.line, f"the text is longer than {MAX_TEXT:,} characters")
                yield (
                    row,
                    f"{system} (table)"
                    if bare(system) in (ORIGINAL, MODEL) or system.endswith(RAW)
                    else system,
                    body,
                )


def _holds_prose(table: Table, column: str) -> bool:
    cells = [row.cells[column] for row in table.rows if not is_missing(row.cells[column])]
    return 2 * sum(sum(any(map(str.isalpha, word)) for word in cell.split()) > 1 for cell in cells) > len(
        cells
    )


def _is_long(table: Table, column: str) -> bool:
    """A column called source may hold the report that was summarised."""
    return column == "source" and any(
        len(row.cells[column].split()) > 3 or row.cells[column].endswith(".") for row in table.rows
    )
