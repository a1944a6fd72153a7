"""The short view: every flyable sequence of banks, scored by what it sees and by the tours from its end."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.flying.moves import MoveGenerator
from coop_search.models.motion.flight import Flight
from coop_search.models.site.grid import Grid, footprint_rows
from coop_search.targets.forecast.cover import Cover, bits_sum, clear_disc, disc_bits, disc_sum, running_sums
from coop_search.targets.forecast.tour import SensorReach, Tours

X, Y, HEADING = map(Flight._fields.index, ("x_m", "y_m", "heading_rad"))
LEAD_TURN_RADII = 0.7  # an aircraft cannot help going on, so its tour starts a little ahead of it
JOIN_HOPS = 1.15  # a manoeuvre's sequel is a mean of the tours that start so near its end


class Tree(NamedTuple):
    """Moves, a leg after another. Those of leg k are rows `starts[k]` to `starts[k + 1]`."""

    moves: Floats  # the state at the end of each
    commands: Floats
    parents: Ints
    starts: Ints


def grow_tree(start: Flight, mover: MoveGenerator, leg_periods: Sequence[int]) -> Tree:
    """The first leg is checked against the fence at every tick, and the others at their ends."""
    legs, starts = [mover.moves(np.array([start]))], [0]
    for periods in leg_periods[1:]:
        leg = mover.motion.moves(legs[-1].ends, mover.fence, mover.move_s * periods, 1)
        leg.parents[:] += starts[-1]
        starts.append(starts[-1] + len(legs[-1].ends))
        legs.append(leg)
    ends, commands, parents = map(np.concatenate, zip(*legs, strict=True))
    return Tree(ends, commands, parents, np.array([*starts, len(ends)]))


@compiled
def watching_gains(
    tree: Tree, cells: Grid, forecast: Floats, radius_m: float, mates: Floats, seconds: Floats
) -> Floats:
    """Target-seconds in view up to the end of each move, but for those that a teammate sees."""
    gains = np.zeros(len(tree.moves))
    for leg in range(len(seconds)):
        left = forecast[min(leg, len(forecast) - 1)].copy()
        for mate in mates[:, leg]:
            clear_disc(cells, left, mate[0], mate[1], mate[2])
        sums = running_sums(left)
        for move in range(tree.starts[leg], tree.starts[leg + 1]):
            gains[move] = seconds[leg] * disc_sum(
                cells, sums, tree.moves[move, X], tree.moves[move, Y], radius_m
            )
            if leg:
                gains[move] += gains[tree.parents[move]]
    return gains


@compiled
def _exploring_gains(
    tree: Tree, blocks: Grid, sums: Floats, radius_m: float, weights: Floats
) -> tuple[Floats, Cover]:
    gains, covers = np.zeros(len(tree.moves)), np.zeros((len(tree.moves), blocks.rows), np.int64)
    for leg in range(len(weights)):
        for move in range(tree.starts[leg], tree.starts[leg + 1]):
            if leg:
                gains[move] = gains[tree.parents[move]]
                for row in range(blocks.rows):
                    covers[move, row] = covers[tree.parents[move], row]
            x_m, y_m = tree.moves[move, X], tree.moves[move, Y]
            first_row, end_row = footprint_rows(blocks, y_m, radius_m)
            for row in range(first_row, end_row):
                bits = disc_bits(blocks, x_m, y_m, radius_m, row)
                gains[move] += weights[leg] * bits_sum(sums, row, bits & ~covers[move, row])
                covers[move, row] |= bits
    return gains, covers


@compiled
def _covered_rows(cover: Cover) -> tuple[int, int]:
    first, end = 0, len(cover)
    while first < end and not cover[first]:
        first += 1
    while first < end and not cover[end - 1]:
        end -= 1
    return first, end


@compiled
def best_manoeuvre(
    tree: Tree,
    watched: Floats,
    blocks: Grid,
    explore: Floats,
    reach: SensorReach,
    weights: Floats,
    tours: Tours,
    turn_radius_m: float,
) -> tuple[Ints, int]:
    """The rows of the best moves, and the waypoint whose tour follows them.

    `weights` are for exploring on each leg, then on the tour, which is not paid for the same blocks.
    """
    sums, away_m = running_sums(explore), np.empty(len(tours.values))
    explored, covers = _exploring_gains(tree, blocks, sums, reach.explore_radius_m, weights[:-1])
    xs_m, ys_m = tours.places_m[:, 0].copy(), tours.places_m[:, 1].copy()
    lead_m = LEAD_TURN_RADII * turn_radius_m
    best, best_end, best_waypoint = -np.inf, tree.starts[-2], 0
    for end in range(tree.starts[-2], tree.starts[-1]):
        x_m = tree.moves[end, X] + lead_m * math.cos(tree.moves[end, HEADING])
        y_m = tree.moves[end, Y] + lead_m * math.sin(tree.moves[end, HEADING])
        for waypoint in range(len(away_m)):
            away_m[waypoint] = math.sqrt((xs_m[waypoint] - x_m) ** 2 + (ys_m[waypoint] - y_m) ** 2)
        nearest, nearest_m = 0, math.inf
        for waypoint in range(len(away_m)):
            if away_m[waypoint] < nearest_m:
                nearest, nearest_m = waypoint, away_m[waypoint]
        join_m = JOIN_HOPS * max(2 * blocks.cell_m, nearest_m)
        first_row, end_row = _covered_rows(covers[end])
        later = shares = 0.0
        for waypoint in range(len(away_m)):
            if away_m[waypoint] < join_m:
                twice = 0.0
                for row in range(first_row, end_row):
                    twice += bits_sum(sums, row, covers[end, row] & tours.covers[waypoint, row])
                share = 1 - away_m[waypoint] / join_m
                later, shares = later + share * (tours.values[waypoint] - weights[-1] * twice), shares + share
        value = watched[end] + explored[end] + later / shares
        if value > best:
            best, best_end, best_waypoint = value, end, nearest

    path = np.empty(len(tree.starts) - 1, np.int64)
    for leg in range(len(path) - 1, -1, -1):
        path[leg], best_end = best_end, tree.parents[best_end]
    return path, best_waypoint
