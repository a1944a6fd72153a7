"""The ground that a route covers, as planners take it, and how its rewards change as the route moves.

Each leg covers what newly enters a disc flown along it, with an edge one cell wide. A cell with the reward r
and the chance of a miss q, covered n times, gives r (1 + q + ... + q^(n - 1)).
"""

import math

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.models.site.grid import Grid

BLEND = 0.25  # of a pass, over which the gain of one gives way to that of the next


@compiled
def sweep_leg(
    grid: Grid,
    rewards: Floats,
    misses: Floats,
    passes: Floats,
    ends_m: Floats,
    radius_m: float,
    pulls: Floats,
) -> None:
    """Add a leg to `passes`; or if `pulls` has rows, add to them the gradient at the leg's two ends."""
    per_m = 1 / grid.cell_m
    x0_m, y0_m = ends_m[0, 0] - grid.west_m, ends_m[0, 1] - grid.south_m
    run_m, rise_m = ends_m[1, 0] - ends_m[0, 0], ends_m[1, 1] - ends_m[0, 1]
    outer_m, inner_m = radius_m + grid.cell_m / 2, max(radius_m - grid.cell_m / 2, 0.0)
    per_m2 = 1 / (run_m**2 + rise_m**2 + 1e-9)
    first_row, end_row = _span(y0_m, rise_m, outer_m, per_m, grid.rows)
    first_column, end_column = _span(x0_m, run_m, outer_m, per_m, grid.columns)
    for row in range(first_row, end_row):
        north_m = (row + 0.5) * grid.cell_m - y0_m
        for column in range(first_column, end_column):
            east_m = (column + 0.5) * grid.cell_m - x0_m
            along, start_m2 = min((east_m * run_m + north_m * rise_m) * per_m2, 1.0), east_m**2 + north_m**2
            off_east_m, off_north_m = east_m - along * run_m, north_m - along * rise_m
            off_m2 = off_east_m**2 + off_north_m**2
            if along <= 0 or off_m2 >= outer_m**2 or start_m2 <= inner_m**2:
                continue
            off_m, start_m = math.sqrt(off_m2), math.sqrt(start_m2)
            if not len(pulls):
                passes[row, column] += (min(start_m, outer_m) - max(off_m, inner_m)) * per_m
                continue
            if off_m <= inner_m and start_m >= outer_m:
                continue
            gain = rewards[row, column] * _fading(misses[row, column], passes[row, column]) * per_m
            if off_m > inner_m:
                for end, share in ((0, 1 - along), (1, along)):
                    pulls[end, 0] += gain * share * off_east_m / off_m
                    pulls[end, 1] += gain * share * off_north_m / off_m
            if start_m < outer_m:
                pulls[0, 0] -= gain * east_m / start_m
                pulls[0, 1] -= gain * north_m / start_m


@compiled
def cover_route(grid: Grid, rewards: Floats, misses: Floats, corners_m: Floats, radius_m: float) -> None:
    """Leave in `rewards` only what a route would miss."""
    for leg in range(len(corners_m) - 1):
        (x_m, y_m), (run_m, rise_m) = corners_m[leg], corners_m[leg + 1] - corners_m[leg]
        reach_m, per_m = radius_m + grid.cell_m, 1 / grid.cell_m
        row, end_row = _span(y_m - grid.south_m, rise_m, reach_m, per_m, grid.rows)
        column, end_column = _span(x_m - grid.west_m, run_m, reach_m, per_m, grid.columns)
        west_m, south_m = grid.west_m + column * grid.cell_m, grid.south_m + row * grid.cell_m
        part = Grid(west_m, south_m, grid.cell_m, max(end_row - row, 0), max(end_column - column, 0))
        passes = np.zeros((part.rows, part.columns))
        sweep_leg(part, rewards, misses, passes, corners_m[leg : leg + 2], radius_m, np.empty((0, 2)))
        for (north, east), share in np.ndenumerate(passes):
            rewards[row + north, column + east] *= 1 - share * (1 - misses[row + north, column + east])


@compiled
def _span(start_m: float, run_m: float, reach_m: float, per_m: float, count: int) -> tuple[int, int]:
    low, high = (start_m + min(run_m, 0.0) - reach_m) * per_m, (start_m + max(run_m, 0.0) + reach_m) * per_m
    return max(math.ceil(low - 0.5), 0), min(math.floor(high - 0.5) + 1, count)


@compiled
def _fading(miss: float, passes: float) -> float:
    """What more cover is worth after so many passes, against the first."""
    whole, worth = max(int(passes + 0.5), 1), 1.0
    for _ in range(whole - 1):
        worth *= miss
    return worth * (1 - (1 - miss) * min(max((passes - whole) / (2 * BLEND) + 0.5, 0.0), 1.0))
