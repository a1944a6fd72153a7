"""The long view: the best tour from every waypoint that a manoeuvre could end near.

A tour earns the targets in view at every hop, and each block's exploring worth once. Tours grow backward from
the horizon: each waypoint keeps the best one that starts there, with the set of blocks that it covers. That
is exact for watching, and greedy for exploring, where the exact problem is the travelling salesman's.
"""

from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.models.site.grid import Grid, footprint_rows
from coop_search.targets.forecast.cover import Cover, bits_sum, clear_disc, disc_bits, disc_sum, running_sums


class Waypoints(NamedTuple):
    """Those within reach of one UAV, nearest first."""

    places_m: Floats
    neighbours: Ints
    reachable: Ints  # at each step, how many of them, counted from the first


class SensorReach(NamedTuple):
    """How far a UAV sees from a waypoint, when it watches and when it explores."""

    radius_m: float
    explore_radius_m: float
    orbit_share: (
        float  # of the time spent circling a waypoint, how much is as good as spent at its neighbours
    )


class Tours(NamedTuple):
    """The best tour from each waypoint, its value, and the blocks that it covers."""

    places_m: Floats
    values: Floats
    covers: Cover  # [waypoint, row]
    onward: Ints  # [step, waypoint]


@compiled
def _blurred(rates: Floats, waypoints: Waypoints, orbit_share: float) -> Floats:
    """An aircraft cannot hover, nor turn back on the spot, so it gets some of the neighbours' rates."""
    blurred = rates.copy()
    for step in range(len(rates)):
        for place in range(waypoints.reachable[step]):
            for side in range(6):
                other = waypoints.neighbours[place, side]
                if 0 <= other < waypoints.reachable[step]:
                    blurred[step, place] += orbit_share / 6 * (rates[step, other] - rates[step, place])
    return blurred


@compiled
def watch_rates(
    blocks: Grid, watch: Floats, waypoints: Waypoints, reach: SensorReach, mates: Floats
) -> Floats:
    """Targets in view that no teammate sees, as [step, waypoint]. `mates` is [mate, step, x y radius]."""
    places_m, sums, radius_m = waypoints.places_m, running_sums(watch), reach.radius_m
    rates = np.empty((len(waypoints.reachable), len(places_m)))
    for place in range(len(places_m)):
        rates[:, place] = disc_sum(blocks, sums, places_m[place, 0], places_m[place, 1], radius_m)
    for step in range(len(rates) if len(mates) else 0):
        left = watch.copy()
        for mate in mates[:, step]:
            clear_disc(blocks, left, mate[0], mate[1], mate[2])
        sums = running_sums(left)
        for place in range(waypoints.reachable[step]):
            x_m, y_m = places_m[place, 0], places_m[place, 1]
            for mate in range(len(mates)):
                apart_m2 = (x_m - mates[mate, step, 0]) ** 2 + (y_m - mates[mate, step, 1]) ** 2
                if apart_m2 < (radius_m + mates[mate, step, 2]) ** 2:
                    rates[step, place] = disc_sum(blocks, sums, x_m, y_m, radius_m)
                    break
    return _blurred(rates, waypoints, reach.orbit_share)


@compiled
def best_tours(
    blocks: Grid,
    explore: Floats,
    waypoints: Waypoints,
    reach: SensorReach,
    rates: Floats,
    weights: Floats,
    exits: Floats,
) -> Tours:
    """`weights` has a row for watching and one for exploring; the last step stands for all later time.

    `exits` is, as [step, waypoint], what can be had by leaving from there for a place out of reach.
    """
    places_m, neighbours, reachable = waypoints
    count, steps, sums = len(places_m), len(reachable), running_sums(explore)
    spans, discs, whole = (
        np.empty((count, 2), np.int64),
        np.zeros((count, blocks.rows), np.int64),
        np.zeros(count),
    )
    for place in range(count):
        x_m, y_m = places_m[place, 0], places_m[place, 1]
        spans[place, 0], spans[place, 1] = footprint_rows(blocks, y_m, reach.explore_radius_m)
        for row in range(spans[place, 0], spans[place, 1]):
            discs[place, row] = disc_bits(blocks, x_m, y_m, reach.explore_radius_m, row)
            whole[place] += bits_sum(sums, row, discs[place, row])

    onward = np.empty((steps, count), np.int64)
    values, covers = np.zeros(count), discs.copy()
    earlier_values, earlier_covers = np.zeros(count), np.empty_like(covers)
    for place in range(count):
        values[place] = max(
            weights[0, -1] * rates[-1, place] + weights[1, -1] * whole[place], exits[-1, place]
        )
        onward[-1, place] = place
    for step in range(steps - 2, -1, -1):
        watching_s, exploring = weights[0, step], weights[1, step + 1]
        for place in range(reachable[step]):
            best, chosen = -np.inf, place
            if place < reachable[step + 1]:
                best = values[place] + watching_s * rates[step, place]
            for side in range(6):
                other = neighbours[place, side]
                if other < 0:
                    continue
                value = values[other] + watching_s * rates[step, place]
                if value + exploring * whole[place] > best:
                    for row in range(spans[place, 0], spans[place, 1]):
                        value += exploring * bits_sum(sums, row, discs[place, row] & ~covers[other, row])
                    if value > best:
                        best, chosen = value, other
            best += (weights[1, step] - exploring) * whole[place]
            earlier_values[place], onward[step, place] = max(best, exits[step, place]), chosen
            for row in range(blocks.rows):
                earlier_covers[place, row] = covers[chosen, row] | discs[place, row]
        values, earlier_values, covers, earlier_covers = earlier_values, values, earlier_covers, covers
    return Tours(places_m[: reachable[0]], values[: reachable[0]], covers[: reachable[0]], onward)


@compiled
def follow(onward: Ints, start: int) -> Ints:
    """The waypoints of the tour from one."""
    tour = np.empty(len(onward), np.int64)
    for step in range(len(onward)):
        tour[step], start = start, onward[step, start]
    return tour
