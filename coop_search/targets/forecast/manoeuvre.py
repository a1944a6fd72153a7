"""The short view: every flyable sequence of banks, scored by what it sees and by the tours from its end."""

import math
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.core.flight import Flight, turn_radius_m
from coop_search.core.grid import Grid, footprint_rows
from coop_search.targets.forecast.cover import Cover, bits_sum, clear_disc, disc_bits, disc_sum, running_sums
from coop_search.targets.forecast.tour import Eye, Tours
from coop_search.targets.planning.moves import COMMAND, SIDES, Mover, X, Y, after, copy_move, safe_moves

HEADING = 2  # column of a move
LEAD_TURN_RADII = 0.7  # an aircraft cannot help going on, so its tour starts a little ahead of it
JOIN_HOPS = 1.15  # a manoeuvre's sequel is a mean of the tours that start so near its end


class Tree(NamedTuple):
    """Moves, a leg after another. Those of leg k are rows `starts[k]` to `starts[k + 1]`."""

    moves: Floats
    parents: Ints
    starts: Ints


@compiled
def grow_tree(start: Flight, mover: Mover, leg_periods: Ints) -> Tree:
    """The first leg is checked against the fence at every tick, and the others at their ends."""
    room = (len(SIDES) ** (len(leg_periods) + 1)) // 2
    moves, parents = np.empty((room, COMMAND + 1)), np.full(room, -1)
    starts = np.zeros(len(leg_periods) + 1, np.int64)
    count = starts[1] = safe_moves(start, mover, moves)
    for leg in range(1, len(leg_periods)):
        strider = Mover(mover.airframe, mover.fence, mover.tick_s * mover.ticks * leg_periods[leg], 1)
        for parent in range(starts[leg - 1], starts[leg]):
            added = safe_moves(after(moves[parent], start), strider, moves[count:])
            parents[count : count + added] = parent
            count += added
        starts[leg + 1] = count
    return Tree(moves[:count], parents[:count], starts)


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
def best_manoeuvre(
    tree: Tree,
    watched: Floats,
    blocks: Grid,
    explore: Floats,
    eye: Eye,
    weights: Floats,
    tours: Tours,
    mover: Mover,
) -> tuple[Floats, int]:
    """The best moves, and the waypoint whose tour follows them.

    `weights` are for exploring on each leg, then on the tour, which is not paid for the same blocks.
    """
    sums, away_m = running_sums(explore), np.empty(len(tours.values))
    explored, covers = _exploring_gains(tree, blocks, sums, eye.explore_radius_m, weights[:-1])
    lead_m = LEAD_TURN_RADII * turn_radius_m(mover.airframe, 0.0)
    best, best_end, best_waypoint = -np.inf, tree.starts[-2], 0
    for end in range(tree.starts[-2], tree.starts[-1]):
        x_m = tree.moves[end, X] + lead_m * math.cos(tree.moves[end, HEADING])
        y_m = tree.moves[end, Y] + lead_m * math.sin(tree.moves[end, HEADING])
        nearest = 0
        for waypoint in range(len(away_m)):
            away_m[waypoint] = math.sqrt(
                (tours.places_m[waypoint, 0] - x_m) ** 2 + (tours.places_m[waypoint, 1] - y_m) ** 2
            )
            nearest = waypoint if away_m[waypoint] < away_m[nearest] else nearest
        join_m = JOIN_HOPS * max(2 * blocks.cell_m, away_m[nearest])
        later = shares = 0.0
        for waypoint in range(len(away_m)):
            if away_m[waypoint] < join_m:
                twice = 0.0
                for row in range(blocks.rows):
                    twice += bits_sum(sums, row, covers[end, row] & tours.covers[waypoint, row])
                share = 1 - away_m[waypoint] / join_m
                later, shares = later + share * (tours.values[waypoint] - weights[-1] * twice), shares + share
        value = watched[end] + explored[end] + later / shares
        if value > best:
            best, best_end, best_waypoint = value, end, nearest

    path = np.empty((len(tree.starts) - 1, COMMAND + 1))
    for leg in range(len(path) - 1, -1, -1):
        copy_move(tree.moves[best_end], path[leg])
        best_end = tree.parents[best_end]
    return path, best_waypoint
