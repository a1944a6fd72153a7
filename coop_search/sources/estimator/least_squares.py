"""Bounded least-squares fits of hypotheses, by Levenberg-Marquardt."""

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.cholesky import factorise, solve_lower, solve_upper
from coop_search.core.compiled import compiled
from coop_search.sources.estimator.hypotheses import (
    Fits,
    Hypotheses,
    Prior,
    clamp,
    is_pinned,
    row_of,
    size_of,
    sources_in,
)
from coop_search.sources.estimator.power_law import Terms, misfit, normal_equations, terms_for
from coop_search.sources.estimator.weighting import Weighted

STALLED = 0.003  # a fit ends with a step that gains less than this share of the cost
TOLERANCE = 0.3  # or less than this, which the noise makes meaningless
PLACE_DAMPING = 8.0  # places, in sides of the area, move less freely than logarithms
TRIES = 6  # of ever shorter steps


@compiled
def _cost(
    count: int, parameters: Floats, samples: Weighted, prior: Prior, terms: Terms
) -> tuple[float, float]:
    """Also the log of the best scale."""
    cost, log_scale = misfit(count, parameters, samples, terms)
    for i in range(size_of(count)):
        cost += prior.stiffness[i] * (parameters[i] - prior.mean[i]) ** 2
    return cost, log_scale


@compiled
def _fit(
    count: int,
    parameters: Floats,
    samples: Weighted,
    prior: Prior,
    scales: Floats,
    steps: int,
    terms: Terms,
) -> tuple[float, float, Floats, Floats]:
    size = size_of(count)
    clamp(count, parameters, prior)
    trial = parameters.copy()
    factor, step = np.empty((size, size)), np.empty(size)
    (cost, log_scale), damping = _cost(count, parameters, samples, prior, terms), 30 / len(samples.x)
    low, high = prior.low, prior.high
    while True:
        curvature, slope = normal_equations(count, parameters, samples, terms)
        for i in range(size):
            curvature[i, i] += prior.stiffness[i]
            slope[i] += prior.stiffness[i] * (parameters[i] - prior.mean[i])
        gained = 0.0
        for _ in range(TRIES):
            for i in range(size):
                for j in range(i + 1):
                    factor[i, j] = curvature[i, j]
                drag = damping * (cost + TOLERANCE) * scales[i] + 1e-14
                factor[i, i] += 1e20 if is_pinned(parameters[i], low[i], high[i], slope[i]) else drag
                step[i] = -slope[i]
            factorise(factor)
            solve_lower(factor, step)
            solve_upper(factor, step)
            for i in range(size):
                trial[i] = parameters[i] + step[i]
            clamp(count, trial, prior)
            trial_cost, trial_scale = _cost(count, trial, samples, prior, terms)
            gained = cost - trial_cost
            if gained > 0:
                for i in range(size):
                    parameters[i] = trial[i]
                cost, log_scale, damping = trial_cost, trial_scale, damping / 3
                break
            damping *= 5
        steps -= 1
        if steps <= 0 or not gained > STALLED * cost + TOLERANCE:
            return cost, log_scale, curvature, slope


@compiled
def fit_each(hypotheses: Hypotheses, samples: Weighted, priors: Prior, steps: Ints) -> Fits:
    """Lower each hypothesis's cost in place, for at most its `steps`. One with 0 steps is left alone."""
    rows, width = hypotheses.parameters.shape
    fits = Fits(np.empty(rows), np.empty(rows), np.empty((rows, width, width)), np.empty((rows, width)))
    scales, terms = np.ones(width), terms_for(width, len(samples.x))
    for source in sources_in(scales):
        source.x = source.y = PLACE_DAMPING
    for row in range(rows):
        if steps[row]:
            count, parameters = hypotheses.counts[row], hypotheses.parameters[row]
            fits.costs[row], fits.log_scales[row], curvature, slope = _fit(
                count, parameters, samples, row_of(priors, row), scales, steps[row], terms
            )
            for i in range(len(slope)):
                fits.slopes[row, i] = slope[i]
                for j in range(len(slope)):
                    fits.curvatures[row, i, j] = curvature[i, j]
    return fits
