"""The two writers, their search, and the word vectors."""

import itertools

import numpy as np
import pytest
import torch

from core.reading.embedding import save_embedding, suggested_kinds
from core.stats.similarity import plain_words
from domain.recipe import GeneratorMethod
from models.writing.decoder import Decoder
from models.writing.glove import co_occurrences, train_glove
from models.writing.lstm import PaperWriter
from models.writing.prompts import Lesson, Outline, Prompt

VIEWS = np.random.default_rng(0).normal(size=(3, 6)).astype(np.float32)
PROMPTS = [Prompt(["en", "neck"], VIEWS[:2]), Prompt(["en"], VIEWS[2:])]


@pytest.fixture(params=[Decoder, PaperWriter])
def writer(request):
    torch.manual_seed(1)
    outline = Outline(
        method=GeneratorMethod.OURS, words=("a", "b"), conditions=("en", "neck"), encoding_size=6, max_words=3
    )
    built = request.param(outline).eval().requires_grad_(False)
    for weights in built.parameters():
        weights.add_(0.2 * torch.randn_like(weights))
    return built


def test_a_wide_beam_ranks_texts_as_whole_passes_without_a_cache_do(writer):
    def score(prompt, words):
        per_word = -writer(writer.load([Lesson(prompt, words)], None)).item()
        return per_word if writer.ranks_per_word else per_word * (len(words) + 1)

    texts = [list(each) for length in range(3) for each in itertools.product("ab", repeat=length)]
    for prompt, found in zip(PROMPTS, writer.write(PROMPTS, width=15), strict=True):
        assert [each for each in found if len(each) < 3] == sorted(
            texts, key=lambda each: -score(prompt, each)
        )


def test_a_batch_changes_no_text(writer):
    assert writer.write(PROMPTS, width=2) == [writer.write([prompt], width=2)[0] for prompt in PROMPTS]


def test_words_count_by_their_distance_within_one_text():
    counts = co_occurrences([["a", "b", "a"], ["b", "x", "x", "x", "x", "x", "a"]], ["a", "b"])
    assert counts.toarray().tolist() == [[1, 2], [2, 0]]


def test_word_vectors_suggest_what_an_unknown_header_opens(tmp_path):
    random = np.random.default_rng(0)
    sections = [
        (["Indicatie", "Aanleiding"], "gevallen pijn thuis trauma belasten gestruikeld fiets badkamer"),
        (["Bevindingen", "Waarneming"], "lucente lijn cortex trabekels collum femur gewricht intact"),
        (["Conclusie", "Slotsom"], "geen fractuur mediale garden advies operatie overleg controle"),
    ]
    reports = [
        " ".join(
            f"{random.choice(headers)}: {' '.join(random.choice(body.split(), 6))}"
            for headers, body in sections
        )
        for _ in range(300)
    ]
    assert suggested_kinds(tmp_path, ["Slotsom"]) == {}
    save_embedding(tmp_path, train_glove(list(map(plain_words, reports))))
    assert suggested_kinds(tmp_path, ["Waarneming", "SLOTSOM", "Onbekend"]) == {
        "Waarneming": "findings",
        "SLOTSOM": "conclusion",
    }
