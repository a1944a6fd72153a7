"""One UAV's candidate paths, and the best pair of two UAVs' candidates."""

import math

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.core.flight import Flight
from coop_search.targets.planning.moves import (
    COMMAND,
    SIDES,
    Mover,
    X,
    Y,
    after,
    branch,
    copy_move,
    safe_moves,
)
from coop_search.targets.planning.view import Looks, View, look_gain, mark_look, mark_path, take_path

MAX_CANDIDATES = 3**6


@compiled
def _spread_m(paths: Floats, step: int) -> float:
    widest_m2 = 0.0
    for first in range(len(paths)):
        for second in range(first):
            east_m, north_m = (
                paths[first, step, X] - paths[second, step, X],
                paths[first, step, Y] - paths[second, step, Y],
            )
            widest_m2 = max(widest_m2, east_m**2 + north_m**2)
    return math.sqrt(widest_m2)


@compiled
def roll_out(
    start: Flight, mover: Mover, view: View, planned: Looks, steps: int, separation_m: float
) -> tuple[Floats, Floats]:
    """Paths as [path, step, column], and what each adds to the looks already planned.

    Every command is tried until the paths' ends are `separation_m` apart. Each path then goes on greedily.
    """
    paths, depth = branch(np.empty((1, steps, COMMAND + 1)), 0, start, mover), 1
    while (
        depth < steps
        and len(SIDES) * len(paths) <= MAX_CANDIDATES
        and _spread_m(paths, depth - 1) < separation_m
    ):
        paths, depth = branch(paths, depth, start, mover), depth + 1

    gains, moves = np.empty(len(paths)), np.empty((len(SIDES), COMMAND + 1))
    for index in range(len(paths)):
        path, looks = paths[index], planned.copy()
        gains[index] = take_path(view, looks, path[:depth])
        for step in range(depth, steps):
            best_gain = -math.inf
            for move in range(safe_moves(after(path[step - 1], start), mover, moves)):
                gain = look_gain(view, looks, moves[move, X], moves[move, Y], step)
                if gain > best_gain:
                    best_gain = gain
                    copy_move(moves[move], path[step])
            gains[index] += best_gain
            mark_look(view.grid, looks, path[step, X], path[step, Y], view.radius_m, step)
    return paths, gains


@compiled
def best_pair(
    first: tuple[Floats, Floats],
    first_radius_m: float,
    second: tuple[Floats, Floats],
    view: View,
    planned: Looks,
) -> tuple[int, int]:
    """The best of all combinations of two UAVs' candidates, both sorted best first. The view is the second's.

    Overlap only ever loses reward, so a pair whose separate gains do not beat the best so far is skipped.
    """
    (first_paths, first_gains), (second_paths, second_gains) = first, second
    best_gain, best = -math.inf, (0, 0)
    for one in range(len(first_paths)):
        if first_gains[one] + second_gains[0] <= best_gain:
            break
        looks = planned.copy()
        mark_path(view.grid, looks, first_paths[one], first_radius_m)
        for other in range(len(second_paths)):
            if first_gains[one] + second_gains[other] <= best_gain:
                break
            gain = first_gains[one] + take_path(view, looks.copy(), second_paths[other])
            if gain > best_gain:
                best_gain, best = gain, (one, other)
    return best
