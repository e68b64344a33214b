"""Protocols from presets, TOML and the database, and back to TOML."""

import secrets
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import ValidationError

from core.studies.protocol.model import Protocol
from core.studies.protocol.rules import faults
from domain.errors import CoxaError
from domain.findings import Language
from domain.records import QuestionKind

PRESETS = {
    "language-quality": "Language quality: students rate blinded reports, one at a time",
    "medical-content": "Medical content: experts compare both reports beside the films",
    "patient-understanding": "Patient understanding: lay readers rate reports and summaries",
    "summary-check": "Summary check: experts look for omissions and inventions",
    "reader-study": "Reading with and without the model: a crossover",
    "labelling": "Labelling films: several readers, with adjudication",
    "report-labelling": "Labelling reports: several readers, with adjudication",
}
MAX_BYTES = 1_000_000
NO_LIMIT = 0  # TOML has no null, so this lifts a limit that the preset sets
CAUSES = {
    "extra_forbidden": "there is no such setting",
    "missing": "it is missing",
    "string_too_short": "it is empty",
    "tuple_type": "it needs a list, so write its heading in double brackets",
    "model_type": "it needs a table of settings, each as name = value",
    "int_type": "it needs a whole number",
    "float_type": "it needs a number",
}
ASKED = ("questions", "background", "feedback")
LIMITS = frozenset({"per_rater", "per_item", "fracture_share", "margin"})


def from_preset(preset: str, **settings: Any) -> Protocol:
    """The settings replace the preset's: tables key by key, and lists whole."""
    if preset not in PRESETS:
        raise CoxaError(f"There is no preset '{preset}'; the presets are {', '.join(PRESETS)}.")
    language = settings.get("language", Language.ENGLISH)
    if language not in tuple(Language):
        raise CoxaError(f"The language must be one of {', '.join(Language)}.")
    defaults = _translated(_preset(preset), language) | {"name": preset, "preset": preset}
    return checked(_merged(defaults, settings))


def from_toml(content: bytes, **settings: Any) -> Protocol:
    if len(content) > MAX_BYTES:
        raise CoxaError(f"A protocol may be {MAX_BYTES // 10**6} MB at most.")
    try:
        settings = tomllib.loads(content.decode("utf-8-sig")) | settings
    except UnicodeDecodeError as error:
        raise CoxaError("The protocol is not UTF-8 text; save it with that encoding.") from error
    except tomllib.TOMLDecodeError as error:
        raise CoxaError(f"The protocol is not valid TOML: {error}.") from error
    if isinstance(settings.get("language"), str):
        settings["language"] = settings["language"].lower()
    return from_preset(str(settings.pop("preset")), **settings) if "preset" in settings else checked(settings)


def from_stored(settings: Mapping[str, Any]) -> Protocol:
    """A number question that was stored without `signed` took negative answers, and may hold some."""
    asked = {
        part: [{"signed": ask["kind"] == QuestionKind.NUMBER} | ask for ask in settings[part]]
        for part in ASKED
    }
    return Protocol.model_validate({**settings, **asked})


def to_toml(protocol: Protocol) -> str:
    """Whole, so that it gives the same study whatever its preset later becomes."""
    settings = protocol.model_dump(mode="json")
    for part in ("sampling", "assignment", "analysis"):
        settings[part] = {
            name: value if value is not None else NO_LIMIT if name in LIMITS else ""
            for name, value in settings[part].items()
        }
    for part in ASKED:
        settings[part] = [
            ask.model_dump(mode="json", exclude_defaults=True) for ask in getattr(protocol, part)
        ]
    return tomli_w.dumps({k: v for k, v in settings.items() if v is not None}, multiline_strings=True)


def checked(settings: Mapping[str, Any]) -> Protocol:
    """Without a seed, one is drawn, and stays with the protocol."""
    try:
        protocol = Protocol.model_validate({"seed": secrets.randbelow(10**6)} | _lifted(settings))
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(str(step + 1 if isinstance(step, int) else step) for step in first["loc"])
        cause = CAUSES.get(first["type"], first["msg"]).removeprefix("Value error, ")
        raise CoxaError(f"The protocol is wrong at '{place}': {cause[0].lower()}{cause[1:]}.") from error
    if fault := next(faults(protocol), None):
        raise CoxaError(fault)
    return protocol


def _lifted(settings: Mapping[str, Any]) -> dict[str, Any]:
    def without_blanks(table: Mapping[str, Any]) -> dict[str, Any]:
        return {
            name: (value or None) if name in {*LIMITS, "primary"} else value for name, value in table.items()
        }

    return {name: without_blanks(part) if isinstance(part, dict) else part for name, part in settings.items()}


def _preset(name: str) -> dict[str, Any]:
    settings = tomllib.loads((Path(__file__).with_name("presets") / f"{name}.toml").read_text("utf-8"))
    return _merged(_preset(settings.pop("extends")), settings) if "extends" in settings else settings


def _merged(defaults: Mapping[str, Any], settings: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(defaults)
    for name, value in settings.items():
        both_tables = isinstance(value, dict) and isinstance(merged.get(name), dict)
        merged[name] = merged[name] | value if both_tables else value
    return merged


def _translated(value: Any, language: str) -> Any:
    """In a preset, a table with a key for each language stands for one of its values."""
    if isinstance(value, list):
        return [_translated(each, language) for each in value]
    if not isinstance(value, dict):
        return value
    if value.keys() == set(Language):
        return value[language]
    return {name: _translated(each, language) for name, each in value.items()}
