"""The law of light for one hypothesis, with its errors and their derivatives.

level = scale (background + sum of strength (altitude^2 + distance^2)^(-falloff / 2))
"""

import math
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.core.series import exp, log
from coop_search.sources.estimator.hypotheses import (
    BACKGROUND,
    BACKGROUND_UNIT,
    FALLOFF,
    FIRST_X,
    LOG_ALTITUDE,
    SOURCE_SIZE,
    Hypotheses,
    size_of,
    sources_in,
)
from coop_search.sources.estimator.weighting import Weighted, whiten


class Terms(NamedTuple):
    """What the last evaluation of a hypothesis left, for its derivatives."""

    log_squares: Floats  # of the slant distances, as [source, sample]
    parts: Floats  # of the level, likewise
    levels: Floats
    errors: Floats  # in standard deviations


@compiled
def terms_for(width: int, count: int) -> Terms:
    """Room for vectors of this width, at so many places."""
    shape = width // SOURCE_SIZE, count
    return Terms(np.empty(shape), np.empty(shape), np.empty(count), np.empty(count))


@compiled
def _evaluate(count: int, parameters: Floats, x: Floats, y: Floats, terms: Terms) -> None:
    altitude_squared, power = math.exp(2 * parameters[LOG_ALTITUDE]), -parameters[FALLOFF] / 2
    levels, background = terms.levels, BACKGROUND_UNIT * math.expm1(parameters[BACKGROUND])
    for i in range(len(x)):
        levels[i] = background
    for index in range(count):
        source, log_squares, parts = (
            sources_in(parameters)[index],
            terms.log_squares[index],
            terms.parts[index],
        )
        source_x, source_y, log_strength = source.x, source.y, source.log_strength
        for i in range(len(x)):
            log_squares[i] = log(altitude_squared + (x[i] - source_x) ** 2 + (y[i] - source_y) ** 2)
        for i in range(len(x)):
            parts[i] = exp(log_strength + power * log_squares[i])
            levels[i] += parts[i]


@compiled
def misfit(count: int, parameters: Floats, samples: Weighted, terms: Terms) -> tuple[float, float]:
    """Chi squared at the best scale and gains, and the log of that scale.

    A saturated sample is in error only where the hypothesis expects less than it.
    """
    _evaluate(count, parameters, samples.x, samples.y, terms)
    errors, levels, log_levels, total = terms.errors, terms.levels, samples.log_levels, 0.0
    for i in range(len(errors)):
        errors[i] = log(levels[i]) - log_levels[i]
    log_scale = -whiten(errors, samples, np.empty(len(samples.votes)))
    for i in range(len(errors)):
        if samples.saturated[i] and errors[i] > 0:
            errors[i] = 0
        total += errors[i] ** 2
    return total, log_scale


@compiled
def normal_equations(
    count: int, parameters: Floats, samples: Weighted, terms: Terms
) -> tuple[Floats, Floats]:
    """J'J and J'r of the errors r, by the parameters. `terms` are as `misfit` left them."""
    size, length, falloff = size_of(count), len(samples.x), parameters[FALLOFF]
    altitude_squared, sources = math.exp(2 * parameters[LOG_ALTITUDE]), sources_in(parameters)
    rows = np.zeros((size + 1, length))  # J', then r
    by_altitude, by_falloff, by_background = rows[LOG_ALTITUDE], rows[FALLOFF], rows[BACKGROUND]
    by_source = rows[FIRST_X:size].reshape(count, SOURCE_SIZE, length)
    x, y, levels, slope = (
        samples.x,
        samples.y,
        terms.levels,
        BACKGROUND_UNIT * math.exp(parameters[BACKGROUND]),
    )
    for i in range(length):
        by_background[i] = slope / levels[i]
        rows[size, i] = terms.errors[i]
    for index in range(count):
        source_x, source_y = sources[index].x, sources[index].y
        by_x, by_y, by_strength = by_source[index, 0], by_source[index, 1], by_source[index, 2]
        parts, log_squares = terms.parts[index], terms.log_squares[index]
        for i in range(length):
            by_strength[i] = parts[i] / levels[i]
            by_falloff[i] -= by_strength[i] * log_squares[i] / 2
        for i in range(length):
            east, north = x[i] - source_x, y[i] - source_y
            pull = falloff * by_strength[i] / (altitude_squared + east * east + north * north)
            by_x[i], by_y[i] = pull * east, pull * north
            by_altitude[i] -= pull * altitude_squared
    means = np.empty(len(samples.votes))
    for row in range(size):
        whiten(rows[row], samples, means)
    for i in range(length):
        if samples.saturated[i] and terms.errors[i] == 0:
            for row in range(size):
                rows[row, i] = 0
    products = rows @ rows.T
    return products[:size, :size], products[size, :size]


@compiled
def predict(hypotheses: Hypotheses, x: Floats, y: Floats) -> Floats:
    """The levels at a scale of 1, as [hypothesis, place]."""
    levels, terms = (
        np.empty((len(hypotheses.counts), len(x))),
        terms_for(hypotheses.parameters.shape[1], len(x)),
    )
    for row, count in enumerate(hypotheses.counts):
        _evaluate(count, hypotheses.parameters[row], x, y, terms)
        for i in range(len(x)):
            levels[row, i] = terms.levels[i]
    return levels
