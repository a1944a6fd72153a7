"""Systematic resampling of weighted hypotheses."""

import numpy as np

from coop_search.core.arrays import Floats, Ints


def resample(weights: Floats, count: int, offset: float = 0.5) -> Ints:
    """The rows at `count` evenly spaced quantiles of the weights. `offset`, from 0 to 1, shifts them all."""
    quantiles = weights.sum() * (np.arange(count) + offset) / count
    return np.minimum(np.searchsorted(weights.cumsum(), quantiles), len(weights) - 1)
