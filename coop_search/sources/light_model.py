"""Equation 1 as a model to fit: its misfit to the readings, and the misfit's derivatives.

A model is one row: the number of sources, the log of their altitude, then x, y and log intensity of each.
Only ratios of intensity count. The misfit is taken at the best overall brightness, which is why nothing
that follows depends on the unit of the readings.

Samples have four rows: x, y, 1 / mean reading, and the number of readings in that mean.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.core.source_briefing import SourceBriefing
from coop_search.sources.strategy import Picture

COUNT, ALTITUDE, FIRST = 0, 1, 2


class Bounds(NamedTuple):
    """The prior, which is uniform within these. Altitudes and ratios of intensity are logarithms."""

    width: float
    height: float
    lowest: float
    highest: float
    dimmest: float
    brightest: float
    max_sources: int

    @classmethod
    def of(cls, briefing: SourceBriefing) -> Self:
        lowest, highest, dimmest, brightest = map(math.log, (*briefing.altitude_range, *briefing.decoy_range))
        return cls(*briefing.extent, lowest, highest, dimmest, brightest, briefing.max_sources)


class SampleGrid:
    """Averages the readings in each small cell, so that a slow or standing robot adds no cost."""

    def __init__(self, noise: float) -> None:
        # The field's curvature across a cell then stays well under the noise.
        self._cell = 0.1 * math.sqrt(noise)
        self._columns: dict[tuple[float, float], int] = {}
        self._sums = np.zeros((4, 64))
        self._taken = 0

    def update(self, picture: Picture) -> Floats:
        """Take the picture's new readings, and return all samples."""
        places, readings = picture.places[self._taken :].tolist(), picture.readings[self._taken :].tolist()
        for (x, y), reading in zip(places, readings, strict=True):
            column = self._columns.setdefault((x // self._cell, y // self._cell), len(self._columns))
            if column == self._sums.shape[1]:
                self._sums = np.hstack([self._sums, np.zeros_like(self._sums)])
            self._sums[:, column] += x, y, math.log(reading), 1.0
        self._taken = len(picture.readings)
        x, y, logs, counts = self._sums[:, : len(self._columns)]
        return np.array([x / counts, y / counts, np.exp(-logs / counts), counts])


@compiled
def shine(model: Floats, samples: Floats, light: Floats) -> None:
    """Fill `light` with equation 1 at the samples."""
    altitude_squared = math.exp(2 * model[ALTITUDE])
    for i in range(len(light)):
        light[i] = 0.0
    for at in range(FIRST, FIRST + 3 * int(model[COUNT]), 3):
        x, y, intensity = model[at], model[at + 1], math.exp(model[at + 2])
        for i in range(len(light)):
            light[i] += intensity / (altitude_squared + (samples[0, i] - x) ** 2 + (samples[1, i] - y) ** 2)


@compiled
def misfit_and_gain(model: Floats, samples: Floats, light: Floats) -> tuple[float, float]:
    """The least sum of squared relative errors over all gains, and that gain. `light` is scratch."""
    shine(model, samples, light)
    total = first = second = 0.0
    for i in range(len(light)):
        ratio = light[i] * samples[2, i]
        total += samples[3, i]
        first += samples[3, i] * ratio
        second += samples[3, i] * ratio * ratio
    return max(total - first * first / second, 0.0), first / second


@compiled
def misfits(models: Floats, samples: Floats) -> Floats:
    light, found = np.empty(samples.shape[1]), np.empty(len(models))
    for m in range(len(models)):
        found[m] = misfit_and_gain(models[m], samples, light)[0]
    return found


@compiled
def normal_equations(model: Floats, samples: Floats, light: Floats) -> tuple[Floats, Floats]:
    """J'J and J'r of the relative errors r, by the model's entries after its count."""
    size, gain = 1 + 3 * int(model[COUNT]), misfit_and_gain(model, samples, light)[1]
    altitude_squared = math.exp(2 * model[ALTITUDE])
    rows = np.zeros((size + 1, len(light)))  # J', then r
    for i in range(len(light)):
        root = math.sqrt(samples[3, i])
        rows[size, i] = root * (gain * light[i] * samples[2, i] - 1)
        light[i] = root * gain * samples[2, i]
    for at in range(1, size, 3):
        x, y, intensity = model[at + 1], model[at + 2], math.exp(model[at + 3])
        for i in range(len(light)):
            east, north = samples[0, i] - x, samples[1, i] - y
            nearness = 1 / (altitude_squared + east * east + north * north)
            part = light[i] * intensity * nearness
            rows[0, i] -= 2 * altitude_squared * part * nearness
            rows[at, i] = 2 * east * part * nearness
            rows[at + 1, i] = 2 * north * part * nearness
            rows[at + 2, i] = part
    products = rows @ rows.T
    return products[:size, :size], products[size, :size]


@compiled
def factorise(matrix: Floats) -> None:
    """Replace the lower triangle by its Cholesky factor L. LAPACK's call would cost more than the work."""
    for row in range(len(matrix)):
        for column in range(row + 1):
            rest = matrix[row, column]
            for k in range(column):
                rest -= matrix[row, k] * matrix[column, k]
            matrix[row, column] = (
                rest / matrix[column, column] if column < row else math.sqrt(max(rest, 1e-12))
            )


@compiled
def solve_lower(factor: Floats, vector: Floats) -> None:
    """Replace the vector v by the solution of L x = v."""
    for row in range(len(vector)):
        for k in range(row):
            vector[row] -= factor[row, k] * vector[k]
        vector[row] /= factor[row, row]


@compiled
def solve_upper(factor: Floats, vector: Floats) -> None:
    """Replace the vector v by the solution of L' x = v."""
    for row in range(len(vector) - 1, -1, -1):
        vector[row] /= factor[row, row]
        for k in range(row):
            vector[k] -= factor[row, k] * vector[row]


@compiled
def put_brightest_first(model: Floats) -> None:
    """Make the brightest source the first, with an intensity of 1."""
    end, top = FIRST + 3 * int(model[COUNT]), FIRST
    for at in range(FIRST + 3, end, 3):
        if model[at + 2] > model[top + 2]:
            top = at
    for part in range(3):
        model[FIRST + part], model[top + part] = model[top + part], model[FIRST + part]
    level = model[FIRST + 2]
    for at in range(FIRST, end, 3):
        model[at + 2] -= level


@compiled
def copy_model(source: Floats, copy: Floats) -> None:
    for i in range(len(source)):
        copy[i] = source[i]
