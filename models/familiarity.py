"""Whether a film is like the training films, by the Mahalanobis distance of its features."""

from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

from models.runtime import Array

DIRECTIONS = 128
SHRINKAGE = 0.05
TYPICAL_SHARE = 0.99
STRAY = 2.5  # times the median distance
MOST_STRAYS = 0.1  # any more are a kind of film that belongs
MARGIN = 1.35  # for another hospital's films


@dataclass(frozen=True)
class Familiarity:
    mean: Array
    std: Array
    directions: Array
    variances: Array  # along each direction, and last along any other
    limit: Array

    @classmethod
    def learn(cls, training: Array, validation: Array) -> Familiarity:
        offsets = np.abs(training - np.median(training, axis=0))
        training = training[_is_typical(np.linalg.norm(offsets / _floored(offsets.mean(0)), axis=1))]
        mean, std = training.mean(0), _floored(training.std(0))
        _, spread, directions = np.linalg.svd((training - mean) / std, full_matrices=False)
        variances, kept = spread**2 / len(training), min(DIRECTIONS, len(spread) // 2)
        rest = variances[kept:].sum() / (len(mean) - kept)
        variances = np.append(variances[:kept], rest).astype(np.float32) + SHRINKAGE
        parts = (mean, std, np.ascontiguousarray(directions[:kept]), variances)
        unseen = cls(*parts, np.zeros(1, np.float32)).distance(validation)
        return cls(*parts, np.array([_limit(unseen[_is_typical(unseen)])], np.float32))

    @classmethod
    def from_weights(cls, weights: bytes) -> Familiarity:
        return cls(**load(weights))

    def weights(self) -> bytes:
        return save(asdict(self))

    def distance(self, summaries: Array) -> Array:
        centred = (summaries - self.mean) / self.std
        along = (centred @ self.directions.T) ** 2
        across = (centred**2).sum(-1) - along.sum(-1)
        return np.asarray(np.sqrt((along / self.variances[:-1]).sum(-1) + across / self.variances[-1]))

    def accepts(self, summary: Array) -> bool:
        return bool(self.distance(summary) <= self.limit[0])


def _floored(spreads: NDArray[np.floating]) -> Array:
    """A unit that all but never fired in training would otherwise refuse any film that makes it."""
    return np.asarray(np.maximum(spreads + 1e-6, 0.05 * np.quantile(spreads, 0.75)), np.float32)


def _is_typical(distances: NDArray[np.floating]) -> NDArray[np.bool_]:
    """An archive holds the odd scanned form or chest film, which must not become familiar."""
    is_near = np.asarray(distances <= STRAY * np.median(distances))
    return is_near if is_near.mean() >= 1 - MOST_STRAYS else np.ones_like(is_near)


def _limit(unseen: Array) -> float:
    """Few films have not shown their extremes, so a prediction interval may set it wider."""
    from scipy.stats import t

    logs, count = np.log(unseen + 1e-6), len(unseen)
    reach = t.ppf(0.999, count - 1) * logs.std(ddof=1) * np.sqrt(1 + 1 / count)
    widened = np.exp(logs.mean() + min(reach, np.log(STRAY)))
    return float(max(MARGIN * np.quantile(unseen, TYPICAL_SHARE), widened))
