"""The paper's three commands (level, left, right), and which of them the fence allows."""

import math
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.briefing import Briefing, Uav
from coop_search.core.compiled import compiled
from coop_search.core.fence import Fence, clearance_m, escape_reach_m, escape_room_m
from coop_search.core.flight import Airframe, Flight, fly

SIDES = (0.0, -1.0, 1.0)  # level comes first, so that it wins ties
X, Y, COMMAND = 0, 1, 4  # columns of a move: x, y, heading and bank at its end, and the commanded bank


class Mover(NamedTuple):
    """A UAV that holds each command for `ticks` steps of `tick_s`."""

    airframe: Airframe
    fence: Fence
    tick_s: float
    ticks: int

    @classmethod
    def of(cls, uav: Uav, briefing: Briefing) -> "Mover":
        return cls(uav.airframe, uav.fence, briefing.step_s, briefing.steps_per_plan)


@compiled
def after(move: Floats, start: Flight) -> Flight:
    """The state at the end of a move, in the wind of the start."""
    return Flight(move[0], move[1], move[2], move[3], start.wind_east_mps, start.wind_north_mps)


@compiled
def copy_move(source: Floats, target: Floats) -> None:
    for column in range(len(source)):
        target[column] = source[column]


@compiled
def safe_moves(flight: Flight, mover: Mover, moves: Floats) -> int:
    """Fill rows of `moves` with those that are safe at every tick, or else the roomiest. Returns how many."""
    airframe, fence = mover.airframe, mover.fence
    duration_s = mover.tick_s * mover.ticks
    stride_m = (airframe.speed_mps + math.hypot(flight.wind_east_mps, flight.wind_north_mps)) * duration_s
    in_the_clear = clearance_m(fence, flight.x_m, flight.y_m) > escape_reach_m(flight, airframe) + stride_m
    count, roomiest_m = 0, -math.inf
    for side in SIDES:
        command_rad = side * airframe.max_bank_rad
        end, room_m = flight, math.inf
        if in_the_clear:
            end = fly(flight, airframe, command_rad, duration_s)
        else:
            for _ in range(mover.ticks):
                end = fly(end, airframe, command_rad, mover.tick_s)
                room_m = min(room_m, escape_room_m(end, airframe, fence))
        if room_m >= 0 or (count == 0 and room_m > roomiest_m):
            for column, value in enumerate((end.x_m, end.y_m, end.heading_rad, end.bank_rad, command_rad)):
                moves[count, column] = value
            count, roomiest_m = count + (room_m >= 0), room_m
    return max(count, 1)


@compiled
def branch(paths: Floats, depth: int, start: Flight, mover: Mover) -> Floats:
    """Every safe way to extend paths, as [path, step, column], from `depth` moves to one more."""
    longer = np.empty((len(SIDES) * len(paths), paths.shape[1], COMMAND + 1))
    moves = np.empty((len(SIDES), COMMAND + 1))
    count = 0
    for path in paths:
        for move in range(safe_moves(after(path[depth - 1], start) if depth else start, mover, moves)):
            for step in range(depth):
                copy_move(path[step], longer[count, step])
            copy_move(moves[move], longer[count, depth])
            count += 1
    return longer[:count]
