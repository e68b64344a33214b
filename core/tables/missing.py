"""The marks that people and programs write for a missing value."""

_MARKS = frozenset(
    {"", "-", "--", "\N{EN DASH}", "\N{EM DASH}", ".", "?"}
    | {"na", "n/a", "n.a.", "<na>", "nan", "nat", "null", "(null)", "\\n"}
    | {"#n/a", "#n/b", "#nv", "#null!", "#div/0!", "#value!", "#deel/0!", "#waarde!", "nvt", "n.v.t.", "k.a."}
)
# Real answers in a text column (fracture: none; side: unknown), but never a number or a date.
_WORDS = frozenset({"none", "unknown", "missing", "onbekend", "unbekannt"})


def is_missing(text: str) -> bool:
    return text.strip().casefold() in _MARKS


def is_missing_quantity(text: str) -> bool:
    return is_missing(text) or text.casefold() in _WORDS
