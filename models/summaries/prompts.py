"""What T5 is given: one model writes for both readers, and the prompt says which."""

from pathlib import Path
from typing import NamedTuple

from tokenizers import Tokenizer

from domain.summaries import Level
from models.backbone import TOKENIZER

MAX_TOKENS = 512  # as T5 was pretrained
_TASKS = {Level.EXPERT: "Summarize for a doctor", Level.LAY: "Explain to a patient"}


class Pair(NamedTuple):
    prompt: str
    summary: str


def prompt(findings: str, level: Level) -> str:
    return f"{_TASKS[level]}: {' '.join(findings.split())}"


def load_tokenizer(folder: Path) -> Tokenizer:
    tokenizer: Tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    tokenizer.no_padding()
    tokenizer.enable_truncation(MAX_TOKENS)
    return tokenizer
