"""Our generator's text side on real language, and its speed: `python -m benchmarks.writing [NAME...]`.

`open_i` needs ../shared/data, and keeps no weights.
"""

import argparse
import hashlib
import re
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import torch

from benchmarks.reading import rows
from benchmarks.timing import compare, seconds
from core.demo.synthetic import draw_case
from core.model_folders import SHIPPED
from core.report_training.training import outline_of
from core.stats import proportion
from core.stats.similarity import corpus_scores, plain_words, rouge_l
from core.writing.generator import DEMO_WRITER, load_generator
from core.writing.privacy import shareable_words
from core.writing.targets import conditions
from core.writing.tokens import joined, sentence_tokens, sentences
from domain.findings import Language, Statement
from domain.progress import silent
from domain.recipe import GeneratorMethod, unwatched
from models.training.loop import Run
from models.writing.factory import load_writer, trained_weights
from models.writing.prompts import END, START, Lesson, Prompt

EPOCHS = 12
TEST, VALIDATION = (0, 1), (2,)  # tenths, by a hash of the text, so that equal reports stay together


def open_i() -> None:
    reports = [
        (row["me_sh"], f"{row['findings']} {row['impression']}".strip())
        for row in rows("reports/openi_chest.csv")
    ]
    parts: dict[str, list[tuple[list[str], str]]] = {"test": [], "validation": [], "train": []}
    for terms, text in filter(lambda report: report[1], reports):
        tenth = int.from_bytes(hashlib.sha256(text.encode()).digest()[:4]) % 10
        part = "test" if tenth in TEST else "validation" if tenth in VALIDATION else "train"
        parts[part].append((sorted({term.strip().lower() for term in re.split("[;/]", terms)}), text))
    shareable = shareable_words((str(number), text) for number, (_, text) in enumerate(parts["train"]))

    def lessons(part: str) -> list[Lesson]:
        return [
            Lesson(
                Prompt(terms),
                [
                    word
                    for each in sentences(text)
                    for word in sentence_tokens(each)
                    if word.lower() in shareable
                ],
            )
            for terms, text in parts[part]
        ]

    training = lessons("train")
    outline = outline_of(training, GeneratorMethod.OURS)
    with tempfile.TemporaryDirectory() as scratch:
        run = Run(training, lessons("validation"), EPOCHS, 0, Path(scratch, "run.safetensors"))
        writer = load_writer(outline, trained_weights(outline, run, {}, silent, unwatched)[0])
    abnormal = [
        (terms, plain_words(text))
        for terms, text in parts["test"]
        if terms not in (["normal"], ["no indexing"])
    ]
    references, cases = [words for _, words in abnormal], list(map(str, range(len(abnormal))))
    written = [
        plain_words(joined(text)) for (text,) in writer.write([Prompt(terms) for terms, _ in abnormal])
    ]
    commonest = plain_words(Counter(text for _, text in parts["train"]).most_common(1)[0][0])
    print(f"Trained on {len(training):,} reports")
    for name, texts in (
        ("Generated, greedy", written),
        ("The most common report", [commonest] * len(written)),
    ):
        print(
            name,
            *(f"  {score}: {each}" for score, each in corpus_scores(texts, references, cases).items()),
            sep="\n",
        )
    wins = [
        rouge_l(text, other) > rouge_l(commonest, other)
        for text, other in zip(written, references, strict=True)
    ]
    print(f"Higher ROUGE-L than the most common report: {proportion(np.array(wins), np.array(cases))}")


def speed(count: int = 128) -> None:
    generator = load_generator(SHIPPED, DEMO_WRITER)
    writer, random = load_writer(generator.card.outline, generator.weights), np.random.default_rng(0)
    mean, std = writer.mean.numpy(), writer.std.numpy()
    prompts = [
        Prompt(
            conditions(Statement(draw_case(3, index).findings), Language.ENGLISH),
            random.normal(mean, std, (2, len(mean))),
        )
        for index in range(count)
    ]

    @torch.inference_mode()
    def word_by_word(prompt: Prompt) -> list[str]:
        memory, ids = writer.memory(writer.load_prompts([prompt])), [START]
        while ids[-1] != END and len(ids) <= writer.outline.max_words:
            ids.append(
                int(writer.text(torch.tensor([ids]), use_cache=False, **memory).logits[0, -1].argmax())
            )
        return writer.outline.spelt(ids)

    def batched() -> list[list[str]]:
        return [text for at in range(0, count, 32) for (text,) in writer.write(prompts[at : at + 32])]

    assert batched() == list(map(word_by_word, prompts))
    plain = seconds(lambda: list(map(word_by_word, prompts)), 3)
    compare(f"{count} reports, greedy", "word by word without a cache", plain, seconds(batched, 3))


if __name__ == "__main__":
    benchmarks = {each.__name__: each for each in (open_i, speed)}
    parser = argparse.ArgumentParser(prog="python -m benchmarks.writing")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"some of: {', '.join(benchmarks)}")
    for chosen in parser.parse_args().names or benchmarks:
        benchmarks[chosen]()
