"""A study as data: what is shown, what is asked, of whom, and how it will be analysed."""

from core.studies.protocol.files import PRESETS, checked, from_preset, from_stored, from_toml, to_toml
from core.studies.protocol.model import Arm, Design, Formatting, Layout, Method, Protocol
from core.studies.protocol.questions import ATTENTION, Ask, Value
from domain.records import MODEL, ORIGINAL

__all__ = [
    "ATTENTION",
    "MODEL",
    "ORIGINAL",
    "PRESETS",
    "Arm",
    "Ask",
    "Design",
    "Formatting",
    "Layout",
    "Method",
    "Protocol",
    "Value",
    "checked",
    "from_preset",
    "from_stored",
    "from_toml",
    "to_toml",
]
