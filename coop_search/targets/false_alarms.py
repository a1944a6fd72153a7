"""Keeping a map non-negative once the expected false alarms have been subtracted from it.

The subtraction leaves each cell unbiased, but leaves noise of both signs in the empty ones. Clipping at zero
would keep the positive half of that noise, and inflate the total. So a cell with the estimate x and the noise
variance v becomes (Breiman's non-negative garrote)

    max(x - k v / x, 0) where x > 0, and 0 elsewhere

with the one k that leaves the total unchanged. Cells that stand well above their noise barely change.
"""

import numpy as np

from coop_search.core.arrays import Floats


def without_noise(estimates: Floats, variances: Floats) -> Floats:
    """Cells whose variance is 0 stay as they are. The others keep their total, or 0 if that is negative."""
    noisy = variances > 0
    if not noisy.any():
        return estimates
    cleaned = np.where(noisy, 0.0, estimates)
    positive = noisy & (estimates > 0)
    values = estimates[positive]
    slopes = variances[positive] / values
    order = np.argsort(slopes / values)  # the most significant first
    # Keeping only the first n cells gives one k for each n. The true one is the largest.
    k = np.max((values[order].cumsum() - estimates[noisy].sum()) / slopes[order].cumsum(), initial=0.0)
    cleaned[positive] = np.maximum(values - k * slopes, 0.0)
    return cleaned
