"""Tells a wrong model from a noisy sensor: its errors are alike at neighbouring places."""

import numpy as np

from coop_search.core.arrays import Floats, Singles

REACHES = 0.12, 0.4  # over which errors are compared: a rich model soaks up the broad ones
CLIP_MEDIANS = 3.0  # beyond which an error is an outlier, and counts no more
CHANCE_SIGMAS = 1.5  # of the likeness that independent errors would show, which is forgiven


def separations(x: Floats, y: Floats) -> Singles:
    """From each sample to each other."""
    east, north = x.astype(np.float32), y.astype(np.float32)
    return np.sqrt((east[:, None] - east) ** 2 + (north[:, None] - north) ** 2)


def redundancy(distances: Singles, residuals: Floats) -> float:
    """How many samples are worth one independent sample: about 1 if the model fits (Conley, 1999)."""
    limit = max(CLIP_MEDIANS * np.median(abs(residuals)), min(np.sqrt(np.mean(residuals**2)), 2))
    clipped = np.clip(residuals, -limit, limit).astype(np.float32)
    clipped -= clipped.mean()
    most = 1.0
    for reach in REACHES:
        nearness = np.maximum(1 - distances / reach, 0) ** 2
        chance = np.sqrt(2 * max(np.vdot(nearness, nearness) - len(clipped), 0)) / len(clipped)
        most = max(
            most, float(clipped @ nearness @ clipped / (clipped @ clipped + 1e-30) - CHANCE_SIGMAS * chance)
        )
    return most
