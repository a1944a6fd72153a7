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
from coop_search.models.site.grid import Grid, footprint_columns, footprint_rows

Looks = NDArray[np.uint32]


class LocalRewards(NamedTuple):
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
def look_gain(local: LocalRewards, planned: Looks, looks: Looks, x_m: float, y_m: float, step: int) -> float:
    """What one more look adds to those that teammates have planned, and to the path's own."""
    payouts, bit, gain = local.payouts, np.uint32(1 << step), 0.0
    first_row, end_row = footprint_rows(local.grid, y_m, local.radius_m)
    for row in range(first_row, end_row):
        first, end = footprint_columns(local.grid, x_m, y_m, local.radius_m, row)
        for column in range(np.uint64(first), np.uint64(end)):  # unsigned indices need no wrapping
            before = planned[row, column] | looks[row, column]
            gain += local.layers[0, row, column] * (
                payouts[before | bit, 0] - payouts[before, 0]
            ) + local.layers[1, row, column] * (payouts[before | bit, 1] - payouts[before, 1])
    return gain


@compiled
def mark_look(grid: Grid, looks: Looks, x_m: float, y_m: float, radius_m: float, step: int) -> None:
    first_row, end_row = footprint_rows(grid, y_m, radius_m)
    for row in range(first_row, end_row):
        first, end = footprint_columns(grid, x_m, y_m, radius_m, row)
        for column in range(np.uint64(first), np.uint64(end)):
            looks[row, column] |= np.uint32(1 << step)


@compiled
def mark_path(grid: Grid, looks: Looks, path_m: Floats, radius_m: float) -> None:
    for step in range(len(path_m)):
        mark_look(grid, looks, path_m[step, 0], path_m[step, 1], radius_m, step)


@compiled
def forget_path(grid: Grid, looks: Looks, path_m: Floats, radius_m: float) -> None:
    """Clear the box around a path's looks, which may be a small part of the window."""
    reach_m = radius_m + grid.cell_m
    first_column = max(int((path_m[:, 0].min() - reach_m - grid.west_m) / grid.cell_m), 0)
    end_column = max(int((path_m[:, 0].max() + reach_m - grid.west_m) / grid.cell_m), 0)
    first_row = footprint_rows(grid, path_m[:, 1].min(), radius_m)[0]
    for row in range(first_row, footprint_rows(grid, path_m[:, 1].max(), radius_m)[1]):
        for column in range(np.uint64(first_column), np.uint64(min(end_column, grid.columns))):
            looks[row, column] = 0


@compiled
def take_path(local: LocalRewards, planned: Looks, looks: Looks, path_m: Floats) -> float:
    """Mark a path's looks, and return what they add to those that teammates have planned."""
    gain = 0.0
    for step in range(len(path_m)):
        gain += look_gain(local, planned, looks, path_m[step, 0], path_m[step, 1], step)
        mark_look(local.grid, looks, path_m[step, 0], path_m[step, 1], local.radius_m, step)
    return gain
