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
FLAT_SHARE = 0.1  # a kernel with less of the map's variance has taken the targets for noise


def fit_kernel(
    heat: HeatMap, briefing: Briefing, start: GpSettings, most_cells: int = MAX_FITTED_CELLS
) -> GpSettings:
    """Maximise the likelihood of the counted cells, or of a fair sample of them if there are many.

    A cell's noise is the variance of its mean, as in flight. Where nearly every cell is empty, that makes a
    flat map the likeliest, as equation 4's noise does anywhere. All cells then get the mean of the variances.
    """
    cells = np.flatnonzero((heat.looks > 0) & briefing.inside)
    if not heat.tallies[1, cells].any():
        raise InputError("the survey counted no targets, so there is nothing to fit; try another --seed")
    cells = _sample(cells, heat.density()[cells], briefing.grid.columns, math.ceil(len(cells) / most_cells))
    mean, noise = training_data(heat, cells, (), start.model_copy(update={"noise": "mean"}))

    centres_m, cell_m, looks = briefing.grid.centres_m(cells), briefing.grid.cell_m, heat.looks[cells]
    variance, length_m = _likeliest(centres_m, mean, noise, cell_m)
    if variance < FLAT_SHARE * np.mean(mean**2):
        variance, length_m = _likeliest(centres_m, mean, np.mean(noise * looks) / looks, cell_m)
    return start.model_copy(update={"signal_variance": variance, "length_scale_m": length_m})


def _likeliest(centres_m: Floats, mean: Floats, noise: Floats, cell_m: float) -> tuple[float, float]:
    """The kernel's variance and length scale."""
    kernel = ConstantKernel(np.clip(np.mean(mean**2), 1e-4, 1e3), (1e-4, 1e3)) * Matern(
        3 * cell_m, (max(cell_m / 4, 1), 1e5), nu=0.5
    )
    at_a_bound_is_fine = warnings.catch_warnings(action="ignore", category=ConvergenceWarning)
    with at_a_bound_is_fine, threadpool_limits(1):  # more threads are slower at this size
        fitted = GaussianProcessRegressor(kernel, alpha=noise).fit(centres_m, mean).kernel_
    return float(fitted.k1.constant_value), float(fitted.k2.length_scale)


def _sample(cells: Ints, density: Floats, columns: int, every: int) -> Ints:
    """Whole patches, so that cells keep their neighbours, evenly from the busiest to the emptiest."""
    row, column = np.divmod(cells, columns)
    _, patches = np.unique(row // PATCH_CELLS * columns + column // PATCH_CELLS, return_inverse=True)
    busiest_first = np.argsort(-np.bincount(patches, density), kind="stable")
    return cells[np.isin(patches, busiest_first[::every])]
