"""Writing with a T5 on the CPU, through CTranslate2: 8-bit weights, and batches that shed what is done."""

from collections.abc import Sequence
from pathlib import Path

from domain.progress import Progress, silent
from models.summaries.prompts import load_tokenizer

QUICK = "int8"  # the subfolder with the converted weights
MAX_NEW_TOKENS = 256
BATCH = 16  # a larger one is slower: more is padding, and less fits the cache
A_REPORTED_STEP = 16 * BATCH


def convert(trained: Path, folder: Path) -> None:
    from ctranslate2.converters import TransformersConverter

    class Converter(TransformersConverter):  # type: ignore[misc]
        def load_model(self, model_class: type, name: str, **options: object) -> object:
            model = super().load_model(model_class, name, **options)
            # The converter scales the outputs of a tied T5, and transformers calls every T5 tied.
            model.config.tie_word_embeddings = model.config.scale_decoder_outputs
            return model

    Converter(str(trained)).convert(str(folder / QUICK), quantization="int8")


def generate(folder: Path, prompts: Sequence[str], progress: Progress = silent) -> list[str]:
    """Greedily. Equal prompts are answered once."""
    from ctranslate2 import Translator

    translator, tokenizer = Translator(str(folder / QUICK)), load_tokenizer(folder)
    ids = tokenizer.get_vocab()
    distinct, written = sorted(set(prompts), key=lambda each: (len(each), each)), dict[str, str]()
    for start in range(0, len(distinct), A_REPORTED_STEP):
        progress("Summarising", start, len(distinct))
        some = distinct[start : start + A_REPORTED_STEP]
        results = translator.translate_batch(
            [tokenizer.encode(each).tokens for each in some],
            max_batch_size=BATCH,
            beam_size=1,
            max_decoding_length=MAX_NEW_TOKENS,
        )
        for each, result in zip(some, results, strict=True):
            written[each] = tokenizer.decode([ids[token] for token in result.hypotheses[0] if token in ids])
    return [written[each].strip() for each in prompts]
