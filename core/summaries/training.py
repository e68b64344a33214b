"""Tariq's two steps: findings to impression, then findings to lay summary. Run again, it resumes."""

import hashlib
import json
import shutil
from collections import Counter
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from core.documents.stored import dump_document
from core.files import write_whole
from core.model_folders import README, require_new, saving, write_texts
from core.prediction.cache import finish_runs, run_folder
from core.summaries.corpus import FEWEST, Corpus, Report
from core.summaries.results import model_card, results_document
from core.summaries.summariser import CARD, RESULTS, Summariser, SummariserCard
from core.summaries.targets import REVIEWED, USED
from core.summaries.teachers import Teacher
from core.summaries.teaching import gather_targets, tally
from core.summaries.testing import try_summariser
from core.workspace import Workspace
from db.summaries import WeakTarget
from domain.errors import CoxaError
from domain.progress import Progress, silent
from domain.recipe import Epoch, unwatched
from domain.records import LEARNT_FROM, Split
from domain.summaries import Level, SummaryRecipe
from domain.wording import counted, tallied
from models.backbone import CONFIG, language_model_folder
from models.summaries.generating import convert
from models.summaries.prompts import Pair, prompt
from models.summaries.tuning import copy_tokenizer, fine_tune
from models.training.loop import Run

SIZE_STEP = 4
REHEARSED = 3  # step two repeats one impression in this many, or the model would forget its expert reader
MIN_LANGUAGE_SHARE = 0.1


def train_summariser(
    workspace: Workspace,
    folder: Path,
    corpus: Corpus,
    teacher: Teacher,
    recipe: SummaryRecipe,
    progress: Progress = silent,
) -> Summariser:
    def take_step(
        stage: str, start: Path, training: Sequence[Pair], validation: Sequence[Pair], epochs: int
    ) -> tuple[Path, list[Epoch]]:
        own = run_folder(workspace, str(start), training, validation, epochs, recipe.seed)
        run = Run(training, validation, epochs, recipe.seed, own / "run.safetensors")
        return own / "tuned", fine_tune(
            start, run, own / "tuned", stage=stage, progress=progress, on_epoch=unwatched
        )

    require_new(folder)
    base = _t5_folder(recipe.base)
    targets = gather_targets(workspace, corpus, teacher, progress)
    taught, held_back = (_usable(targets, split, recipe) for split in LEARNT_FROM)
    impressions, others = (list(map(_expert_pair, corpus.part(split))) for split in LEARNT_FROM)
    first, history = take_step("Step one: impressions", base, impressions, others, recipe.epochs)

    loss_by_size, finished, validation = {}, [first], [pair for _, pair in held_back]
    for size in training_sizes(len(taught), recipe.sizes):
        pairs = [pair for _, pair in taught[:size]] + [
            _expert_pair(each) for each, _ in taught[:size:REHEARSED]
        ]
        tuned, epochs = take_step(
            f"Step two: {size:,} lay summaries", first, pairs, validation, recipe.lay_epochs
        )
        loss_by_size[size] = [epoch.validation_loss for epoch in epochs]
        finished.append(tuned)
    languages = Counter(report.language for report, _ in taught)
    card = SummariserCard(
        version=_version(tuned),
        recipe=recipe,
        teacher=teacher.name,
        languages=tuple(
            sorted(each for each, n in languages.items() if n >= MIN_LANGUAGE_SHARE * len(taught))
        ),
        synthetic=corpus.synthetic,
        impressions=len(impressions),
        targets=tally(targets),
        left_out=corpus.left_out,
        history=history + epochs,
        loss_by_size=loss_by_size,
        trained_on=date.today(),
    )
    summariser = Summariser(folder, card)
    _save(summariser, tuned, base, corpus, progress)
    finish_runs(workspace, (each.parent for each in finished))
    return summariser


def training_sizes(most: int, count: int) -> list[int]:
    return sorted({size for step in range(count) if (size := most // SIZE_STEP**step)})


def _t5_folder(name: str) -> Path:
    folder = language_model_folder(name)
    try:
        is_t5 = json.loads((folder / CONFIG).read_bytes())["model_type"] in ("t5", "mt5")
    except ValueError, LookupError, TypeError:
        is_t5 = False
    if not is_t5:
        raise CoxaError(f"{name} is not a T5 model.")
    return folder


def _expert_pair(report: Report) -> Pair:
    return Pair(prompt(report.findings, Level.EXPERT), report.impression)


def _usable(
    targets: Sequence[tuple[Report, WeakTarget]], split: Split, recipe: SummaryRecipe
) -> list[tuple[Report, Pair]]:
    """In the order of their digests, so that any first part of them is a random sample."""
    states = set(USED) & set(REVIEWED if recipe.reviewed_only else USED)
    own = sorted((each for each in targets if each[0].split is split), key=lambda each: each[0].digest[::-1])
    usable = [
        (report, Pair(prompt(report.findings, Level.LAY), target.body))
        for report, target in own
        if target.state in states
    ]
    if len(usable) < FEWEST[split]:
        outcomes = tallied(tally(own)) or "none"
        raise CoxaError(
            f"The {split} part has {counted(len(usable), 'usable target')} and needs {FEWEST[split]} "
            f"(written: {outcomes}); review them on the Summaries page, or choose another teacher."
        )
    return usable


def _version(tuned: Path) -> str:
    with min(tuned.glob("*.safetensors")).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:12]


def _save(summariser: Summariser, tuned: Path, base: Path, corpus: Corpus, progress: Progress) -> None:
    """With its test results."""
    with saving(summariser.folder) as whole:
        shutil.copytree(tuned, whole)
        untuned = whole.with_name("untuned")  # it goes with the scratch folder
        convert(tuned, whole)
        convert(base, untuned)
        copy_tokenizer(base, untuned)
        results = results_document(summariser, try_summariser(whole, untuned, corpus, progress))
        write_whole(whole / RESULTS, dump_document(results))
        write_texts(whole, {CARD: summariser.card.model_dump_json(indent=2), README: model_card(results)})
