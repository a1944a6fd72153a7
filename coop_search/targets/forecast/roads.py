"""The roads that tracks reveal.

A target that drives through a cell has come along a line and goes on along it. So counts are smoothed along
the direction of travel, by a weight k that falls with the driving time between two cells:

    rate(cell) = sum of k count / sum of k exposure

That pools the looks along a road without smearing it sideways, and carries it on beyond what has been seen.
"""

import math

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.targets.forecast.evidence import (
    COUNT,
    EAST,
    EAST_SPEED,
    EXPOSURE,
    HEADINGS,
    NORTH,
    NORTH_SPEED,
    TRACKED,
    WEIGHT,
    Streams,
)

ROAD_END_S = 2.0  # where the weighted exposure falls to this, a road is as likely to have ended
LEAST_COUNT_S = 0.3
LENGTHS = 3.5  # of the weight's decay, to which a line is followed


@compiled
def road_rates(
    sums: Floats, streams: Streams, scale: float, straight_cells_per_mps: float, most_cells: int
) -> Floats:
    """Moving targets in each cell. The weight falls by e over `straight_cells_per_mps` times the speed."""
    rows, columns = sums.shape[:2]
    rates = np.zeros((rows, columns))
    line, behind_s = np.empty((2 * most_cells + 1, 2), np.int64), np.empty(2 * most_cells + 1)
    for row in range(rows):
        for column in range(columns):
            if sums[row, column, TRACKED] <= 0:
                continue
            for heading in range(HEADINGS):
                weight = streams[row, column, heading, WEIGHT]
                count_s = scale * sums[row, column, COUNT] * weight / sums[row, column, TRACKED]
                if count_s < LEAST_COUNT_S:
                    continue
                east_mps = streams[row, column, heading, EAST_SPEED] / weight
                north_mps = streams[row, column, heading, NORTH_SPEED] / weight
                major_mps = max(abs(east_mps), abs(north_mps))
                length = max(major_mps * straight_cells_per_mps, 0.1)
                kept, reach = math.exp(-1 / length), min(int(LENGTHS * length) + 1, most_cells)
                x = column + 0.5 + streams[row, column, heading, EAST] / weight
                y = row + 0.5 + streams[row, column, heading, NORTH] / weight

                exposure_s = 0.0
                for point in range(2 * reach + 1):
                    up = math.floor(y + (point - reach) * north_mps / major_mps)
                    across = math.floor(x + (point - reach) * east_mps / major_mps)
                    on_grid = 0 <= up < rows and 0 <= across < columns
                    exposure_s = kept * exposure_s + (scale * sums[up, across, EXPOSURE] if on_grid else 0.0)
                    line[point, 0], line[point, 1], behind_s[point] = (
                        up if on_grid else -1,
                        across,
                        exposure_s,
                    )
                ahead_s, lent_s = 0.0, count_s * kept**reach
                for point in range(2 * reach, -1, -1):
                    up, across = line[point, 0], line[point, 1]
                    ahead_s *= kept
                    if up >= 0:
                        rates[up, across] += lent_s / (behind_s[point] + ahead_s + ROAD_END_S)
                        ahead_s += scale * sums[up, across, EXPOSURE]
                    lent_s = lent_s / kept if point > reach else lent_s * kept
    return rates
