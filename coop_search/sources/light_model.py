"""Equation 1 as a model to fit: its misfit to the readings, and the misfit's derivatives.

A model is one row: the number of sources, the log of their altitude, then x, y and log intensity of each.
Only ratios of intensity count. The misfit is taken at the best overall brightness, which is why nothing
that follows depends on the unit of the readings.

Samples have four rows: x, y, 1 / mean reading, and the number of readings in that mean.
"""

import math

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.sources.strategy import Estimate, Picture

COUNT, ALTITUDE, FIRST = 0, 1, 2
GAIN = 3  # among the derivatives
NOISE_FLOOR = 5e-5  # readings without noise are taken to be this exact


class SampleGrid:
    """Averages the readings in each small cell, so that a slow or standing robot adds no cost."""

    def __init__(self, noise: float) -> None:
        # The field's curvature across a cell then stays well under the noise.
        self._cell = 0.1 * math.sqrt(noise)
        self._columns: dict[tuple[float, float], int] = {}
        self._sums = np.zeros((4, 64))
        self._taken = 0
        self.unit = 0.0  # of the samples: the first reading

    def update(self, picture: Picture) -> Floats:
        """Take the picture's new readings, and return all samples."""
        self.unit = self.unit or float(picture.readings[0])
        # Single precision drops the rounding that depends on the unit, so any brightness gives one run.
        readings = (picture.readings[self._taken :] / self.unit).astype(np.float32).tolist()
        for (x, y), reading in zip(picture.places[self._taken :].tolist(), readings, strict=True):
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
def normal_equations(model: Floats, samples: Floats, light: Floats) -> tuple[Floats, Floats]:
    """J'J and J'r of the relative errors r, by the model's entries after its count.

    The first source's intensity stays 1, so its place is taken by the overall gain.
    """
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
    for i in range(len(light)):
        rows[GAIN, i] = rows[size, i] + math.sqrt(samples[3, i])
    products = rows @ rows.T
    return products[:size, :size], products[size, :size]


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
def add_source(model: Floats, x: float, y: float, log_intensity: float) -> None:
    at = FIRST + 3 * int(model[COUNT])
    model[at], model[at + 1], model[at + 2] = x, y, log_intensity
    model[COUNT] += 1


@compiled
def remove_source(model: Floats, at: int) -> None:
    model[COUNT] -= 1
    for part in range(3):
        model[at + part] = model[FIRST + 3 * int(model[COUNT]) + part]


def sources_of(model: Floats, samples: Floats, unit: float) -> list[Estimate]:
    """The model's sources, the brightest first, with intensities in the unit of the readings."""
    gain = unit * misfit_and_gain(model, samples, np.empty(samples.shape[1]))[1]
    sources = model[FIRST : FIRST + 3 * int(model[COUNT])].reshape(-1, 3).tolist()
    return [Estimate(x, y, gain * math.exp(log)) for x, y, log in sorted(sources, key=lambda row: -row[2])]
