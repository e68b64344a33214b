"""Keyed hashes in place of identifiers. Without the workspace's key they cannot be traced or guessed."""

import base64
import hmac
import unicodedata
from dataclasses import dataclass, field
from datetime import timedelta

CODE_BYTES = 5  # which make 8 characters
MAX_SHIFT_WEEKS = 52


@dataclass(frozen=True)
class Pseudonyms:
    key: bytes = field(repr=False)

    def digest(self, kind: str, value: str) -> str:
        message = f"{kind}\0{_canonical(value)}".encode(errors="surrogatepass")
        return hmac.digest(self.key, message, "sha256")[:16].hex()

    def code(self, kind: str, value: str) -> str:
        return short_code(self.digest(kind, value))

    def date_shift(self, patient_digest: str) -> timedelta:
        """Whole weeks back, the same for all of a patient's cases: weekdays and intervals stay true."""
        return timedelta(weeks=-1 - int(self.digest("date shift", patient_digest), 16) % MAX_SHIFT_WEEKS)


def short_code(digest: str) -> str:
    """Short enough to read aloud."""
    return base64.b32encode(bytes.fromhex(digest)[:CODE_BYTES]).decode()


def _canonical(value: str) -> str:
    value = unicodedata.normalize("NFKC", value).strip().casefold()
    # Spreadsheets drop leading zeros, and 00101 must still find 101.
    return value.lstrip("0") or "0" if value.isdecimal() else value
