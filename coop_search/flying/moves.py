"""Candidate paths, grown a move at a time from what the aircraft's motion offers."""

import math
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.flying.briefing import FlightBriefing, Uav
from coop_search.models.motion.aircraft import Aircraft, Moves
from coop_search.models.motion.fence import Fence
from coop_search.models.motion.flight import Flight


class Candidates(NamedTuple):
    """Paths of equally many moves, of which only the first may have been filled in yet."""

    points_m: Floats  # where each move ends, as [path, move, x or y]
    commands: Floats  # as [path, move, number]
    ends: Floats  # the state after the last move so far, as [path, field of Flight]

    def take(self, rows: np.ndarray) -> "Candidates":
        return Candidates(*(part.take(rows, axis=0) for part in self))


class MoveGenerator(NamedTuple):
    """The safe moves of one UAV, each of which holds a command for `ticks` steps of `tick_s`."""

    motion: Aircraft
    fence: Fence
    tick_s: float
    ticks: int
    ahead_m: float = 0.0  # of the aircraft lie the points of its paths

    @classmethod
    def of(cls, uav: Uav, briefing: FlightBriefing) -> "MoveGenerator":
        return cls(uav.motion, uav.fence, briefing.step_s, briefing.steps_per_plan)

    @property
    def move_s(self) -> float:
        return self.tick_s * self.ticks

    def moves(self, states: Floats) -> Moves:
        return self.motion.moves(states, self.fence, self.tick_s, self.ticks)

    def start(self, flight: Flight, length: int) -> Candidates:
        """One path, with room for so many moves."""
        return Candidates(
            np.empty((1, length, 2)), np.empty((1, length, len(self.motion.idle))), np.array([flight])
        )

    def branch(self, paths: Candidates, depth: int) -> Candidates:
        """Every safe way to extend paths of `depth` moves by one more."""
        ends, commands, parents = self.moves(paths.ends)
        longer = Candidates(paths.points_m.take(parents, axis=0), paths.commands.take(parents, axis=0), ends)
        longer.points_m[:, depth], longer.commands[:, depth] = points_ahead_m(ends, self.ahead_m), commands
        return longer


@compiled
def points_ahead_m(states: Floats, ahead_m: float) -> Floats:
    points_m = np.empty((len(states), 2))
    for row in range(len(states)):
        points_m[row, 0], points_m[row, 1] = states[row, 0], states[row, 1]
        if ahead_m:
            points_m[row, 0] += ahead_m * math.cos(states[row, 2])
            points_m[row, 1] += ahead_m * math.sin(states[row, 2])
    return points_m
