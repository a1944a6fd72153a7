"""Equations 4 and 5 as they stand, for a kernel so long that each tile would need nearly every cell."""

import math
from functools import partial

import numpy as np
import scipy

from coop_search.core.arrays import Floats, Ints
from coop_search.models.site.grid import Grid
from coop_search.targets.gp.kernel import Kernel


class DirectRegression:
    """Like `GridRegression`, but each observation solves the whole grid, so that must be small."""

    def __init__(self, grid: Grid, kernel: Kernel) -> None:
        self._cells = np.arange(grid.size)
        self._covariance = kernel.at(*(np.subtract.outer(at, at) for at in divmod(self._cells, grid.columns)))
        self._values, self._noise = np.zeros(grid.size), np.full(grid.size, np.inf)
        self.mean, self.deviation = np.zeros(grid.shape), np.full(grid.shape, math.sqrt(kernel.variance))

    def observe(self, cells: Ints, values: Floats, noise: Floats) -> Ints:
        """Set the cells' training values and noise. Returns the cells whose posterior may have changed."""
        if not len(cells):
            return cells
        self._values[cells], self._noise[cells] = values, noise
        measured = np.isfinite(self._noise)
        to_all = self._covariance[measured]
        factor = np.linalg.cholesky(to_all[:, measured] + np.diag(self._noise[measured]))
        whiten = partial(scipy.linalg.solve_triangular, factor, lower=True)
        whitened = whiten(to_all)
        self.mean.put(self._cells, whiten(self._values[measured]) @ whitened)
        variance = self._covariance.diagonal() - np.sum(whitened**2, axis=0)
        self.deviation.put(self._cells, np.sqrt(variance.clip(0)))
        return self._cells
