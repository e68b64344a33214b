"""Training a generator, and saving it."""

from collections import Counter
from collections.abc import Sequence, Set
from datetime import date
from pathlib import Path

from core.model_folders import require_new
from core.prediction.cache import finish_runs, run_folder
from core.prediction.catalogue import Model
from core.prediction.pictures import DAMAGED
from core.reading.embedding import save_embedding
from core.report_training.corpus import (
    Pair,
    check_there_are_enough,
    encodings_of,
    gather_pairs,
    other_reports,
)
from core.report_training.kept import Taught, keep_taught, wording
from core.reports.sections import plain_text
from core.stats.similarity import plain_words
from core.workspace import Workspace
from core.writing.generator import Generator, GeneratorCard
from core.writing.privacy import shareable_words
from core.writing.targets import NO_FRACTURE, conditions, our_targets, paper_words
from domain.progress import Progress, silent, tracked
from domain.recipe import GeneratorMethod, GeneratorRecipe, OnEpoch, unwatched
from domain.records import LEARNT_FROM, Split
from models.runtime import Array
from models.training.loop import Run
from models.writing.factory import trained_weights
from models.writing.glove import train_glove
from models.writing.prompts import Lesson, Outline, Prompt

MAX_WORDS = {GeneratorMethod.OURS: 80, GeneratorMethod.PAALVAST: 40}
CORPUS_ALONE_FROM = 1000  # reports; a smaller one is joined by the paired training reports
MIN_REPORTS_A_LANGUAGE = 20


def train_generator(
    workspace: Workspace,
    folder: Path,
    model: Model,
    recipe: GeneratorRecipe,
    progress: Progress = silent,
    on_epoch: OnEpoch = unwatched,
) -> Generator:
    require_new(folder)
    pairs, left_out = gather_pairs(workspace, model, each_case_a_patient=recipe.each_case_a_patient)
    training = [pair for pair in pairs if pair.split is Split.TRAIN]
    shareable = shareable_words((pair.patient, pair.reading.text) for pair in training)
    views = encodings_of(workspace, model, [pair.case for pair in pairs], progress)
    taught = [
        (pair, own)
        for pair in tracked(pairs, len(pairs), "Reading reports", progress)
        if views.get(pair.case) and (own := _lessons(pair, views[pair.case], shareable, recipe.method))
    ]
    left_out += Counter({DAMAGED: len(pairs) - len(views)})
    left_out += Counter({"no sentence that a classifier could vouch for": len(views) - len(taught)})
    check_there_are_enough([pair.split for pair, _ in taught], left_out)
    lessons = {
        split: [each for pair, some in taught if pair.split is split for each in some]
        for split in LEARNT_FROM
    }
    languages = Counter(pair.language for pair, _ in taught if pair.split is Split.TRAIN)

    vectors, corpus = dict[str, Array](), dict[str, int]()
    if recipe.method is GeneratorMethod.PAALVAST:
        vectors, corpus = _word_vectors(workspace, pairs, recipe.seed, progress)
    outline = outline_of(lessons[Split.TRAIN], recipe.method)
    texts_taught = [(each.prompt.conditions, each.words) for part in lessons.values() for each in part]
    checkpoint = run_folder(workspace, model.version, recipe, texts_taught) / "run.safetensors"
    run = Run(lessons[Split.TRAIN], lessons[Split.VALIDATION], recipe.epochs, recipe.seed, checkpoint)
    weights, history = trained_weights(outline, run, vectors, progress, on_epoch)
    card = GeneratorCard(
        outline=outline,
        classifier=model.name,
        classifier_version=model.version,
        languages=tuple(
            sorted(language for language, count in languages.items() if count >= MIN_REPORTS_A_LANGUAGE)
        ),
        synthetic=training[0].case.synthetic,
        reports=languages.total(),
        corpus=corpus,
        left_out=left_out,
        history=history,
        seed=recipe.seed,
        trained_on=date.today(),
    )
    generator = Generator(folder.name, card, weights)
    learnt = [pair for pair, _ in taught if pair.split is Split.TRAIN]
    texts = [*(pair.reading.narrative for pair in learnt), *(" ".join(each.words) for each in run.training)]
    keep_taught(
        workspace,
        generator,
        Taught(cases=[pair.case.code for pair in learnt], wordings=set(map(wording, texts))),
    )
    generator.save(folder)
    finish_runs(workspace, [checkpoint.parent])
    return generator


def outline_of(lessons: Sequence[Lesson], method: GeneratorMethod) -> Outline:
    return Outline(
        method=method,
        words=tuple(sorted({word for lesson in lessons for word in lesson.words})),
        conditions=tuple(sorted({name for lesson in lessons for name in lesson.prompt.conditions})),
        encoding_size=next((len(view) for lesson in lessons for view in lesson.prompt.views), 1),
        max_words=MAX_WORDS[method],
    )


def _lessons(
    pair: Pair, views: Sequence[Array], shareable: Set[str], method: GeneratorMethod
) -> list[Lesson]:
    if method is GeneratorMethod.OURS:
        targets = our_targets(pair.reading, shareable)
        return [Lesson(Prompt(conditions(stated, pair.language), views), words) for stated, words in targets]
    fixed = NO_FRACTURE[pair.language].split()
    words = [word for word in paper_words(pair.reading, pair.language) if word in shareable or word in fixed]
    return [Lesson(Prompt([pair.language], views), words)]


def _word_vectors(
    workspace: Workspace, pairs: Sequence[Pair], seed: int, progress: Progress
) -> tuple[dict[str, Array], dict[str, int]]:
    """From whole reports, headers and all, so that they can also suggest what an unknown header opens."""
    parts = {
        "text-only reports": list(
            map(plain_text, other_reports(workspace, pairs, synthetic=pairs[0].case.synthetic))
        )
    }
    if len(parts["text-only reports"]) < CORPUS_ALONE_FROM:
        parts["paired training reports"] = [pair.reading.text for pair in pairs if pair.split is Split.TRAIN]
    vectors = train_glove([plain_words(text) for texts in parts.values() for text in texts], seed, progress)
    save_embedding(workspace.folder, vectors)
    return vectors, {name: len(texts) for name, texts in parts.items()}
