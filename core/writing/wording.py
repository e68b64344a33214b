"""The word lists in words.toml."""

import tomllib
from pathlib import Path

_LISTS = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
PLAIN, TOO_CLOSE = (frozenset(_LISTS[name].split()) for name in ("plain", "too_close"))
IN_ITS_PLACE: dict[str, str] = _LISTS["in_its_place"]
