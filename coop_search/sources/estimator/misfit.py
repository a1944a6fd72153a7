"""Tells a wrong model from a noisy sensor: its errors are alike at neighbouring places."""

import numpy as np

from coop_search.core.arrays import Floats, Singles

REACH = 0.15  # over which errors are compared
CLIP_SIGMAS = 2.5


def separations(x: Floats, y: Floats) -> Singles:
    """From each sample to each other."""
    east, north = x.astype(np.float32), y.astype(np.float32)
    return np.sqrt((east[:, None] - east) ** 2 + (north[:, None] - north) ** 2)


def redundancy(distances: Singles, residuals: Floats, weights: Floats) -> float:
    """How many samples are worth one independent sample: about 1 if the model fits (Conley, 1999).

    `weights` allow for the likeness that the model itself expects.
    """
    limit = CLIP_SIGMAS * np.sqrt(np.mean(residuals**2))
    clipped = np.clip(residuals, -limit, limit)
    weighted = (weights * clipped).astype(np.float32)
    alike = weighted @ np.exp(-((distances / REACH) ** 2)) @ weighted
    return max(float(alike / (weighted @ clipped + 1e-30)), 1.0)
