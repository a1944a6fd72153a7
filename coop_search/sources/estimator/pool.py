"""Pools readings into a bounded number of samples, so that an estimate costs no more as they pile up."""

import math
from typing import Any

import numpy as np

from coop_search.core.arrays import Ints
from coop_search.core.compiled import compiled
from coop_search.models.fields.samples import Samples

SAMPLE = np.dtype(
    [(name, float) for name in ("x", "y", "total", "exposure", "highest")] + [("sensor", np.int64)]
)
CANDIDATES = 24  # samples that are considered for making room
PEAK_WIDTH = 0.1  # samples are kept densest within about this distance of the loudest
TIES = 2  # places at which a sensor gives the very same highest reading, before that counts as its ceiling


class Pool:
    """A reading joins its sensor's nearest sample within `cell`, or starts a new one.

    When all rows are taken, two close samples far from the loudest become one. If they are over `reach`
    apart, their mean would misrepresent the field, so the lighter is dropped.
    """

    def __init__(self, capacity: int, cell: float) -> None:
        self.cell = self.reach = cell
        self._rows = np.zeros(capacity, SAMPLE)
        self._count = self._turn = 0
        self._changed: set[int] = set()
        self._peaks: dict[int, tuple[float, set[tuple[int, int]]]] = {}  # by sensor: its highest, and where

    def add(self, x: float, y: float, sensor: int, total: float, exposure: float) -> None:
        """A negative exposure takes earlier readings back."""
        self._note_peak(x, y, sensor, total / exposure)
        row = _nearest(self._rows[: self._count], x, y, sensor, self.cell)
        if row < 0 and exposure > 0:
            row = self._free_row()
            self._rows[row] = x, y, 0, 0, -math.inf, sensor
        if row >= 0:
            _join(self._rows, row, x, y, total, exposure, total / exposure if exposure > 0 else -math.inf)
            self._changed.add(row)
            if self._rows["exposure"][row] < 1e-9:
                self._count -= 1
                self._rows[row] = self._rows[self._count]

    def samples(self) -> Samples:
        rows = self._rows[: self._count]
        ceilings = [highest for highest, places in self._peaks.values() if len(places) >= TIES]
        saturated = (rows["highest"][:, None] == ceilings).any(1)
        x, y, sensor, total, exposure = (rows[name].copy() for name in Samples._fields[:-1])
        return Samples(x, y, sensor, total, exposure, saturated)

    def take_changed(self) -> Ints:
        """The rows that have changed since the last call."""
        changed, self._changed = self._changed, set()
        return np.array(sorted(row for row in changed if row < self._count), np.int64)

    def _note_peak(self, x: float, y: float, sensor: int, value: float) -> None:
        highest, places = self._peaks.get(sensor, (-math.inf, set()))
        if value >= highest:
            places = places if value == highest else set()
            if len(places) < TIES:
                places.add((round(x / self.cell), round(y / self.cell)))
            self._peaks[sensor] = value, places

    def _free_row(self) -> int:
        if self._count < len(self._rows):
            self._count += 1
            return self._count - 1
        self._turn = (self._turn + CANDIDATES) % len(self._rows)
        freed, kept = _make_room(self._rows, self._turn, self.reach)
        self._changed.add(kept)
        return freed


@compiled
def _nearest(rows: Any, x: float, y: float, sensor: int, within: float) -> int:
    """The sensor's nearest sample, or -1."""
    found, least = -1, within**2
    for index in range(len(rows)):
        row = rows[index]
        square = (row.x - x) ** 2 + (row.y - y) ** 2
        if row.sensor == sensor and square <= least:
            found, least = index, square
    return found


@compiled
def _join(rows: Any, index: int, x: float, y: float, total: float, exposure: float, highest: float) -> None:
    row = rows[index]
    row.total += total
    row.exposure += exposure
    row.highest = max(row.highest, highest)
    row.x += (x - row.x) * exposure / row.exposure
    row.y += (y - row.y) * exposure / row.exposure


@compiled
def _make_room(rows: Any, first: int, reach: float) -> tuple[int, int]:
    """Give up the candidate that is least missed. Returns its row, and the row that stands in for it."""
    loudest = rows[0]
    for row in rows:
        if row.total / row.exposure > loudest.total / loudest.exposure:
            loudest = row
    freed, kept, least = 0, 0, math.inf
    for turn in range(first, first + CANDIDATES):
        one = rows[turn % len(rows)]
        scale = PEAK_WIDTH**2 + (one.x - loudest.x) ** 2 + (one.y - loudest.y) ** 2
        for index in range(len(rows)):
            other = rows[index]
            loss = ((one.x - other.x) ** 2 + (one.y - other.y) ** 2) / scale
            loss *= 1 if one.sensor == other.sensor else 4
            if loss < least and index != turn % len(rows):
                freed, kept, least = turn % len(rows), index, loss
    if rows[freed].exposure > rows[kept].exposure:
        freed, kept = kept, freed
    one, other = rows[freed], rows[kept]
    if one.sensor == other.sensor and math.hypot(one.x - other.x, one.y - other.y) <= reach:
        _join(rows, kept, one.x, one.y, one.total, one.exposure, one.highest)
    return freed, kept
