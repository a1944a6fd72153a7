"""Bounded least-squares fits of hypotheses, by Levenberg-Marquardt."""

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.cholesky import factorise, solve_lower, solve_upper
from coop_search.core.compiled import compiled
from coop_search.models.fields.hypotheses import (
    Fits,
    Hypotheses,
    Prior,
    clamp,
    is_pinned,
    row_of,
    size_of,
    sources_in,
)
from coop_search.models.fields.inverse_square import misfit_and_gain, normal_equations
from coop_search.models.fields.samples import Samples

STALLED = 0.003  # a fit ends with a step that gains less than this share of the cost
PLACE_DAMPING = 8.0  # places, in sides of the area, move less freely than logarithms
TRIES = 6  # of ever shorter steps


@compiled
def _cost(
    count: int, parameters: Floats, samples: Samples, prior: Prior, levels: Floats
) -> tuple[float, float]:
    """Also the gain."""
    cost, gain = misfit_and_gain(count, parameters, samples, levels)
    for i in range(size_of(count)):
        cost += prior.stiffness[i] * (parameters[i] - prior.mean[i]) ** 2
    return cost, gain


@compiled
def _fit(
    count: int,
    parameters: Floats,
    samples: Samples,
    prior: Prior,
    scales: Floats,
    steps: int,
    tolerance: float,
) -> tuple[float, Floats, Floats]:
    size = size_of(count)
    clamp(count, parameters, prior)
    levels, trial = np.empty(len(samples.x)), parameters.copy()
    factor, step = np.empty((size, size)), np.empty(size)
    (cost, gain), damping = _cost(count, parameters, samples, prior, levels), 30 / len(levels)
    low, high = prior.low, prior.high
    while True:
        curvature, slope = normal_equations(count, parameters, samples, levels, gain)
        for i in range(size):
            curvature[i, i] += prior.stiffness[i]
            slope[i] += prior.stiffness[i] * (parameters[i] - prior.mean[i])
        gained = 0.0
        for _ in range(TRIES):
            for i in range(size):
                for j in range(i + 1):
                    factor[i, j] = curvature[i, j]
                drag = damping * (cost + tolerance) * scales[i] + 1e-14
                factor[i, i] += 1e12 if is_pinned(i, parameters[i], low[i], high[i], slope[i]) else drag
                step[i] = -slope[i]
            factorise(factor)
            solve_lower(factor, step)
            solve_upper(factor, step)
            for i in range(size):
                trial[i] = parameters[i] + step[i]
            clamp(count, trial, prior)
            trial_cost, gain = _cost(count, trial, samples, prior, levels)
            gained = cost - trial_cost
            if gained > 0:
                for i in range(size):
                    parameters[i] = trial[i]
                cost, damping = cost - gained, damping / 3
                break
            damping *= 5
        steps -= 1
        if steps <= 0 or not gained > STALLED * cost + tolerance:
            return cost, curvature, slope


@compiled
def fit_each(hypotheses: Hypotheses, samples: Samples, priors: Prior, steps: Ints, tolerance: float) -> Fits:
    rows, width = hypotheses.parameters.shape
    fits = Fits(np.empty(rows), np.empty((rows, width, width)), np.empty((rows, width)))
    scales = np.ones(width)
    for source in sources_in(scales):
        source.x = source.y = PLACE_DAMPING
    for row in range(rows):
        if steps[row]:
            count, parameters = hypotheses.counts[row], hypotheses.parameters[row]
            fits.costs[row], curvature, slope = _fit(
                count, parameters, samples, row_of(priors, row), scales, steps[row], tolerance
            )
            for i in range(len(slope)):
                fits.slopes[row, i] = slope[i]
                for j in range(len(slope)):
                    fits.curvatures[row, i, j] = curvature[i, j]
    return fits
