"""The next half minute: the mean traffic, plus what is unusual about the traffic in view, carried along.

What is unusual is the tracks less the streams that the belief expected. Both drive on at their own
velocities, so a platoon is followed, and so is a gap.
"""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.models.site.grid import Grid, cell_at, footprint_cells
from coop_search.targets.forecast.evidence import EAST_SPEED, HEADINGS, NORTH_SPEED, TRACKED, WEIGHT, Streams


@compiled
def _carry(
    cells: Grid,
    forecast: Floats,
    ahead_s: Floats,
    kept: Floats,
    x_m: float,
    y_m: float,
    velocity_mps: tuple[float, float],
    targets: float,
) -> None:
    east_mps, north_mps = velocity_mps
    for leg in range(len(ahead_s)):
        cell = cell_at(cells, x_m + east_mps * ahead_s[leg], y_m + north_mps * ahead_s[leg])
        if cell >= 0:
            forecast[leg, cell // cells.columns, cell % cells.columns] += kept[leg] * targets


@compiled
def forecast_counts(
    cells: Grid,
    corner: tuple[int, int],
    rates: Floats,
    sums: Floats,
    streams: Streams,
    footprints: Floats,
    states: Floats,
    ahead_s: Floats,
    kept: Floats,
) -> Floats:
    """As [time, row, column], for the cells that start at `corner` of the belief's maps.

    `kept` is the share of what is unusual that lasts until each time.
    """
    up, across = corner
    rates, sums, streams = rates[up:, across:], sums[up:, across:], streams[up:, across:]
    forecast = np.empty((len(ahead_s), cells.rows, cells.columns))
    for leg in range(len(ahead_s)):
        for row in range(cells.rows):
            for column in range(cells.columns):
                forecast[leg, row, column] = rates[row, column]
    for track in range(len(states)):
        _carry(
            cells,
            forecast,
            ahead_s,
            kept,
            states[track, 0],
            states[track, 1],
            (states[track, 2], states[track, 3]),
            1.0,
        )
    in_view = np.zeros((cells.rows, cells.columns), np.bool_)
    for uav in range(len(footprints)):
        x_m, y_m, radius_m = footprints[uav, 0], footprints[uav, 1], footprints[uav, 2]
        for cell in footprint_cells(cells, x_m, y_m, radius_m):
            in_view[cell // cells.columns, cell % cells.columns] = True
    for row in range(cells.rows):
        for column in range(cells.columns):
            if not in_view[row, column]:
                continue
            x_m, y_m = (
                cells.west_m + (column + 0.5) * cells.cell_m,
                cells.south_m + (row + 0.5) * cells.cell_m,
            )
            expected = standing = rates[row, column]
            for heading in range(HEADINGS):
                weight = streams[row, column, heading, WEIGHT]
                if weight > 0:
                    moving = expected * weight / sums[row, column, TRACKED]
                    east_mps = streams[row, column, heading, EAST_SPEED] / weight
                    north_mps = streams[row, column, heading, NORTH_SPEED] / weight
                    _carry(cells, forecast, ahead_s, kept, x_m, y_m, (east_mps, north_mps), -moving)
                    standing -= moving
            _carry(cells, forecast, ahead_s, kept, x_m, y_m, (0.0, 0.0), -standing)
    return forecast
