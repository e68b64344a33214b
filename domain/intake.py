"""What a researcher asks of an import."""

from dataclasses import dataclass
from datetime import date

PACS_URL = "COXA_PACS_URL"
LEAVE_OUT, KEEP = "ignore", "keep"  # what a table's column can be mapped to, besides a field


@dataclass(frozen=True)
class PacsQuery:
    """A study must meet every part that is given."""

    first_day: date | None = None
    last_day: date | None = None
    modalities: tuple[str, ...] = ()
    description: str = ""  # any part of the study's, in any case
    accession_numbers: tuple[str, ...] = ()
