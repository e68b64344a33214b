"""Cases' scores and features, kept so that auditing again runs no network on the same films."""

import hashlib
import io
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import batched, tee

import numpy as np

from core.files import write_whole
from core.film_store import load_film
from core.prediction.cache import is_cached
from core.prediction.catalogue import Model
from core.prediction.pictures import each_readable, model_picture
from core.prediction.scoring import assess_cases
from core.workspace import Workspace
from db import Case
from domain.progress import Progress, silent, tracked
from models.features import Picture
from models.inception import SIDE, inception_features
from models.runtime import Array
from models.team import spread

CASES_A_FILE = 500
NOTHING = np.empty(0, np.float32)  # for a case whose every film is refused


def model_outputs(
    workspace: Workspace, model: Model, cases: Sequence[Case], progress: Progress
) -> dict[Case, Array]:
    """The probability of a fracture, and then the views' mean encoding."""

    def work(some: Sequence[Case]) -> Iterator[tuple[Case, Array]]:
        for case, assessed in assess_cases(workspace, model, some, silent):
            p = assessed.conclusion.p_fracture
            yield case, NOTHING if p is None else np.insert(np.mean(assessed.encodings, axis=0), 0, p)

    return _kept(workspace, model.version, cases, work, "Running the model", progress)


def inception_outputs(
    workspace: Workspace, cases: Sequence[Case], progress: Progress, *, pretrained: bool
) -> dict[Case, Array]:
    def pictures(case: Case) -> list[Picture | None]:
        return [model_picture(load_film(workspace, film), SIDE) for film in case.films]

    def work(some: Sequence[Case]) -> Iterator[tuple[Case, Array]]:
        ahead, behind = tee(each_readable(pictures, some))
        features = spread(partial(_mean_features, pretrained=pretrained), (each for _, each in ahead))
        return ((case, own) for own, (case, _) in zip(features, behind, strict=True))

    name = "inception" if pretrained else "inception-random"
    return _kept(workspace, name, cases, work, "Running Inception-v3", progress)


def _mean_features(pictures: Sequence[Picture | None], *, pretrained: bool) -> Array:
    seen = [inception_features(picture, pretrained=pretrained) for picture in pictures if picture is not None]
    return np.mean(seen, axis=0) if seen else NOTHING


def _kept(
    workspace: Workspace,
    network: str,
    cases: Sequence[Case],
    work: Callable[[Sequence[Case]], Iterator[tuple[Case, Array]]],
    stage: str,
    progress: Progress,
) -> dict[Case, Array]:
    """Without the cases that have a damaged film, which are tried again the next time."""
    folder = workspace.cache / "audit" / network
    known: dict[str, Array] = {}
    for path in filter(is_cached, folder.glob("*.npz")):
        with np.load(path) as stored:
            known |= dict(stored)
    keys = {
        case: hashlib.sha256("".join(film.digest for film in case.films).encode()).hexdigest()[:32]
        for case in cases
    }
    new = {key: case for case, key in keys.items() if key not in known}
    outputs = tracked(work(list(new.values())), len(new), stage, progress)
    for batch in batched(((keys[case], output) for case, output in outputs), CASES_A_FILE):
        np.savez(buffer := io.BytesIO(), allow_pickle=False, **dict(batch))
        write_whole(folder / f"{batch[0][0]}.npz", buffer.getvalue())
        known |= batch
    return {case: known[key] for case, key in keys.items() if key in known}
