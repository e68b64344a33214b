"""Image, patient and process as evidence, alone and together: the paper's Figures 2 and 4."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations

import numpy as np

from core.audit.cleaning import Cleaning
from core.audit.components import Components
from core.audit.curves import Ranking, ranking_charts
from core.audit.matched import statistic_cells
from core.audit.multimodal import IMAGE, Multimodal, Term, log_odds
from core.audit.regression import logistic
from core.audit.sample import FOLDED, Fold, Sample
from core.audit.variables import PREDICTORS
from core.documents import Block, Cell, Heading, Paragraph, Table
from core.evaluation.wording import DECIMALS
from core.stats.calls import Flags
from core.stats.rows import Floats

type Sources = tuple[str, ...]


def combining_section(sample: Sample, components: Components | None) -> Iterator[Block]:
    """The model's score is learnt from only where the model has not learnt from the case."""
    if not sample.names(*PREDICTORS):
        return
    yield Heading("Combining evidence")
    name = next(iter(sample.scores))
    images = [(f"the score of {name}", _score(sample), sample.held_back, "validation")]
    if components:
        images.insert(0, ("ten components", components.leading, ~sample.tested, "training"))
    for label, image, learning, part in images:
        if not (folds := sample.folds(learning)):
            yield Paragraph(f"There are too few cases to combine {label} with the covariates.")
            continue
        fitted = FOLDED if len(folds) > 1 else f"on the {part} patients"
        note = f"Logistic regressions, fitted {fitted}. The image is {label}."
        yield from _combinations(sample, label, image, folds, note, with_charts=image is images[0][1])


def fit_multimodal(sample: Sample) -> Multimodal | None:
    """On the validation patients or, where those are too few, on the test patients."""
    rows = next(filter(sample.is_enough, (sample.held_back, sample.tested)), None)
    if rows is None or not (names := sample.names(*PREDICTORS)):
        return None
    cleaning = _cleaning(sample, rows)
    cleaned = cleaning.clean({name: sample.columns[name][rows] for name in names})
    blocks = [_score(sample)[rows], *(cleaning.block(name, cleaned[name]) for name in names)]
    fitted = logistic(np.hstack(blocks), sample.fractured[rows])
    weights = np.split(fitted.weights, np.cumsum([block.shape[1] for block in blocks])[:-1])
    image, *terms = (
        Term(weights=own.tolist(), mean=(block @ own).mean())
        for block, own in zip(blocks, weights, strict=True)
    )
    prevalent = float(log_odds(sample.fractured[rows].mean()))
    return Multimodal(
        synthetic=sample.synthetic,
        cleaning=cleaning,
        intercept=fitted.intercept,
        # From the prevalence, as a few very sure scores would drag the mean log odds far from any real case.
        image=Term(
            weights=image.weights, mean=prevalent - fitted.intercept - sum(each.mean for each in terms)
        ),
        covariates=dict(zip(names, terms, strict=True)),
    )


def _score(sample: Sample) -> Floats:
    """A probability as log odds; any other score in standard deviations."""
    scores = next(iter(sample.scores.values()))[:, None]
    if np.nanmin(scores) >= 0 and np.nanmax(scores) <= 1:
        return log_odds(scores)
    return np.asarray((scores - np.nanmean(scores)) / (np.nanstd(scores) or 1))


def _cleaning(sample: Sample, rows: Flags) -> Cleaning:
    has_training = sample.is_enough(~sample.tested)
    return sample.cleaning if has_training else Cleaning.learn(sample.variables, rows)


def _combinations(
    sample: Sample, label: str, image: Floats, folds: Sequence[Fold], note: str, *, with_charts: bool
) -> Iterator[Block]:
    groups = [group.value for group in PREDICTORS if sample.names(group)]
    every = [each for size in range(len(groups) + 1) for each in combinations([IMAGE, *groups], size + 1)]
    predicted = sample.out_of_sample(folds, partial(_predict, sample, image, every))
    scores = dict(zip(every, predicted.T, strict=True))
    rankings = {_named(sources): _ranking(sample, each) for sources, each in scores.items()}
    rows: list[list[Cell]] = []
    for sources, each in scores.items():
        without = scores.get(sources[1:]) if sources[0] == IMAGE else None
        gain = [None, None] if without is None else _gain(sample, each, without)
        rows.append([_named(sources), rankings[_named(sources)].auc, *gain])
    yield Table(
        f"Combinations with {label}", ("Evidence", "AUC", "Added by the image", "p"), rows, note, DECIMALS
    )
    if with_charts:
        yield from ranking_charts(f"Figure 2c. Combinations with {label}", rankings)

    rows, rankings = [], {}
    for covariates in (tuple(groups[: size + 1]) for size in range(len(groups))):
        # Independent evidence adds its log odds. The prior that this counts twice moves no ranking.
        ensemble, joint = scores[IMAGE,] + scores[covariates], scores[IMAGE, *covariates]
        kinds = {"alone": scores[covariates], "naive Bayes": ensemble, "multimodal": joint}
        own = {f"{_named(covariates)}, {kind}": _ranking(sample, each) for kind, each in kinds.items()}
        rows.append(
            [_named(covariates), *(each.auc for each in own.values()), *_gain(sample, joint, ensemble)]
        )
        rankings |= own
    yield Table(
        f"Multimodal against naive Bayes, with {label}",
        ("Covariates", "Alone", "Naive Bayes", "Multimodal", "Multimodal less naive Bayes", "p"),
        rows,
        "Naive Bayes stands for a clinician who adds the model's output to the history as "
        "independent evidence. "
        "It loses where the model already used that history.",
        DECIMALS,
    )
    if with_charts:
        yield from ranking_charts(f"Figure 4. Adding {label} to the covariates", rankings)


def _predict(sample: Sample, image: Floats, every: Sequence[Sources], fold: Fold) -> Floats:
    cleaning = _cleaning(sample, fold.fit)
    cleaned = cleaning.clean(sample.columns)
    blocks = {IMAGE: image} | {
        group.value: cleaning.design({name: cleaned[name] for name in names})
        for group in PREDICTORS
        if (names := sample.names(group))
    }

    def design(sources: Sources, rows: Flags) -> Floats:
        return np.hstack([blocks[source][rows] for source in sources])

    outcome = sample.fractured[fold.fit]
    return np.column_stack(
        [logistic(design(each, fold.fit), outcome)(design(each, fold.scored)) for each in every]
    )


def _ranking(sample: Sample, scores: Floats) -> Ranking:
    return Ranking(sample.truth, scores, sample.area(scores).estimate())


def _gain(sample: Sample, first: Floats, second: Floats) -> list[Cell]:
    gain = sample.area(first) - sample.area(second)
    return [gain.estimate(), statistic_cells(gain.test)[1]]


def _named(sources: Sources) -> str:
    return " + ".join(sources).capitalize()
