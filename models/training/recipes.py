"""From examples to weights, by each method."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from safetensors.torch import save
from torch import nn

from domain.findings import Detail
from domain.progress import Progress
from domain.recipe import DEFAULTS, Epoch, Method, OnEpoch
from models import ENCODER, HEAD, NETWORK
from models.backbone import Backbone
from models.networks import Encoder
from models.training.loop import Run, fit
from models.training.ours import EncoderLearner, HeadLearner
from models.training.paper import PaperLearner
from models.tuning import difference


def train_weights(
    method: Method,
    backbone: Backbone,
    run: Run,
    *,
    classes: int,
    details: Mapping[Detail, int],
    progress: Progress,
    on_epoch: OnEpoch,
) -> tuple[dict[str, bytes], list[Epoch]]:
    if method is Method.PAALVAST:
        paper, history = fit(partial(PaperLearner, backbone, classes), run, progress, on_epoch)
        return {NETWORK: _saved(paper.network)}, history
    head_run = run
    if method is not Method.FAST:
        head_run = replace(
            run, epochs=DEFAULTS[Method.FAST].epochs, checkpoint=run.checkpoint.with_stem("head")
        )
    frozen, history = fit(
        partial(HeadLearner.new, run.training, classes, details), head_run, progress, on_epoch
    )
    if method is Method.FAST:
        return {HEAD: _saved(frozen.head)}, history
    new_learner = partial(EncoderLearner, _saved(frozen.head), backbone, whole=method is Method.FULL)
    tuned, more = fit(new_learner, run, progress, on_epoch)
    if min(epoch.validation_loss for epoch in more) > min(epoch.validation_loss for epoch in history):
        return {HEAD: _saved(frozen.head)}, history  # tuning did not help
    return {
        HEAD: _saved(tuned.head),
        ENCODER: difference(tuned.encoder, Encoder(backbone.folder())),
    }, history + more


def _saved(module: nn.Module) -> bytes:
    return save({name: tensor.contiguous() for name, tensor in module.state_dict().items()})
