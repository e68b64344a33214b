"""The training loop, on any number of devices. It resumes after its last whole epoch."""

import copy
import math
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import gather_object, send_to_device

from domain.errors import CoxaError
from domain.progress import Progress, silent
from domain.recipe import Epoch, OnEpoch, unwatched
from models.runtime import cpu_has_bf16, has_accelerator
from models.team import have_others_run
from models.training.checkpoint import resume_run, save_run
from models.training.learner import Learner

LOADERS = 4  # threads that keep a GPU fed; a process would first need its own copy of the learner


@dataclass(frozen=True)
class Run:
    training: Sequence[Any]
    validation: Sequence[Any]
    epochs: int
    seed: int
    checkpoint: Path


def fit[AnyLearner: Learner[Any]](
    new_learner: Callable[[], AnyLearner], run: Run, progress: Progress, on_epoch: OnEpoch
) -> tuple[AnyLearner, list[Epoch]]:
    """The learner as it was after the epoch with the lowest validation loss."""
    have_others_run(partial(fit, new_learner, run, silent, unwatched))
    accelerator = Accelerator(cpu=not has_accelerator(), mixed_precision=_precision())
    torch.manual_seed(run.seed)
    learner = new_learner()
    learner.to(accelerator.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    average, best, optimiser = copy.deepcopy(learner).eval(), copy.deepcopy(learner), learner.optimiser()
    rates, kept = (
        [group["lr"] for group in optimiser.param_groups],
        {"now": learner, "average": average, "best": best},
    )
    history = resume_run(run.checkpoint, kept, optimiser)
    for done in history:
        on_epoch(done)
    network, optimiser = accelerator.prepare(learner, optimiser)
    examples = learner.an_epoch_of(run.training)
    steps = math.ceil(len(examples) / (learner.batch_size * accelerator.num_processes))

    while len(history) < run.epochs and _epochs_since_best(history) < learner.patience:
        total, first_step = 0.0, len(history) * steps
        network.train()
        for step, batch in enumerate(
            _shuffled(accelerator, average, examples, steps, (run.seed, len(history))), first_step
        ):
            progress(learner.stage, step, run.epochs * steps)
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * learner.pace((step + 1) / (run.epochs * steps + 1))
            optimiser.zero_grad()
            loss = network(batch)
            accelerator.backward(loss)
            optimiser.step()
            total += loss.item()
            if learner.averaged_epochs:
                _follow(
                    average, learner, rate=min(1, max(1 / (learner.averaged_epochs * steps), 4 / (step + 4)))
                )
        if not learner.averaged_epochs:
            average.load_state_dict(learner.state_dict())
        history.append(Epoch(learner.stage, total / steps, *_validate(accelerator, average, run.validation)))
        if not _epochs_since_best(history):
            best.load_state_dict(average.state_dict())
        if accelerator.is_main_process:
            save_run(run.checkpoint, kept, optimiser, history)
        on_epoch(history[-1])
    return best.cpu().eval(), history


def _precision() -> str:
    if torch.cuda.is_available():
        return "bf16" if torch.cuda.is_bf16_supported(including_emulation=False) else "fp16"
    return "bf16" if not has_accelerator() and cpu_has_bf16() else "no"


def _epochs_since_best(history: list[Epoch]) -> int:
    return len(history) - 1 - int(np.argmin([epoch.validation_loss for epoch in history])) if history else 0


def _shuffled(
    accelerator: Accelerator,
    learner: Learner[Any],
    examples: Sequence[Any],
    steps: int,
    seed: tuple[int, int],
) -> Iterator[dict[str, Any]]:
    """This process's batches. The first examples fill up the last, so that all take as many steps."""
    shape = (steps, accelerator.num_processes, learner.batch_size)
    order = np.resize(np.random.default_rng(seed).permutation(len(examples)), shape)
    own = (*seed, accelerator.process_index)
    torch.manual_seed(np.random.default_rng(own).integers(2**32))
    batches = [
        ([examples[index] for index in indices], np.random.default_rng((*own, step)))
        for step, indices in enumerate(order[:, accelerator.process_index])
    ]
    return _loaded(accelerator, learner, batches)


def _loaded(accelerator: Accelerator, learner: Learner[Any], batches: Any) -> Iterator[dict[str, Any]]:
    with ThreadPoolExecutor(LOADERS) as pool:
        for batch in pool.map(lambda each: learner.load(*each), batches, buffersize=2 * LOADERS):
            yield send_to_device(batch, accelerator.device)


@torch.no_grad()
def _validate(
    accelerator: Accelerator, learner: Learner[Any], examples: Sequence[Any]
) -> tuple[float, float | None]:
    """The loss, and any AUC."""
    own, size = examples[accelerator.process_index :: accelerator.num_processes], learner.batch_size
    batches = [(own[start : start + size], None) for start in range(0, len(own), size)]
    with accelerator.autocast():
        notes = [note for batch in _loaded(accelerator, learner, batches) for note in learner.notes_on(batch)]
    loss, auc = learner.judge(gather_object(notes))
    if not math.isfinite(loss):
        raise CoxaError("Training has diverged; try another backbone or seed.")
    return loss, auc


@torch.no_grad()
def _follow(average: Learner[Any], learner: Learner[Any], *, rate: float) -> None:
    for slow, fast in zip(average.parameters(), learner.parameters(), strict=True):
        if fast.requires_grad:
            slow.lerp_(fast, rate)
