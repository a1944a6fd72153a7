"""The weight of evidence for each hypothesis.

A hypothesis's target is held in one cell of a coarse grid. Fitted there, it gives the probability of that
cell by Laplace's approximation, however unlikely the cell has become.
"""

import math
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.cholesky import factorise, solve_lower
from coop_search.core.compiled import compiled
from coop_search.sources.estimator.hypotheses import (
    FIRST_X,
    FIRST_Y,
    SOURCE_SIZE,
    Fits,
    Hypotheses,
    Prior,
    is_pinned,
    row_of,
    size_of,
)
from coop_search.sources.estimator.least_squares import fit_each
from coop_search.sources.estimator.weighting import Weighted

CELLS = 10  # along a side
POLISH_STEPS, FIT_STEPS = 3, 20


class Scores(NamedTuple):
    """A row for each hypothesis."""

    costs: Floats
    log_scales: Floats
    occam: Floats  # the log share of the prior that its fit leaves open
    variances: Floats  # the mean squared error of each of its sources' places


def cells_of(targets: Floats) -> Ints:
    """The cell of each. One on a border goes to the south or west, so that none is empty."""
    column, row = np.maximum(np.ceil(targets.T * CELLS - 1e-9).astype(np.int64) - 1, 0)
    return CELLS * column + row


def score(hypotheses: Hypotheses, cells: Ints, old: int, samples: Weighted, prior: Prior) -> Scores:
    """Fit each hypothesis within its cell, and score it. The first `old` need only a polish."""
    priors, steps = prior.repeated(len(cells)), np.full(len(cells), FIT_STEPS)
    steps[:old] = POLISH_STEPS
    for axis, index in ((FIRST_X, cells // CELLS), (FIRST_Y, cells % CELLS)):
        priors.low[:, axis] = index / CELLS
        priors.high[:, axis] = np.minimum((index + 1) / CELLS, priors.high[:, axis])
    return _scores(hypotheses, fit_each(hypotheses, samples, priors, steps), priors, len(samples.x))


@compiled
def excess_of(cost: float, sample_count: int) -> float:
    """The least factor on the noise's variance under which this cost would be no surprise."""
    return cost / (sample_count + 3 * math.sqrt(sample_count) + 8)


@compiled
def _scores(hypotheses: Hypotheses, fits: Fits, priors: Prior, sample_count: int) -> Scores:
    rows, width = hypotheses.parameters.shape
    scores = Scores(fits.costs, fits.log_scales, np.empty(rows), np.zeros((rows, width // SOURCE_SIZE - 1)))
    for row, count in enumerate(hypotheses.counts):
        size, precision = size_of(count), 1 / max(excess_of(fits.costs[row], sample_count), 1)
        factor, slope = fits.curvatures[row, :size, :size], fits.slopes[row, :size]
        scores.occam[row] = _occam(hypotheses.parameters[row], factor, slope, row_of(priors, row), precision)
        for index in range(count):
            for axis in (FIRST_X, FIRST_Y):
                scores.variances[row, index] += _variance(factor, axis + SOURCE_SIZE * index)
    return scores


@compiled
def _occam(parameters: Floats, factor: Floats, slope: Floats, prior: Prior, precision: float) -> float:
    """It turns the curvature into the Cholesky factor of the posterior's precision."""
    size, occam = len(slope), 0.0
    for i in range(size):
        for j in range(i + 1):
            factor[i, j] *= precision
        if is_pinned(parameters[i], prior.low[i], prior.high[i], slope[i]):
            factor[i, i] += math.tau * (precision * slope[i]) ** 2
        prior_precision = precision * prior.stiffness[i]
        if prior_precision == 0:  # uniform: a Gaussian of the same height stands in for it
            prior_precision = math.tau / max(prior.high[i] - prior.low[i], 1e-12) ** 2
            factor[i, i] += prior_precision
        occam += math.log(prior_precision) / 2
    factorise(factor)
    for i in range(size):
        occam -= math.log(factor[i, i])
    return occam


@compiled
def _variance(factor: Floats, index: int) -> float:
    column, variance = np.zeros(len(factor) - index), 0.0
    column[0] = 1.0
    solve_lower(factor[index:, index:], column)
    for value in column:
        variance += value**2
    return variance
