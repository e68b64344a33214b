"""The principal components of the films' features."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.decomposition import PCA

from core.audit.sample import Sample
from core.stats.rows import Floats

FOR_MODELS, FOR_THE_MAP = 10, 50
ROWS_TO_LEARN_FROM = 25_000  # more would not move the axes


@dataclass(frozen=True)
class Components:
    features: NDArray[np.float32]  # as they were given
    scores: Floats  # (cases, components)
    explained: Floats

    @property
    def leading(self) -> Floats:
        """Scaled together, so that a penalty treats them as it does a standardised covariate."""
        return np.asarray(self.scores[:, :FOR_MODELS] / (self.scores[:, 0].std() or 1))


def principal_components(sample: Sample) -> Components | None:
    if sample.features is None or not np.ptp(sample.features, axis=0).any():
        return None
    learning = sample.features[thinned(sample.reference)]
    fitted = PCA(min(FOR_THE_MAP, *learning.shape), random_state=0, copy=False).fit(learning)
    scores = fitted.transform(sample.features).astype(float)
    return Components(sample.features, scores, fitted.explained_variance_ratio_)


def thinned(rows: NDArray[np.bool_], most: int = ROWS_TO_LEARN_FROM) -> NDArray[np.intp]:
    return np.sort(np.random.default_rng(0).permutation(np.flatnonzero(rows))[:most])
