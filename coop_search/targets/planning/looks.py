"""The reward of looking at cells over the horizon.

A cell's looks are a bit mask over the horizon's steps, so the union of footprints is a bitwise or. By
equation 7, a cell with ceiling C and reward J pays C - (C - J) exp(-t / growth) at a first look at time t,
and C (1 - exp(-gap / growth)) at each later one. Both sums are tabulated by mask.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.models.site.grid import Grid, footprint_columns, footprint_rows

Looks = NDArray[np.uint32]
Spans = NDArray[np.uint64]  # of columns, as [place, first or end, row]; unsigned indices need no wrapping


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
def _cell_gain(local: LocalRewards, row: int, column: int, before: int, after: int) -> float:
    """What a cell pays for one mask of looks over another."""
    ceiling, reward, payouts = local.layers[0, row, column], local.layers[1, row, column], local.payouts
    return ceiling * (payouts[after, 0] - payouts[before, 0]) + reward * (
        payouts[after, 1] - payouts[before, 1]
    )


@compiled
def take_best_look(
    local: LocalRewards,
    planned: Looks,
    looks: Looks,
    places_m: Floats,
    step: int,
    spans: Spans,
    by_column: Floats,
) -> tuple[int, float]:
    """Mark the look that adds most to teammates' planned looks and the path's own; return its place and gain.

    The places are close together, so each cell's gain is worked out once for all of them. `spans` and
    `by_column` are room to work in.
    """
    bit, rows = np.uint32(1 << step), range(*_trace_footprints(local.grid, places_m, local.radius_m, spans))
    gains = np.zeros(len(places_m))
    for row in rows:
        first, end = spans[0, 0, row], spans[0, 1, row]
        for place in range(1, len(places_m)):
            first, end = min(first, spans[place, 0, row]), max(end, spans[place, 1, row])
        for column in range(first, end):
            before = planned[row, column] | looks[row, column]
            by_column[column] = _cell_gain(local, row, column, before, before | bit)
        for place in range(len(places_m)):
            gain = gains[place]
            for column in range(spans[place, 0, row], spans[place, 1, row]):
                gain += by_column[column]
            gains[place] = gain
    best = 0
    for place in range(1, len(places_m)):
        if gains[place] > gains[best]:
            best = place
    for row in rows:
        for column in range(spans[best, 0, row], spans[best, 1, row]):
            looks[row, column] |= bit
    return best, gains[best]


@compiled
def _trace_footprints(grid: Grid, places_m: Floats, radius_m: float, spans: Spans) -> tuple[np.uint64, ...]:
    """Fill in the spans of the rows that any of these footprints reaches, and return the range of those."""
    first_row, end_row = grid.rows, 0
    for place in range(len(places_m)):
        first, end = footprint_rows(grid, places_m[place, 1], radius_m)
        first_row, end_row = min(first_row, first), max(end_row, end)
    for place in range(len(places_m)):
        x_m, y_m = places_m[place, 0], places_m[place, 1]
        own_first, own_end = footprint_rows(grid, y_m, radius_m)
        for row in range(np.uint64(first_row), np.uint64(end_row)):
            first, end = footprint_columns(grid, x_m, y_m, radius_m, row)
            spans[place, 0, row], spans[place, 1, row] = first, end if own_first <= row < own_end else first
    return np.uint64(first_row), np.uint64(end_row)


@compiled
def mark_path(grid: Grid, looks: Looks, path_m: Floats, radius_m: float) -> None:
    for step in range(len(path_m)):
        first_row, end_row = footprint_rows(grid, path_m[step, 1], radius_m)
        for row in range(first_row, end_row):
            first, end = footprint_columns(grid, path_m[step, 0], path_m[step, 1], radius_m, row)
            for column in range(np.uint64(first), np.uint64(end)):
                looks[row, column] |= np.uint32(1 << step)


@compiled
def forget_path(grid: Grid, looks: Looks, path_m: Floats, radius_m: float) -> None:
    """Clear the box around a path's looks, which may be a small part of the window."""
    reach_m = radius_m + grid.cell_m
    west_m, east_m, south_m, north_m = math.inf, -math.inf, math.inf, -math.inf
    for step in range(len(path_m)):
        west_m, east_m = min(west_m, path_m[step, 0]), max(east_m, path_m[step, 0])
        south_m, north_m = min(south_m, path_m[step, 1]), max(north_m, path_m[step, 1])
    first_column = max(int((west_m - reach_m - grid.west_m) / grid.cell_m), 0)
    end_column = max(int((east_m + reach_m - grid.west_m) / grid.cell_m), 0)
    for row in range(footprint_rows(grid, south_m, radius_m)[0], footprint_rows(grid, north_m, radius_m)[1]):
        for column in range(np.uint64(first_column), np.uint64(min(end_column, grid.columns))):
            looks[row, column] = 0


@compiled
def take_path(local: LocalRewards, planned: Looks, looks: Looks, path_m: Floats) -> float:
    """Mark a path's looks, and return what they add to those that teammates have planned."""
    total, spans = 0.0, np.empty((1, 2, local.grid.rows), np.uint64)
    for step in range(len(path_m)):
        bit, gain = np.uint32(1 << step), 0.0
        for row in range(*_trace_footprints(local.grid, path_m[step : step + 1], local.radius_m, spans)):
            for column in range(spans[0, 0, row], spans[0, 1, row]):
                before = planned[row, column] | looks[row, column]
                gain += _cell_gain(local, row, column, before, before | bit)
                looks[row, column] |= bit
        total += gain
    return total
