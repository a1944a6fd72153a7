"""Fitting routes to the map itself, by gradient ascent on their corners.

A lattice cannot put a route on a trail, or close the slivers at its turns. Here each route gains what its
swath collects, and pays for its length and its turns at a price that holds it to its budget.
"""

import math
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Bools, Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.models.motion.fence import Fence, clearance_m
from coop_search.models.site.grid import Grid
from coop_search.models.site.terrain import Raster, value_at
from coop_search.rescue.swath import sweep_leg

FIRST_STEP, LAST_STEP = 0.12, 0.015  # of a swath's half-width
MOMENTUM, MEMORY = 0.8, 0.98  # of the mean gradient and of its square, as in Adam
EVENNESS = 0.3  # keeps neighbouring legs equally long


class Ground(NamedTuple):
    """What each cell gives, and where a route may run."""

    grid: Grid
    rewards: Floats  # of a first pass, as [row, column]
    misses: Floats
    fence: Fence
    rise: Raster  # the height to fly at, as the distance flown while climbing that much


class Routes(NamedTuple):
    """The corners of all routes in turn, and a row for each route."""

    corners_m: Floats
    firsts: Ints  # with the number of corners as the last
    budgets_m: Floats
    radii_m: Floats
    reversals_m: Floats
    are_closed: Bools  # so that the last corner stays put, as the first does
    prices_per_m: Floats


@compiled
def _cost_m(corners_m: Floats, rise: Raster, reversal_m: float, slopes: Floats) -> float:
    """Of flying one route. Its gradient is added to `slopes`."""
    cost_m = last_m = last_east = last_north = 0.0
    height_m = value_at(rise, corners_m[0, 0], corners_m[0, 1])
    for end in range(1, len(corners_m)):
        run_m, rise_m = corners_m[end, 0] - corners_m[end - 1, 0], corners_m[end, 1] - corners_m[end - 1, 1]
        length_m = math.sqrt(run_m**2 + rise_m**2) + 1e-6
        east, north, next_height_m = (
            run_m / length_m,
            rise_m / length_m,
            value_at(rise, corners_m[end, 0], corners_m[end, 1]),
        )
        cost_m, height_m = cost_m + max(length_m, abs(next_height_m - height_m)), next_height_m
        pull_east, pull_north = east, north
        if end > 1:
            cosine, uneven = (
                east * last_east + north * last_north,
                EVENNESS * (length_m - last_m) / (length_m + last_m),
            )
            cost_m += reversal_m * (1 - cosine) ** 2 / 4
            stiffness_m = reversal_m * (1 - cosine) / 2
            pull_east += uneven * east - stiffness_m * (last_east - cosine * east) / length_m
            pull_north += uneven * north - stiffness_m * (last_north - cosine * north) / length_m
            back_east = -uneven * last_east - stiffness_m * (east - cosine * last_east) / last_m
            back_north = -uneven * last_north - stiffness_m * (north - cosine * last_north) / last_m
            _stretch(slopes, end - 1, back_east, back_north)
        _stretch(slopes, end, pull_east, pull_north)
        last_m, last_east, last_north = length_m, east, north
    return cost_m


@compiled
def _stretch(slopes: Floats, end: int, east: float, north: float) -> None:
    """Add the gradient with respect to a leg to the corners at its ends."""
    slopes[end, 0] += east
    slopes[end, 1] += north
    slopes[end - 1, 0] -= east
    slopes[end - 1, 1] -= north


@compiled
def fit_routes(ground: Ground, routes: Routes, iterations: int) -> None:
    corners_m, count = routes.corners_m, len(routes.budgets_m)
    grid, rewards, misses = ground[:3]
    passes, no_pulls = np.zeros(rewards.shape), np.empty((0, 2))
    means, squares, rooms_m = np.zeros(corners_m.shape), np.zeros(len(corners_m)), np.zeros(len(corners_m))
    for iteration in range(iterations):
        pulls, slopes = np.zeros(corners_m.shape), np.zeros(corners_m.shape)
        passes[:] = 0.0
        for is_pulling in (False, True):
            for route in range(count):
                for leg in range(routes.firsts[route], routes.firsts[route + 1] - 1):
                    ends = pulls[leg : leg + 2] if is_pulling else no_pulls
                    sweep_leg(
                        grid, rewards, misses, passes, corners_m[leg : leg + 2], routes.radii_m[route], ends
                    )
        step = FIRST_STEP * (LAST_STEP / FIRST_STEP) ** (iteration / iterations)
        for route in range(count):
            first, end, radius_m = routes.firsts[route], routes.firsts[route + 1], routes.radii_m[route]
            cost_m = _cost_m(corners_m[first:end], ground.rise, routes.reversals_m[route], slopes[first:end])
            over = min(max((cost_m / routes.budgets_m[route] - 1) / 0.02, -1.0), 1.0)
            routes.prices_per_m[route] *= 1 + 0.03 * over
            price_per_m = routes.prices_per_m[route] * (1 + 0.3 * over)
            for corner in range(first + 1, end - routes.are_closed[route]):
                east = pulls[corner, 0] - price_per_m * slopes[corner, 0]
                north = pulls[corner, 1] - price_per_m * slopes[corner, 1]
                means[corner, 0] += (1 - MOMENTUM) * (east - means[corner, 0])
                means[corner, 1] += (1 - MOMENTUM) * (north - means[corner, 1])
                squares[corner] += max(1 - MEMORY, 1 / (iteration + 1)) * (
                    east**2 + north**2 - squares[corner]
                )
                scale_m = step * radius_m / math.sqrt(squares[corner] + 1e-300)
                _move(
                    ground.fence,
                    corners_m,
                    rooms_m,
                    corner,
                    scale_m * means[corner, 0],
                    scale_m * means[corner, 1],
                )


@compiled
def _move(
    fence: Fence, corners_m: Floats, rooms_m: Floats, corner: int, east_m: float, north_m: float
) -> None:
    """Unless that crosses the fence. `rooms_m` keeps how far each corner can go without another check."""
    x_m, y_m = corners_m[corner, 0] + east_m, corners_m[corner, 1] + north_m
    rooms_m[corner] -= math.hypot(east_m, north_m)
    if rooms_m[corner] < 0:
        rooms_m[corner] = clearance_m(fence, x_m, y_m)
    if rooms_m[corner] >= 0:
        corners_m[corner, 0], corners_m[corner, 1] = x_m, y_m
