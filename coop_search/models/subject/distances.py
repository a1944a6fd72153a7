"""How far from the last known position a lost hiker is found."""

import math
from statistics import NormalDist

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.settings import Point
from coop_search.models.site.grid import Grid

SHARES = (0.25, 0.5, 0.75, 0.95)
# The distances that hold those shares, from R. J. Koester's "Lost Person Behavior", as SAREnv uses them.
HIKER_KM = {
    "flat-temperate": (0.6, 1.8, 3.2, 9.9),
    "flat-dry": (1.3, 2.1, 6.6, 13.1),
    "mountains-temperate": (1.1, 3.1, 5.8, 18.3),
    "mountains-dry": (1.6, 3.2, 6.5, 19.3),
}
NEAR_CELLS = 8  # within which the density varies too much across a cell for its centre to stand for it


def chances_by_distance(grid: Grid, last_seen_m: Point, distances_km: tuple[float, ...]) -> Floats:
    """Of each cell, by a log-normal distance in any direction. What they lack of 1 is off the grid."""
    sigma, mu = np.polyfit(list(map(NormalDist().inv_cdf, SHARES)), np.log(distances_km) + math.log(1000), 1)
    away_m = np.maximum(np.hypot(*(grid.centres_m() - last_seen_m).T), grid.cell_m / 3)
    chances = np.exp(-(((np.log(away_m) - mu) / sigma) ** 2) / 2) / (sigma * math.tau**1.5 * away_m**2)
    chances *= grid.cell_m**2
    near = away_m < NEAR_CELLS * grid.cell_m
    if near.sum() > 3 * NEAR_CELLS**2:  # the whole disc is on the grid
        chances[near] += 1e-300 * (away_m[near] == away_m.min())
        chances[near] *= NormalDist(mu, sigma).cdf(math.log(NEAR_CELLS * grid.cell_m)) / chances[near].sum()
    return chances / max(chances.sum(), 1.0)
