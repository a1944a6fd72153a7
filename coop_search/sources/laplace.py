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
from coop_search.models.fields.field import Field
from coop_search.models.fields.hypotheses import (
    FIRST_X,
    FIRST_Y,
    GAIN,
    Fits,
    Hypotheses,
    Prior,
    is_pinned,
    row_of,
    size_of,
)
from coop_search.models.fields.samples import Samples

CELLS = 10  # along a side
POLISH_STEPS, FIT_STEPS = 3, 20


class Scores(NamedTuple):
    """For each hypothesis: its cost, its log Occam factor, and the mean squared error of its target."""

    costs: Floats
    occam: Floats
    variances: Floats


def tolerance_of(field: Field) -> float:
    """A change of cost that the noise makes meaningless."""
    return 0.3 * field.noise**2


def cells_of(hypotheses: Hypotheses) -> Ints:
    """The cell of each one's target. One on a border goes to the south or west, so that none is empty."""
    column, row = np.maximum(np.ceil(hypotheses.targets.T * CELLS - 1e-9).astype(np.int64) - 1, 0)
    return CELLS * column + row


def score(
    field: Field, hypotheses: Hypotheses, cells: Ints, old: int, samples: Samples, prior: Prior
) -> Scores:
    """Fit each hypothesis within its cell, and score it. The first `old` need only a polish."""
    priors, steps = prior.repeated(len(cells)), np.full(len(cells), FIT_STEPS)
    steps[:old] = POLISH_STEPS
    _hold_in_cells(priors, cells)
    fits = field.fit(hypotheses, samples, priors, steps, tolerance_of(field))
    return _scores(hypotheses, fits, priors, len(samples.x), field.noise)


@compiled
def apparent_variance(cost: float, sample_count: int) -> float:
    """The least variance of noise under which this cost would be no surprise."""
    return cost / (sample_count + 3 * math.sqrt(sample_count) + 8)


@compiled
def _hold_in_cells(priors: Prior, cells: Ints) -> None:
    for row, cell in enumerate(cells):
        for axis, index in ((FIRST_X, cell // CELLS), (FIRST_Y, cell % CELLS)):
            priors.low[row, axis] = index / CELLS
            priors.high[row, axis] = min((index + 1) / CELLS, priors.high[row, axis])


@compiled
def _scores(hypotheses: Hypotheses, fits: Fits, priors: Prior, sample_count: int, noise: float) -> Scores:
    scores = Scores(fits.costs, np.empty(len(fits.costs)), np.empty(len(fits.costs)))
    for row, cost in enumerate(fits.costs):
        size = size_of(hypotheses.counts[row])
        precision = 1 / max(noise**2, apparent_variance(cost, sample_count))
        curvature, slope = fits.curvatures[row, :size, :size], fits.slopes[row, :size]
        scores.occam[row], scores.variances[row] = _occam_and_variance(
            hypotheses.parameters[row], curvature, slope, row_of(priors, row), precision
        )
    return scores


@compiled
def _occam_and_variance(
    parameters: Floats, factor: Floats, slope: Floats, prior: Prior, precision: float
) -> tuple[float, float]:
    """The log share of the prior that the fit leaves open, and the mean squared error of its target."""
    size, occam = len(slope), 0.0
    for i in range(size):
        for j in range(i + 1):
            factor[i, j] *= precision
        if is_pinned(i, parameters[i], prior.low[i], prior.high[i], slope[i]):
            factor[i, i] += math.tau * (precision * slope[i]) ** 2
        prior_precision = precision * prior.stiffness[i]
        if prior_precision == 0:  # uniform: a Gaussian of the same height stands in for it
            prior_precision = 1.0 if i == GAIN else math.tau / (prior.high[i] - prior.low[i]) ** 2
            factor[i, i] += prior_precision
        occam += math.log(prior_precision) / 2
    factorise(factor)
    east, north, variance = np.zeros(size), np.zeros(size), 0.0
    east[FIRST_X] = north[FIRST_Y] = 1.0
    solve_lower(factor, east)
    solve_lower(factor, north)
    for i in range(size):
        occam -= math.log(factor[i, i])
        variance += east[i] ** 2 + north[i] ** 2
    return occam, variance
