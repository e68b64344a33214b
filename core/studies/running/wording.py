"""What raters' pages say, in the study's language."""

import tomllib
from functools import cache
from pathlib import Path

from domain.findings import Language


@cache
def wording(language: Language) -> dict[str, str]:
    phrases = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {name: translations[language] for name, translations in phrases.items()}
