"""Fitting the kernel's hyperparameters to a heat map, once, before they are held constant."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern
from threadpoolctl import threadpool_limits

from coop_search.core.errors import InputError
from coop_search.targets.briefing import Briefing
from coop_search.targets.gp.settings import GpSettings
from coop_search.targets.heat_map import HeatMap

MAX_FITTED_CELLS = 2500  # the fit is cubic in this


def fit_kernel(heat: HeatMap, briefing: Briefing, start: GpSettings) -> GpSettings:
    """Maximise the likelihood of the counted cells, or of those nearest the targets if there are many.

    The noise is the variance of counts, pooled over the cells, divided by each cell's looks. Equation 4's
    noise is largest where the targets are, and would make a flat map the likeliest.
    """
    cells = np.flatnonzero((heat.looks > 0) & briefing.inside)
    weights = heat.density()[cells]
    if not weights.any():
        raise InputError("the mission counted no targets, so there is nothing to fit; try another --seed")
    centres_m = briefing.grid.centres_m()[cells]
    from_targets_m = np.linalg.norm(centres_m - np.average(centres_m, 0, weights), axis=1)
    nearest = np.argsort(from_targets_m)[:MAX_FITTED_CELLS]
    mean, variance = heat.moments(cells[nearest], ())

    looks = heat.looks[cells[nearest]]

    cell_m = briefing.grid.cell_m
    kernel = ConstantKernel(np.clip(np.mean(mean**2), 1e-4, 1e3), (1e-4, 1e3)) * Matern(
        3 * cell_m, (max(cell_m / 4, 1), 1e5), nu=0.5
    )
    regressor = GaussianProcessRegressor(kernel, alpha=max(variance.mean(), start.noise_floor) / looks)
    at_a_bound_is_fine = warnings.catch_warnings(action="ignore", category=ConvergenceWarning)
    with at_a_bound_is_fine, threadpool_limits(1):  # more threads are slower at this size
        fitted = regressor.fit(centres_m[nearest], mean).kernel_
    return start.model_copy(
        update={
            "signal_variance": float(fitted.k1.constant_value),
            "length_scale_m": float(fitted.k2.length_scale),
        }
    )
