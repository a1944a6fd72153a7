"""The inverse-square law for fitting: its misfit to the samples, and the misfit's derivatives.

The misfit is taken at the best overall gain, so nothing here depends on the unit of the readings.
"""

import math

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.models.fields.hypotheses import (
    FIRST_X,
    GAIN,
    LOG_ALTITUDE,
    SOURCE_SIZE,
    Hypotheses,
    size_of,
    sources_in,
)
from coop_search.models.fields.samples import Samples


@compiled
def _fill_levels(count: int, parameters: Floats, x: Floats, y: Floats, levels: Floats) -> None:
    altitude_squared, sources = math.exp(2 * parameters[LOG_ALTITUDE]), sources_in(parameters)
    for i in range(len(levels)):
        levels[i] = 0.0
    for index in range(count):
        source = sources[index]
        source_x, source_y, strength = source.x, source.y, math.exp(source.log_strength)
        for i in range(len(levels)):
            levels[i] += strength / (altitude_squared + (x[i] - source_x) ** 2 + (y[i] - source_y) ** 2)


@compiled
def misfit_and_gain(count: int, parameters: Floats, samples: Samples, levels: Floats) -> tuple[float, float]:
    """The least sum of squared relative errors over all gains, and that gain. `levels` is scratch."""
    _fill_levels(count, parameters, samples.x, samples.y, levels)
    total = first = second = 0.0
    for i in range(len(levels)):
        ratio = levels[i] * samples.inverse_mean[i]
        total += samples.readings[i]
        first += samples.readings[i] * ratio
        second += samples.readings[i] * ratio * ratio
    return max(total - first * first / second, 0.0), first / second


@compiled
def normal_equations(
    count: int, parameters: Floats, samples: Samples, levels: Floats, gain: float
) -> tuple[Floats, Floats]:
    """J'J and J'r of the relative errors r, by the parameters.

    `levels` and `gain` are as `misfit_and_gain` left them, and the levels are used up.
    """
    size = size_of(count)
    altitude_squared, sources = math.exp(2 * parameters[LOG_ALTITUDE]), sources_in(parameters)
    rows = np.zeros((size + 1, len(levels)))  # J', then r
    errors, by_altitude, by_gain = rows[size], rows[LOG_ALTITUDE], rows[GAIN]
    by_source = rows[FIRST_X:size].reshape(count, SOURCE_SIZE, len(levels))
    scales = levels
    for i in range(len(levels)):
        root = math.sqrt(samples.readings[i])
        errors[i] = root * (gain * levels[i] * samples.inverse_mean[i] - 1)
        scales[i] = root * gain * samples.inverse_mean[i]
    for index in range(count):
        source = sources[index]
        source_x, source_y, strength = source.x, source.y, math.exp(source.log_strength)
        by_x, by_y, by_strength = by_source[index, 0], by_source[index, 1], by_source[index, 2]
        for i in range(len(levels)):
            east, north = samples.x[i] - source_x, samples.y[i] - source_y
            nearness = 1 / (altitude_squared + east * east + north * north)
            part = scales[i] * strength * nearness
            by_altitude[i] -= 2 * altitude_squared * part * nearness
            by_x[i] = 2 * east * part * nearness
            by_y[i] = 2 * north * part * nearness
            by_strength[i] = part
    for i in range(len(levels)):
        by_gain[i] = errors[i] + math.sqrt(samples.readings[i])
    products = rows @ rows.T
    return products[:size, :size], products[size, :size]


@compiled
def gains(hypotheses: Hypotheses, samples: Samples) -> Floats:
    found, levels = np.empty(len(hypotheses.counts)), np.empty(len(samples.x))
    for row in range(len(found)):
        found[row] = misfit_and_gain(hypotheses.counts[row], hypotheses.parameters[row], samples, levels)[1]
    return found


@compiled
def predict(hypotheses: Hypotheses, samples: Samples, x: Floats, y: Floats) -> Floats:
    readings = np.empty((len(hypotheses.counts), len(x)))
    for row, gain in enumerate(gains(hypotheses, samples)):
        _fill_levels(hypotheses.counts[row], hypotheses.parameters[row], x, y, readings[row])
        for place in range(len(x)):
            readings[row, place] *= gain
    return readings
