"""The search for good models of the field, and the weight of evidence for each.

A hypothesis is a model whose brightest source is held in one cell of a coarse grid. Fitted there, it gives
the probability of that cell by Laplace's approximation, however unlikely the cell has become.
"""

import math

import numpy as np
from numpy.random import Generator

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.sources.fitting import HIGH, LOW, STIFFNESS, clamp, factorise, fit, is_pinned, solve_lower
from coop_search.sources.light_model import (
    COUNT,
    FIRST,
    GAIN,
    add_source,
    put_brightest_first,
    remove_source,
)

CELLS = 10  # along a side
COST, OCCAM, VARIANCE = range(3)  # the columns of a score
POLISH_STEPS, FIT_STEPS = 3, 20
NEIGHBOUR_SHARE = 0.4  # of new hypotheses, which only move the target to a cell nearby


@compiled
def apparent_variance(cost: float, samples: Floats) -> float:
    """The least variance of noise under which this cost would be no surprise."""
    return cost / (samples.shape[1] + 3 * math.sqrt(samples.shape[1]) + 8)


@compiled
def _any_source(model: Floats, random: Generator) -> int:
    return FIRST + 3 * int(random.random() * model[COUNT])


@compiled
def _reflect(model: Floats, samples: Floats, random: Generator) -> None:
    """Mirror one source or all in the line through two samples: a straight path cannot tell the two apart."""
    i, j = int(random.random() * samples.shape[1]), int(random.random() * samples.shape[1])
    line_rad = math.atan2(samples[1, j] - samples[1, i], samples[0, j] - samples[0, i])
    east, north = math.cos(line_rad), math.sin(line_rad)
    only = _any_source(model, random) if random.random() < 0.7 else 0
    for at in range(FIRST, FIRST + 3 * int(model[COUNT]), 3):
        if only == 0 or only == at:
            across = 2 * ((model[at + 1] - samples[1, i]) * east - (model[at] - samples[0, i]) * north)
            model[at] += across * north
            model[at + 1] -= across * east


@compiled
def _shake(model: Floats, samples: Floats, limits: Floats, random: Generator) -> None:
    """Mirror, drop, replace or add a source."""
    kind, most = random.random(), (len(model) - FIRST) // 3
    x, y = random.random() * limits[HIGH, 1], random.random() * limits[HIGH, 2]
    if kind < 0.15:
        _reflect(model, samples, random)
        return
    if model[COUNT] > 1 and (kind < 0.65 or model[COUNT] == most):
        remove_source(model, _any_source(model, random))
        put_brightest_first(model)
        if kind < 0.35:
            return
    if model[COUNT] == most:
        model[FIRST], model[FIRST + 1] = x, y
    elif random.random() < 0.3:
        at = _any_source(model, random)  # which may be two sources close together
        add_source(model, 0.8 * model[at] + 0.2 * x, 0.8 * model[at + 1] + 0.2 * y, model[at + 2] - 1)
    else:
        add_source(model, x, y, 2.5 * random.random() - 1.5)
    put_brightest_first(model)


@compiled
def _negligible(noise: float) -> float:
    return 0.3 * noise**2


@compiled
def vary(models: Floats, samples: Floats, limits: Floats, noise: float, random: Generator) -> None:
    """Turn copies of hypotheses into new ones. The first is only let out of its cell."""
    loose = limits.copy()  # lets another source take over as the brightest
    for i in range(GAIN + 3, limits.shape[1], 3):
        loose[LOW, i], loose[HIGH, i], loose[STIFFNESS, i] = (
            limits[LOW, i] - 2,
            3.0,
            0.03 * limits[STIFFNESS, i],
        )
    for m in range(len(models)):
        model = models[m]
        if m > 0 and random.random() < NEIGHBOUR_SHARE:
            model[FIRST] += (4 * random.random() - 2) / CELLS
            model[FIRST + 1] += (4 * random.random() - 2) / CELLS
        elif m > 0:
            _shake(model, samples, limits, random)
            fit(model, samples, loose, FIT_STEPS, _negligible(noise))
            put_brightest_first(model)
            for at in range(FIRST + 3 * int(model[COUNT]) - 3, FIRST, -3):
                if model[at + 2] < limits[LOW, at + 1] - 1:
                    remove_source(model, at)
        if m == 0 or random.random() < 0.4:
            fit(model, samples, limits, FIT_STEPS, _negligible(noise))
        clamp(model, limits)


def cells_of(models: Floats) -> Ints:
    """The cell of each model's target. One on a border goes to the south or west, so that none is empty."""
    column, row = np.maximum(np.ceil(models[:, FIRST : FIRST + 2].T * CELLS - 1e-9).astype(np.int64) - 1, 0)
    return CELLS * column + row


@compiled
def _occam_and_variance(
    model: Floats, factor: Floats, slope: Floats, limits: Floats, precision: float
) -> tuple[float, float]:
    """The log share of the prior that the fit leaves open, and the mean squared error of its target."""
    size, occam = len(slope), 0.0
    for i in range(size):
        for j in range(i + 1):
            factor[i, j] *= precision
        if is_pinned(model, limits, slope, i):
            factor[i, i] += math.tau * (precision * slope[i]) ** 2
        prior = precision * limits[STIFFNESS, i]
        if prior == 0:  # uniform: a Gaussian of the same height stands in for it
            prior = 1.0 if i == GAIN else math.tau / (limits[HIGH, i] - limits[LOW, i]) ** 2
            factor[i, i] += prior
        occam += math.log(prior) / 2
    factorise(factor)
    east, north, variance = np.zeros(size), np.zeros(size), 0.0
    east[1] = north[2] = 1.0
    solve_lower(factor, east)
    solve_lower(factor, north)
    for i in range(size):
        occam -= math.log(factor[i, i])
        variance += east[i] ** 2 + north[i] ** 2
    return occam, variance


@compiled
def score(models: Floats, cells: Ints, old: int, samples: Floats, limits: Floats, noise: float) -> Floats:
    """Fit each model within its cell, and score it. The first `old` need only a polish."""
    scores, held = np.empty((len(models), 3)), limits.copy()
    for m in range(len(models)):
        for i, index in ((1, cells[m] // CELLS), (2, cells[m] % CELLS)):
            held[LOW, i], held[HIGH, i] = index / CELLS, min((index + 1) / CELLS, limits[HIGH, i])
        steps = POLISH_STEPS if m < old else FIT_STEPS
        cost, curvature, slope = fit(models[m], samples, held, steps, _negligible(noise))
        precision = 1 / max(noise**2, apparent_variance(cost, samples))
        scores[m, COST] = cost
        scores[m, OCCAM], scores[m, VARIANCE] = _occam_and_variance(
            models[m], curvature, slope, held, precision
        )
    return scores
