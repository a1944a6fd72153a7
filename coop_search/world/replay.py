"""Targets that follow a recording, resampled to any time."""

from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Bools, Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.formats.traffic.recorded import MAX_SPEED_MPS, Traffic, VehicleNumbers

USUAL_INTERVALS = 5  # a vehicle is carried across this many of its usual intervals,
GAP_RANGE_S = (30.0, 120.0)  # within these bounds
SAME_TIME_S = 1e-6


class Stretches(NamedTuple):
    """Runs of one vehicle's fixes with no long gap, in order of their starts."""

    first: Ints
    last: Ints

    @classmethod
    def of(cls, traffic: Traffic, max_gap_s: float | None) -> "Stretches":
        ends = np.empty(len(traffic.vehicles), bool)
        _mark_ends(ends, traffic.vehicles, traffic.times_s, traffic.positions_m, max_gap_s or 0.0)
        last = np.flatnonzero(ends)
        first = np.concatenate([[0], last[:-1] + 1])
        order = traffic.times_s[first].argsort(kind="stable")
        return cls(first[order], last[order])


class TrafficReplay:
    """A step costs time in proportion to the targets that exist then, however long the recording is."""

    def __init__(self, traffic: Traffic, stretches: Stretches, start_s: float) -> None:
        self._traffic = traffic
        self._start_s = start_s
        to_come = traffic.times_s[stretches.last] >= start_s - SAME_TIME_S
        self._waiting = np.column_stack(stretches)[to_come]
        self._waiting_s = traffic.times_s[self._waiting[:, 0]]
        self._driving = self._waiting[:0]  # rows of the latest fix passed, and the last

    def at(self, now_s: float) -> tuple[Ints, Floats]:
        traffic, time_s = self._traffic, self._start_s + now_s
        if due := self._waiting_s.searchsorted(time_s + SAME_TIME_S):
            self._driving = np.concatenate([self._driving, self._waiting[:due]])
            self._waiting, self._waiting_s = self._waiting[due:], self._waiting_s[due:]
        self._driving, positions_m = _advance(self._driving, traffic.times_s, traffic.positions_m, time_s)
        return traffic.vehicles[self._driving[:, 0]].astype(np.int64), positions_m


@compiled
def _advance(driving: Ints, times_s: Floats, fixes_m: Floats, time_s: float) -> tuple[Ints, Floats]:
    """Drop the stretches that have ended, and interpolate along the others."""
    positions_m = np.empty((len(driving), 2))
    count = 0
    for row in range(len(driving)):
        fix, last = driving[row, 0], driving[row, 1]
        if times_s[last] < time_s - SAME_TIME_S:
            continue
        while fix < last and times_s[fix + 1] <= time_s:
            fix += 1
        following = min(fix + 1, last)
        share = (time_s - times_s[fix]) / (times_s[following] - times_s[fix]) if fix < last else 0.0
        for axis in range(2):
            positions_m[count, axis] = fixes_m[fix, axis] + share * (
                fixes_m[following, axis] - fixes_m[fix, axis]
            )
        driving[count, 0], driving[count, 1] = fix, last
        count += 1
    return driving[:count], positions_m[:count]


@compiled
def _mark_ends(
    ends: Bools, vehicles: VehicleNumbers, times_s: Floats, fixes_m: Floats, max_gap_s: float
) -> None:
    """The fixes from which a vehicle is not carried to the next. A `max_gap_s` of 0 means its own default."""
    first = 0
    for last in range(len(vehicles)):
        if last + 1 < len(vehicles) and vehicles[last + 1] == vehicles[last]:
            continue
        ends[last] = True
        usual_s = _usual_interval_s(times_s[first : last + 1])
        limit_s = max_gap_s or min(max(USUAL_INTERVALS * usual_s, GAP_RANGE_S[0]), GAP_RANGE_S[1])
        for fix in range(first, last):
            gap_s = times_s[fix + 1] - times_s[fix]
            step_m2 = (fixes_m[fix + 1, 0] - fixes_m[fix, 0]) ** 2 + (
                fixes_m[fix + 1, 1] - fixes_m[fix, 1]
            ) ** 2
            ends[fix] = gap_s > limit_s or step_m2 > (MAX_SPEED_MPS * max(gap_s, 1.0)) ** 2
        first = last + 1


@compiled
def _usual_interval_s(times_s: Floats) -> float:
    """The mean of a vehicle's intervals, leaving out those that are too long in any case."""
    total_s, count = 0.0, 0
    for fix in range(len(times_s) - 1):
        gap_s = times_s[fix + 1] - times_s[fix]
        if gap_s <= GAP_RANGE_S[1]:
            total_s, count = total_s + gap_s, count + 1
    return total_s / max(count, 1)
