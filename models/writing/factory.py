"""Training a writer, and building one from its weights."""

from collections.abc import Mapping
from functools import partial

import torch
from safetensors.torch import load, save

from domain.progress import Progress
from domain.recipe import Epoch, GeneratorMethod, OnEpoch
from models.runtime import Array, has_accelerator
from models.training.loop import Run, fit
from models.writing.prompts import Outline
from models.writing.writer import Writer


def trained_weights(
    outline: Outline, run: Run, vectors: Mapping[str, Array], progress: Progress, on_epoch: OnEpoch
) -> tuple[bytes, list[Epoch]]:
    """The paper's writer takes its word `vectors` as they are."""
    writer, history = fit(partial(_untrained, outline, run, vectors), run, progress, on_epoch)
    weights = dict(writer.named_parameters()) | {"mean": writer.mean, "std": writer.std}
    return save({name: tensor.detach().half().contiguous() for name, tensor in weights.items()}), history


def load_writer(outline: Outline, weights: bytes) -> Writer:
    writer, stored = _built(outline), load(weights)
    with torch.no_grad():
        for name, tensor in (*writer.named_parameters(), ("mean", writer.mean), ("std", writer.std)):
            tensor.copy_(stored[name])
    return writer.eval().to(torch.accelerator.current_accelerator() if has_accelerator() else "cpu")


def _built(outline: Outline) -> Writer:
    if outline.method is GeneratorMethod.PAALVAST:
        from models.writing.lstm import PaperWriter

        return PaperWriter(outline)
    from models.writing.decoder import Decoder  # loads transformers

    return Decoder(outline)


def _untrained(outline: Outline, run: Run, vectors: Mapping[str, Array]) -> Writer:
    writer = _built(outline)
    writer.standardise(run.training)
    for word in vectors.keys() & outline.word_ids.keys():
        writer.get_parameter("embedding.weight")[outline.word_ids[word]] = torch.from_numpy(vectors[word])
    return writer
