"""Model-written reports and summaries, the faults that are planted in them, and tiny models."""

import itertools
import tomllib
from pathlib import Path

from sqlalchemy import select

from core.demo.synthetic import draw_case
from core.intake import run_import
from db import Case
from tests.support import table

KINDS = ("missing", "added", "cause", "side", "number", "negation", "certainty")


def pairs(name):
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))["pairs"]


def planted(pair):
    """Each kind with its faulty summary."""
    for kind in KINDS:
        if kind in pair:
            words, replacement = pair[kind]
            assert words in pair["summary"], words
            yield kind, pair["summary"].replace(words, replacement, 1)


def import_reports(workspace, folder, reports):
    """One patient each; gives the cases' codes by report."""
    rows = ([f"A{n}", f"P{n}", report] for n, report in enumerate(reports))
    run_import(workspace, [], table(folder / "reports.csv", ["accession", "patient_id", "report"], *rows))
    with workspace.read() as session:
        return {case.original.body: case.code for case in session.scalars(select(Case))}


def dictated(count):
    """Synthetic reports, each with findings and a conclusion."""
    reports = (draw_case(5, index).report for index in itertools.count())
    return list(
        itertools.islice((each for each in reports if "IMPRESSION" in each or "Conclusion" in each), count)
    )


def tiny_tokenizer(folder, words, **special):
    from tokenizers import Tokenizer, models, pre_tokenizers, processors
    from transformers import PreTrainedTokenizerFast

    vocabulary = {word: index for index, word in enumerate(["<pad>", "</s>", "<unk>", *sorted(set(words))])}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.post_processor = processors.TemplateProcessing("$A </s>", special_tokens=[("</s>", 1)])
    named = {"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **named, **special).save_pretrained(folder)
    return len(vocabulary)


def tiny_t5(folder, words):
    import torch
    from transformers import T5Config, T5ForConditionalGeneration

    torch.manual_seed(0)
    shape = {"d_model": 32, "d_kv": 8, "d_ff": 64, "num_layers": 1, "num_heads": 4}
    config = T5Config(vocab_size=tiny_tokenizer(folder, words), decoder_start_token_id=0, **shape)
    T5ForConditionalGeneration(config).save_pretrained(folder)
    return folder
