"""Fixes as a reader meets them, in any order and unit, and their sorting."""

import os
from array import array
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, BinaryIO

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import InputError
from coop_search.core.traffic import VehicleNumbers
from coop_search.formats.traffic.note import Note

if TYPE_CHECKING:
    import polars as pl

MAX_FIXES = 100_000_000
MAX_VEHICLES = 2_000_000
SPEEDS_KEPT = 100_000


@dataclass
class Fixes:
    numbers: dict[str, int] = field(default_factory=dict)  # of the vehicles, by name
    vehicles: "array[int]" = field(default_factory=lambda: array("i"))
    times_s: "array[float]" = field(default_factory=lambda: array("d"))
    points: "array[float]" = field(default_factory=lambda: array("d"))  # x, y, x, y, ...
    speeds: "array[float]" = field(default_factory=lambda: array("d"))  # of the first fixes; NaN if not given
    coordinates: str | None = None  # metres or degrees, if the column names leave no doubt
    sumo_options: dict[str, str] = field(default_factory=dict)  # of the run that wrote the file
    note: Note | None = None

    def extend(self, names: "pl.Series", times_s: Floats, points: Floats) -> None:
        distinct = names.unique()
        numbers = np.array([self.numbers.setdefault(name, len(self.numbers)) for name in distinct], np.int32)
        self.vehicles.frombytes(np.array(names.replace_strict(distinct, numbers), np.int32).tobytes())
        self.times_s.frombytes(times_s.tobytes())
        self.points.frombytes(points.tobytes())

    def check_limits(self) -> None:
        check_count(len(self.vehicles), MAX_FIXES, "fixes")
        check_count(len(self.numbers), MAX_VEHICLES, "vehicles")

    def take_sorted(self) -> tuple[VehicleNumbers, Floats, Floats]:
        """Vehicles, times from 0 and points, sorted in place by the vehicles' names and then by time."""
        names = list(self.numbers)
        ranks = np.empty(len(names), np.int32)
        ranks[sorted(range(len(names)), key=names.__getitem__)] = np.arange(len(names))
        vehicles, times_s = np.frombuffer(self.vehicles, np.int32), np.frombuffer(self.times_s)
        points = np.frombuffer(self.points).reshape(-1, 2)
        vehicles[:] = ranks[vehicles]
        times_s -= times_s.min()
        times_s.round(6, out=times_s)
        counts = np.bincount(vehicles)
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
