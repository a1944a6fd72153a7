"""Each cell's mean count, from its own looks, the road through it and its surroundings.

Looks a second apart see the same targets, so evidence is measured in seconds of exposure E, not in looks.
With a Gamma prior of mean m that is worth K seconds, C target-seconds give the rate (C + K m) / (E + K). The
road and the surroundings each give such a prior for moving targets. Standing ones pile up in single cells,
and get theirs from the moving ones.
"""

import math
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.targets.forecast.evidence import COUNT, EXPOSURE, GLANCE_S, STANDING, TRACKED


class Pooling(NamedTuple):
    """How much a cell borrows from others. Fitted once, over the bundled worlds and three made-up towns."""

    straight_s: float = 15.0  # how long a target keeps to its line
    road_share: float = 0.9
    road_s: float = 75.0
    nearby_radii: float = 0.15  # the surroundings' reach, in radii of the footprint
    nearby_share: float = 0.32
    nearby_s: float = 3.0
    unseen_weight: float = 0.045  # of the overall rate, against surroundings that have all been seen
    unseen_share: float = 0.65
    standing_share: float = 0.165
    standing_s: float = 13.0


@compiled
def _blur(first: Floats, second: Floats, kept: float) -> None:
    """In place, by a kernel that sums to 1 and falls by `kept` with each cell along a row or a column.

    Each cell waits for the one before it, so two layers take no longer than one.
    """
    rows, columns = first.shape
    for row in range(rows):
        one = other = 0.0
        for column in range(columns):
            one = first[row, column] = first[row, column] + kept * one
            other = second[row, column] = second[row, column] + kept * other
        one = first[row, columns - 1] = one / (1 - kept**2)
        other = second[row, columns - 1] = other / (1 - kept**2)
        for column in range(columns - 2, -1, -1):
            one = first[row, column] = first[row, column] + kept * one
            other = second[row, column] = second[row, column] + kept * other
    for layer in (first, second):
        for row in range(1, rows):
            for column in range(columns):
                layer[row, column] += kept * layer[row - 1, column]
        for column in range(columns):
            layer[rows - 1, column] /= 1 - kept**2
        for row in range(rows - 2, -1, -1):
            for column in range(columns):
                layer[row, column] += kept * layer[row + 1, column]
        for row in range(rows):
            for column in range(columns):
                layer[row, column] *= (1 - kept) ** 4


@compiled
def nearby_rates(sums: Floats, scale: float, radius_cells: float, overall: float, pooling: Pooling) -> Floats:
    """The mean rate of the cells that have been seen around each, or the overall rate far from any."""
    rows, columns = sums.shape[:2]
    seen, rates = np.empty((rows, columns)), np.empty((rows, columns))
    for row in range(rows):
        for column in range(columns):
            per_second = scale / (scale * sums[row, column, EXPOSURE] + GLANCE_S)
            seen[row, column] = per_second * sums[row, column, EXPOSURE]
            rates[row, column] = per_second * sums[row, column, COUNT]
    kept = math.exp(-1 / (pooling.nearby_radii * radius_cells))
    _blur(seen, rates, kept)
    unseen = pooling.unseen_weight * pooling.unseen_share * overall
    for row in range(rows):
        for column in range(columns):
            rates[row, column] = (max(rates[row, column], 0.0) + unseen) / (
                seen[row, column] + pooling.unseen_weight
            )
    return rates


@compiled
def pooled_rates(sums: Floats, scale: float, roads: Floats, nearby: Floats, pooling: Pooling) -> Floats:
    rates = np.empty((len(roads), roads.shape[1]))
    for row in range(rates.shape[0]):
        for column in range(rates.shape[1]):
            exposure_s, count_s = scale * sums[row, column, EXPOSURE], scale * sums[row, column, COUNT]
            tracked = sums[row, column, TRACKED]
            standing_s = count_s * (sums[row, column, STANDING] / tracked if tracked > 0 else 1.0)
            on_road = pooling.road_s * pooling.road_share * roads[row, column]
            moving = (count_s - standing_s + on_road) / (exposure_s + pooling.road_s)
            moving += (
                pooling.nearby_s
                * pooling.nearby_share
                * nearby[row, column]
                / (exposure_s + pooling.nearby_s)
            )
            queued = pooling.standing_s * pooling.standing_share * moving
            rates[row, column] = max(moving + (standing_s + queued) / (exposure_s + pooling.standing_s), 0.0)
    return rates
