"""One step of fine-tuning: every weight of a T5 learns from pairs of prompt and summary."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoModelForSeq2SeqLM, logging

from domain.progress import Progress
from domain.recipe import Epoch, OnEpoch
from models.summaries.prompts import Pair, load_tokenizer
from models.training.learner import Learner
from models.training.loop import Run, fit

type Batch = list[tuple[list[int], list[int]]]  # the tokens of each prompt and its summary

PAIRS_A_BATCH = 12
BATCHES_A_BAND = 8
RATE_BY_WIDTH = 0.3  # a wider network needs smaller steps: 6e-4 for T5-small, 3e-4 for T5-large
UNSCORED = -100

# It would draw its own bars, and warn of every Flan-T5 that its embeddings are not tied.
logging.set_verbosity_error()  # type: ignore[no-untyped-call]
logging.disable_progress_bar()  # type: ignore[no-untyped-call]


class SummaryLearner(Learner[Batch]):
    batch_size = 1  # an example is a ready batch of pairs of like length
    patience = 2

    def __init__(self, start: Path, stage: str) -> None:
        super().__init__()
        self.stage = stage
        # A few epochs do not overfit, and dropout's random numbers are slow on a CPU.
        self.network = AutoModelForSeq2SeqLM.from_pretrained(start, dropout_rate=0.0, dtype=torch.float32)

    def load(self, examples: Sequence[Batch], random: np.random.Generator | None) -> dict[str, Any]:
        prompts, summaries = (
            [torch.tensor(each) for each in part] for part in zip(*examples[0], strict=True)
        )
        return {
            "input_ids": pad_sequence(prompts, batch_first=True),
            "attention_mask": pad_sequence([torch.ones_like(each) for each in prompts], batch_first=True),
            "labels": pad_sequence(summaries, batch_first=True, padding_value=UNSCORED),
        }

    def forward(self, batch: dict[str, Any]) -> Tensor:
        loss: Tensor = self.network(**batch, use_cache=False).loss
        return loss

    def notes_on(self, batch: dict[str, Any]) -> list[Any]:
        return [(self(batch).item(), (batch["labels"] != UNSCORED).sum().item())]

    def judge(self, notes: list[Any]) -> tuple[float, float | None]:
        """For each token, however the batches fall."""
        losses, tokens = zip(*notes, strict=True)
        return float(np.average(losses, weights=tokens)), None

    def optimiser(self) -> torch.optim.Optimizer:
        rate = RATE_BY_WIDTH / self.network.config.d_model
        return torch.optim.AdamW(self.parameters(), rate, betas=(0.9, 0.98), fused=True)


def fine_tune(
    start: Path, run: Run, result: Path, *, stage: str, progress: Progress, on_epoch: OnEpoch
) -> list[Epoch]:
    """`run` holds pairs. `start` and `result` are folders that transformers can load."""
    batched = replace(run, training=_batches(start, run.training), validation=_batches(start, run.validation))
    learner, history = fit(partial(SummaryLearner, start, stage), batched, progress, on_epoch)
    learner.network.save_pretrained(result)
    copy_tokenizer(start, result)
    return history


def copy_tokenizer(source: Path, folder: Path) -> None:
    for path in source.glob("tokenizer*.json"):
        shutil.copyfile(path, folder / path.name)


def _batches(folder: Path, pairs: Sequence[Pair]) -> list[Batch]:
    """In bands by the prompt's length, and within a band by the summary's, so that little is padding."""
    tokenizer = load_tokenizer(folder)
    encoded = [(tokenizer.encode(pair.prompt).ids, tokenizer.encode(pair.summary).ids) for pair in pairs]
    encoded.sort(key=lambda pair: len(pair[0]))
    bands = _cut(encoded, PAIRS_A_BATCH * BATCHES_A_BAND)
    return [
        batch for band in bands for batch in _cut(sorted(band, key=lambda pair: len(pair[1])), PAIRS_A_BATCH)
    ]


def _cut(pairs: Batch, size: int) -> list[Batch]:
    return [pairs[start : start + size] for start in range(0, len(pairs), size)]
