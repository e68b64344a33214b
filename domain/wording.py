import unicodedata


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def bare(name: str) -> str:
    """What two spellings of one name have in common: "GPT-4o" and "gpt_4o"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))
