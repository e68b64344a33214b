import unicodedata
from collections.abc import Mapping


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def tallied(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in sorted(counts.items(), key=lambda each: -each[1]))


def bare(name: str) -> str:
    """What two spellings of one name have in common: "GPT-4o" and "gpt_4o"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))
