"""One UAV's candidate paths, and the best pair of two UAVs' candidates."""

import math

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.flying.moves import Candidates, MoveGenerator, points_ahead_m
from coop_search.models.motion.flight import Flight
from coop_search.targets.planning.looks import (
    LocalRewards,
    Looks,
    forget_path,
    mark_path,
    take_best_look,
    take_path,
)

MAX_CANDIDATES = 3**6
HOVERING_SPREAD_MOVES = 3


class Rollout:
    """Every move is tried until the paths' ends are `separation_m` apart. Each path then goes on greedily."""

    def __init__(self, steps: int, separation_m: float) -> None:
        self._steps, self._separation_m = steps, separation_m
        self._scratch = np.zeros(0, np.uint32)  # all 0 between calls

    def blank_looks(self, count: int, local: LocalRewards) -> Looks:
        """Room for the looks of so many paths, which must be forgotten again before the next call."""
        size = count * local.grid.size
        if size > len(self._scratch):
            self._scratch = np.zeros(size, np.uint32)
        return self._scratch[:size].reshape(count, *local.grid.shape)

    def candidates(
        self, start: Flight, mover: MoveGenerator, local: LocalRewards, planned: Looks
    ) -> tuple[Candidates, Floats]:
        """Paths, and what each adds to the looks already planned."""
        paths, depth = mover.branch(mover.start(start, self._steps), 0), 1
        separation_m = self._separation_m
        if mover.motion.hovers:  # its paths curl up, so they may never get that far apart
            separation_m = min(separation_m, HOVERING_SPREAD_MOVES * mover.motion.speed_mps * mover.move_s)
        while (
            depth < self._steps
            and mover.motion.most_moves * len(paths.ends) <= MAX_CANDIDATES
            and _spread_m(paths.ends) < separation_m
        ):
            paths, depth = mover.branch(paths, depth), depth + 1

        looks = self.blank_looks(len(paths.ends), local)
        gains = _take_paths(local, planned, looks, paths.points_m, depth)
        for step in range(depth, self._steps):
            moves = mover.moves(paths.ends)
            _take_best_moves(local, planned, looks, gains, *paths, *moves, mover.ahead_m, step)
        _forget_paths(local, looks, paths.points_m)
        return paths, gains


@compiled
def _spread_m(ends: Floats) -> float:
    widest_m2 = 0.0
    for first in range(len(ends)):
        for second in range(first):
            east_m, north_m = ends[first, 0] - ends[second, 0], ends[first, 1] - ends[second, 1]
            widest_m2 = max(widest_m2, east_m**2 + north_m**2)
    return math.sqrt(widest_m2)


@compiled
def _take_paths(local: LocalRewards, planned: Looks, looks: Looks, points_m: Floats, depth: int) -> Floats:
    gains = np.empty(len(looks))
    for path in range(len(looks)):
        gains[path] = take_path(local, planned, looks[path], points_m[path, :depth])
    return gains


@compiled
def _take_best_moves(
    local: LocalRewards,
    planned: Looks,
    looks: Looks,
    gains: Floats,
    points_m: Floats,
    commands: Floats,
    ends: Floats,
    move_ends: Floats,
    move_commands: Floats,
    parents: Ints,
    ahead_m: float,
    step: int,
) -> None:
    """Extend each path by the one of its moves that gains most."""
    places_m = points_ahead_m(move_ends, ahead_m)
    spans = np.empty((len(parents), 2, local.grid.rows), np.uint64)
    by_column = np.empty(local.grid.columns)
    end = 0
    for path in range(len(looks)):
        first = end
        while end < len(parents) and parents[end] == path:
            end += 1
        best, gain = take_best_look(local, planned, looks[path], places_m[first:end], step, spans, by_column)
        move = first + best
        gains[path] += gain
        for column in range(ends.shape[1]):
            ends[path, column] = move_ends[move, column]
        for column in range(commands.shape[2]):
            commands[path, step, column] = move_commands[move, column]
        points_m[path, step, 0], points_m[path, step, 1] = places_m[move, 0], places_m[move, 1]


@compiled
def _forget_paths(local: LocalRewards, looks: Looks, points_m: Floats) -> None:
    for path in range(len(looks)):
        forget_path(local.grid, looks[path], points_m[path], local.radius_m)


@compiled
def best_pair(
    first: tuple[Floats, Floats],
    first_radius_m: float,
    second: tuple[Floats, Floats],
    local: LocalRewards,
    planned: Looks,
    looks: Looks,
) -> tuple[int, int]:
    """The best of all combinations of two UAVs' paths and gains, both sorted best first.

    The rewards and looks are the second's. Overlap only ever loses reward, so a pair whose separate gains do
    not beat the best so far is skipped.
    """
    (first_paths_m, first_gains), (second_paths_m, second_gains) = first, second
    best_gain, best = -math.inf, (0, 0)
    for one in range(len(first_paths_m)):
        if first_gains[one] + second_gains[0] <= best_gain:
            break
        with_first = planned.copy()
        mark_path(local.grid, with_first, first_paths_m[one], first_radius_m)
        for other in range(len(second_paths_m)):
            if first_gains[one] + second_gains[other] <= best_gain:
                break
            gain = first_gains[one] + take_path(local, with_first, looks, second_paths_m[other])
            forget_path(local.grid, looks, second_paths_m[other], local.radius_m)
            if gain > best_gain:
                best_gain, best = gain, (one, other)
    return best
