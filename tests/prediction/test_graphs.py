"""Converted networks: what they compute, and how long they are kept."""

import os
import time

import numpy as np
import pytest
import timm
import torch

from domain.findings import Detail
from models import graphs
from models.networks import Encoder, Head
from models.runtime import on_openvino, on_torch

DAY = 24 * 60 * 60


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(graphs, "user_cache_path", lambda _: tmp_path)


def assert_alike_at_every_size(module, sizes):
    converted = on_openvino(lambda: module, key="any", allow_bf16=False)
    original = on_torch(module, torch.device("cpu"))
    for size in sizes:
        batch = np.random.default_rng(0).normal(size=(1, module.in_channels, *size)).astype(np.float32)
        for got, wanted in zip(converted(batch), original(batch), strict=True):
            np.testing.assert_allclose(got, wanted, atol=1e-3)


@pytest.mark.parametrize("name", ["test_resnet", "test_convnext", "test_efficientnet"])
def test_an_encoder_is_converted_for_films_of_any_size(tmp_path, name):
    torch.manual_seed(0)
    timm.models.save_for_hf(timm.create_model(name), tmp_path / name, safe_serialization=True)
    assert_alike_at_every_size(Encoder(tmp_path / name)[1], [(32, 32), (112, 48), (48, 160)])


def test_a_head_is_converted_for_films_of_any_size():
    torch.manual_seed(0)
    assert_alike_at_every_size(Head(8, 2, {Detail.SIDE: 2}).eval(), [(2, 2), (28, 5), (3, 128)])


def test_a_conversion_removes_the_graphs_that_have_gone_unused_for_a_month():
    def graph(key):
        return graphs.graph_file(lambda: torch.nn.Conv2d(1, 1, 1), key)

    files = {key: graph(key) for key in ("forgotten", "used again", "recent")}
    for key, days in {"forgotten": 31, "used again": 31, "recent": 29}.items():
        os.utime(files[key].parent, (time.time() - days * DAY,) * 2)
    graph("used again")
    graph("new")
    assert [key for key, file in files.items() if file.exists()] == ["used again", "recent"]
