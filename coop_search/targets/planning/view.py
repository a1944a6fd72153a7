"""The reward of looking at cells over the horizon.

A cell's looks are a bit mask over the horizon's steps, so the union of footprints is a bitwise or. By
equation 7, a cell with ceiling C and reward J pays C - (C - J) exp(-t / growth) at a first look at time t,
and C (1 - exp(-gap / growth)) at each later one. Both sums are tabulated by mask.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.core.grid import Grid, footprint_columns, footprint_rows
from coop_search.targets.planning.moves import X, Y

Looks = NDArray[np.uint32]


class View(NamedTuple):
    """The rewards within one UAV's reach."""

    grid: Grid
    layers: Floats  # ceilings and rewards, as [layer, row, column]
    payouts: Floats
    radius_m: float


def payout_table(steps: int, step_s: float, growth_s: float) -> Floats:
    """For each mask, what the looks pay per unit of the cell's ceiling and per unit of its present reward."""
    masks = np.arange(2**steps)
    per_ceiling, per_reward, last_s = np.zeros((3, len(masks)))
    for step in range(steps):
        time_s, looked = (step + 1) * step_s, (masks >> step) % 2 == 1
        per_ceiling[looked] -= np.expm1((last_s[looked] - time_s) / growth_s)
        per_reward[looked & (last_s == 0)] = np.exp(-time_s / growth_s)
        last_s[looked] = time_s
    return np.column_stack([per_ceiling, per_reward])


@compiled
def look_gain(view: View, looks: Looks, x_m: float, y_m: float, step: int) -> float:
    """What one more look adds to those already planned."""
    payouts, bit, gain = view.payouts, np.uint32(1 << step), 0.0
    first_row, end_row = footprint_rows(view.grid, y_m, view.radius_m)
    for row in range(first_row, end_row):
        first, end = footprint_columns(view.grid, x_m, y_m, view.radius_m, row)
        for column in range(np.uint64(first), np.uint64(end)):  # unsigned indices need no wrapping
            before = looks[row, column]
            gain += view.layers[0, row, column] * (
                payouts[before | bit, 0] - payouts[before, 0]
            ) + view.layers[1, row, column] * (payouts[before | bit, 1] - payouts[before, 1])
    return gain


@compiled
def mark_look(grid: Grid, looks: Looks, x_m: float, y_m: float, radius_m: float, step: int) -> None:
    first_row, end_row = footprint_rows(grid, y_m, radius_m)
    for row in range(first_row, end_row):
        first, end = footprint_columns(grid, x_m, y_m, radius_m, row)
        for column in range(np.uint64(first), np.uint64(end)):
            looks[row, column] |= np.uint32(1 << step)


@compiled
def mark_path(grid: Grid, looks: Looks, path: Floats, radius_m: float) -> None:
    for step in range(len(path)):
        mark_look(grid, looks, path[step, X], path[step, Y], radius_m, step)


@compiled
def take_path(view: View, looks: Looks, path: Floats) -> float:
    """Add a path's looks to those already planned, and return what they gain."""
    gain = 0.0
    for step in range(len(path)):
        gain += look_gain(view, looks, path[step, X], path[step, Y], step)
        mark_look(view.grid, looks, path[step, X], path[step, Y], view.radius_m, step)
    return gain
