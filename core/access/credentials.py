"""Names, passwords and tokens: their rules, and their hashes."""

import hashlib
import secrets
import unicodedata
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from domain.errors import CoxaError

MIN_PASSWORD, MAX_PASSWORD = 10, 200
MAX_NAME = 60

_hasher = PasswordHasher()


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME or not name.isprintable():
        raise CoxaError(f"A user name needs 1 to {MAX_NAME} printable characters.")
    return name


def folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def hash_password(password: str) -> str:
    if not MIN_PASSWORD <= len(password) <= MAX_PASSWORD:
        raise CoxaError(f"A password needs {MIN_PASSWORD} to {MAX_PASSWORD} characters.")
    return _hasher.hash(unicodedata.normalize("NFKC", password))


def password_matches(password: str, stored_hash: str | None) -> bool:
    """Takes as long for an unknown user as for a known one."""
    try:
        return _hasher.verify(stored_hash or _decoy_hash(), unicodedata.normalize("NFKC", password))
    except VerificationError:
        return False


def new_token() -> str:
    return secrets.token_urlsafe(32)


def hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


@cache
def _decoy_hash() -> str:
    return _hasher.hash(new_token())
