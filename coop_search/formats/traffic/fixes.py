"""Fixes as a reader meets them, in any order and unit, and their sorting."""

import os
from array import array
from collections import Counter
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

import numpy as np

from coop_search.core.arrays import Bools, Floats
from coop_search.core.errors import InputError
from coop_search.formats.traffic.note import Note
from coop_search.formats.traffic.recorded import VehicleNumbers

if TYPE_CHECKING:
    import polars as pl

MAX_FIXES = 100_000_000
MAX_VEHICLES = 2_000_000
SPEEDS_KEPT = 100_000
RIDING = "of passengers or cargo in a vehicle"


class Arrays(NamedTuple):
    """Views of the fixes, in the file's order."""

    vehicles: VehicleNumbers
    times_s: Floats
    points: Floats


@dataclass
class Fixes:
    """The fixes read so far, and what the file says about them."""

    numbers: dict[str, int] = field(default_factory=dict)  # of the vehicles, by name
    vehicles: "array[int]" = field(default_factory=lambda: array("i"))
    times_s: "array[float]" = field(default_factory=lambda: array("d"))
    points: "array[float]" = field(default_factory=lambda: array("d"))  # x, y, x, y, ...
    speeds: "array[float]" = field(default_factory=lambda: array("d"))  # of the first fixes; NaN if not given
    coordinates: str | None = None  # metres or degrees, if the column names leave no doubt
    metres_in: tuple[float, float] | None = None  # a unit of x and of y, if the column names say
    assumes_seconds: bool = False  # the times are small numbers with no unit
    loads: set[str] = field(default_factory=set)  # the names of SUMO's persons and containers
    has_riders: bool = False  # it may still hold fixes of loads inside vehicles
    left_out: Counter[str] = field(default_factory=Counter)  # fixes, by the reason
    sumo_options: dict[str, str] = field(default_factory=dict)  # of the run that wrote the file
    note: Note | None = None

    def extend(self, names: "pl.Series", times_s: Floats, points: Floats) -> None:
        distinct = names.unique()
        numbers = np.array([self.numbers.setdefault(name, len(self.numbers)) for name in distinct], np.int32)
        self.vehicles.frombytes(np.array(names.replace_strict(distinct, numbers), np.int32).tobytes())
        self.times_s.frombytes(times_s.tobytes())
        self.points.frombytes(points.tobytes())

    def arrays(self) -> Arrays:
        points = np.frombuffer(self.points).reshape(-1, 2)
        return Arrays(np.frombuffer(self.vehicles, np.int32), np.frombuffer(self.times_s), points)

    def drop(self, dropped: Bools, reason: str) -> None:
        """`reason` completes "left out 3 fixes"."""
        if dropped.any():
            self.left_out[reason] += int(dropped.sum())
            vehicles, times_s, points = (values[~dropped].tobytes() for values in self.arrays())
            self.vehicles, self.times_s = array("i", vehicles), array("d", times_s)
            self.points = array("d", points)
            self.speeds = array("d", np.array(self.speeds)[~dropped[: len(self.speeds)]].tobytes())
            self.check_any()

    def report(self) -> list[str]:
        """What was left out, for the user."""
        return [
            f"left out {count:,} {'fix' if count == 1 else 'fixes'} {reason}"
            for reason, count in self.left_out.items()
            if count
        ]

    def check_any(self) -> None:
        if not self.vehicles:
            why = "".join(f" ({each})" for each in self.report())
            raise InputError(f"holds no positions of vehicles{why}; export a time when it has some")

    def was_run_with(self, sumo_switch: str) -> bool:
        return self.sumo_options.get(sumo_switch, "").lower() in ("true", "1", "yes", "on", "x")

    def check_limits(self) -> None:
        check_count(len(self.vehicles), MAX_FIXES, "fixes")
        check_count(len(self.numbers), MAX_VEHICLES, "vehicles")

    def take_sorted(self) -> tuple[VehicleNumbers, Floats, Floats]:
        """Vehicles, times from 0 and points, sorted in place by the vehicles' names and then by time."""
        names = list(self.numbers)
        ranks = np.empty(len(names), np.int32)
        ranks[sorted(range(len(names)), key=names.__getitem__)] = np.arange(len(names))
        vehicles, times_s, points = self.arrays()
        vehicles[:] = ranks[vehicles]
        times_s -= times_s.min()
        times_s.round(6, out=times_s)
        counts = np.bincount(vehicles)
        counts = counts[counts > 0]
        order = vehicles  # lends its memory, which sets the size of file that fits
        order[:] = (
            _stable_order(vehicles)
            if (times_s[1:] >= times_s[:-1]).all()
            else np.lexsort((times_s, vehicles))
        )
        for column in (times_s, points[:, 0], points[:, 1]):
            column[:] = column[order]
        vehicles[:] = np.arange(len(counts), dtype=np.int32).repeat(counts)
        return vehicles, times_s, points


def _stable_order(vehicles: VehicleNumbers) -> VehicleNumbers:
    """A stable argsort that needs no workspace: each index sorts as the low half of a word."""
    words = np.arange(len(vehicles), dtype="<i8")
    indices, keys = words.view("<i4").reshape(-1, 2).T
    keys[:] = vehicles
    words.sort()
    return indices


def check_pace(count: int, file: BinaryIO) -> None:
    """Refuse early a file whose first `count` fixes show that the whole is well past the limit."""
    if count > MAX_FIXES / 200:
        share = os.lseek(file.fileno(), 0, os.SEEK_CUR) / os.fstat(file.fileno()).st_size
        check_count(int(count / share / 1.2), MAX_FIXES, "fixes")


def check_count(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise InputError(
            f"holds over {limit:,} {things}, which is the limit; export a shorter or smaller part"
        )
