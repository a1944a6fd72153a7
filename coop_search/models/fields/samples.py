"""Readings, reduced to what a fit needs."""

import math
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats


class Samples(NamedTuple):
    """Each sample stands for the readings taken near one place."""

    x: Floats
    y: Floats
    inverse_mean: Floats  # 1 over their geometric mean
    readings: Floats  # how many


class SampleGrid:
    """Averages the readings in each small cell, so that a slow or standing robot adds no cost."""

    def __init__(self, cell: float) -> None:
        self._cell = cell
        self._columns: dict[tuple[float, float], int] = {}
        self._sums = np.zeros((4, 64))
        self._taken = 0
        self.unit = 0.0  # of the samples: the first reading

    def update(self, places: Floats, readings: Floats) -> Samples:
        """Take in the readings that are new since the last call, and return all samples."""
        self.unit = self.unit or float(readings[0])
        # Single precision drops the rounding that depends on the unit, so any brightness gives one run.
        new_readings = (readings[self._taken :] / self.unit).astype(np.float32).tolist()
        for (x, y), reading in zip(places[self._taken :].tolist(), new_readings, strict=True):
            column = self._columns.setdefault((x // self._cell, y // self._cell), len(self._columns))
            if column == self._sums.shape[1]:
                self._sums = np.hstack([self._sums, np.zeros_like(self._sums)])
            self._sums[:, column] += x, y, math.log(reading), 1.0
        self._taken = len(readings)
        x, y, logs, counts = self._sums[:, : len(self._columns)]
        return Samples(x / counts, y / counts, np.exp(-logs / counts), counts.copy())
