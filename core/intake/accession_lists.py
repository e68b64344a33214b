"""Lists of accession numbers, as people paste or save them."""

import re
from pathlib import Path

from core.intake.columns import FIELDS, plain
from core.tables import column_name
from core.tables.reader import read_text
from domain.errors import CoxaError

HEADINGS = set(map(plain, FIELDS["accession_number"]))


def accession_numbers(text: str) -> tuple[str, ...]:
    """Separated by line ends, commas, semicolons or spaces, under a heading or not."""
    lines = [line for line in text.splitlines() if plain(column_name(line)) not in HEADINGS]
    return tuple(dict.fromkeys(re.findall(r"[^\s,;\"']+", "\n".join(lines))))


def read_accession_numbers(path: Path) -> tuple[str, ...]:
    text = read_text(path)
    first_cells = {plain(column_name(cell)) for cell in re.split("[,;\t]", text.partition("\n")[0])} - {""}
    if len(first_cells) > 1 and first_cells & HEADINGS:
        raise CoxaError(
            f"{path.name} has several columns; give it as the table, whose accession numbers are fetched."
        )
    if not (numbers := accession_numbers(text)):
        raise CoxaError(f"{path.name} holds no accession numbers.")
    return numbers
