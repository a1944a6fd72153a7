"""Fitting the kernel's hyperparameters to a heat map, once, before they are held constant."""

import math
import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import ConstantKernel, Matern
from threadpoolctl import threadpool_limits

from coop_search.core.arrays import Floats, Ints
from coop_search.core.errors import InputError
from coop_search.targets.briefing import Briefing
from coop_search.targets.gp.settings import GpSettings
from coop_search.targets.heat_map import HeatMap
from coop_search.targets.paper_rewards import training_data

MAX_FITTED_CELLS = 1300  # the fit is cubic in this
PATCH_CELLS = 5


def fit_kernel(
    heat: HeatMap, briefing: Briefing, start: GpSettings, most_cells: int = MAX_FITTED_CELLS
) -> GpSettings:
    """Maximise the likelihood of the counted cells, or of a fair sample of them if there are many.

    Their noise is the variance of the mean. That of equation 4 would make a flat map the likeliest.
    """
    cells = np.flatnonzero((heat.looks > 0) & briefing.inside)
    if not heat.tallies[1, cells].any():
        raise InputError("the mission counted no targets, so there is nothing to fit; try another --seed")
    cells = _sample(cells, heat.density()[cells], briefing.grid.columns, math.ceil(len(cells) / most_cells))
    mean, noise = training_data(heat, cells, (), start.model_copy(update={"noise": "mean"}))

    cell_m = briefing.grid.cell_m
    kernel = ConstantKernel(np.clip(np.mean(mean**2), 1e-4, 1e3), (1e-4, 1e3)) * Matern(
        3 * cell_m, (max(cell_m / 4, 1), 1e5), nu=0.5
    )
    regressor = GaussianProcessRegressor(kernel, alpha=noise)
    at_a_bound_is_fine = warnings.catch_warnings(action="ignore", category=ConvergenceWarning)
    with at_a_bound_is_fine, threadpool_limits(1):  # more threads are slower at this size
        fitted = regressor.fit(briefing.grid.centres_m()[cells], mean).kernel_
    return start.model_copy(
        update={
            "signal_variance": float(fitted.k1.constant_value),
            "length_scale_m": float(fitted.k2.length_scale),
        }
    )


def _sample(cells: Ints, density: Floats, columns: int, every: int) -> Ints:
    """Whole patches, so that cells keep their neighbours, evenly from the busiest to the emptiest."""
    row, column = np.divmod(cells, columns)
    _, patches = np.unique(row // PATCH_CELLS * columns + column // PATCH_CELLS, return_inverse=True)
    busiest_first = np.argsort(-np.bincount(patches, density), kind="stable")
    return cells[np.isin(patches, busiest_first[::every])]
