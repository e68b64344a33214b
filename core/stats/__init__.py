"""Each statistic once, as a pure function."""

from core.stats.classification import auc, youden_threshold
from core.stats.intervals import Estimate, clustered_estimate, proportion

__all__ = ["Estimate", "auc", "clustered_estimate", "proportion", "youden_threshold"]
