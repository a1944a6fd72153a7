"""A rough, sparse inverse of the prior covariance, which speeds up the exact solution for the mean.

K^-1 is near W' W, where row i of W is cell i's error of prediction from the few cells before it (Vecchia's
approximation). Fields are flattened row by row, so W is a few diagonals.
"""

import math
from itertools import product
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.targets.gp.kernel import Kernel

REACH = 2
# A cell, and the cells before it that predict it, in rows and columns from it.
OFFSETS = np.array(
    [(0, 0), (0, -1), (0, -2), (-1, -2), (-1, -1), (-1, 0), (-1, 1), (-1, 2), (-2, -1), (-2, 0), (-2, 1)]
)
RESIDUAL_DROP = 0.05
MAX_ITERATIONS = 200


class SparsePrior(NamedTuple):
    """A sparse approximation of the inverse of the kernel's matrix."""

    weights: Floats  # as [diagonal, cell]
    lags: Ints  # how far each diagonal lies below the main one


def whitening_filters(kernel: Kernel) -> Floats:
    """A row of W for each number of cells (up to the reach) that lie below, left and right of a cell."""
    filters = np.zeros((REACH + 1,) * 3 + (len(OFFSETS),))
    rows, columns = OFFSETS.T
    for below, left, right in product(range(REACH + 1), repeat=3):
        present = (rows >= -below) & (columns >= -left) & (columns <= right)
        precision = np.linalg.inv(kernel.at(*(OFFSETS[present, None] - OFFSETS[present]).T))[0]
        filters[below, left, right, present] = precision / math.sqrt(precision[0])
    return filters


@compiled
def sparse_prior(filters: Floats, rows: int, columns: int) -> SparsePrior:
    weights, lags = np.empty((len(OFFSETS), rows * columns)), np.empty(len(OFFSETS), np.int64)
    for tap in range(len(OFFSETS)):
        lags[tap] = max(-OFFSETS[tap, 0] * columns - OFFSETS[tap, 1], 0)
        for row in range(rows):
            for column in range(columns):
                left, right = min(column, REACH), min(columns - 1 - column, REACH)
                weights[tap, row * columns + column] = filters[min(row, REACH), left, right, tap]
    return SparsePrior(weights, lags)


@compiled
def times_precision(prior: SparsePrior, field: Floats) -> Floats:
    """W' W field."""
    errors, product = np.zeros(len(field)), np.zeros(len(field))
    for tap in range(len(prior.lags)):
        weights, later = prior.weights[tap, prior.lags[tap] :], errors[prior.lags[tap] :]
        for index in range(len(later)):
            later[index] += weights[index] * field[index]
    for tap in range(len(prior.lags)):
        weights, later = prior.weights[tap, prior.lags[tap] :], errors[prior.lags[tap] :]
        for index in range(len(later)):
            product[index] += weights[index] * later[index]
    return product


@compiled
def solve_roughly(prior: SparsePrior, precision: Floats, target: Floats) -> Floats:
    """(W' W + diag(precision))^-1 target, by a few steps of conjugate gradients."""
    size = len(target)
    solution, direction, residual, scaled = np.zeros(size), np.zeros(size), np.empty(size), np.empty(size)
    for index in range(size):
        residual[index] = target[index]
    prior_diagonal = 0.0
    for tap in range(len(prior.lags)):
        prior_diagonal += prior.weights[tap, size - 1] ** 2
    previous = enough = math.inf
    for iteration in range(MAX_ITERATIONS):
        energy = curvature = 0.0
        for index in range(size):
            scaled[index] = residual[index] / (precision[index] + prior_diagonal)
            energy += scaled[index] * residual[index]
        if iteration == 0:
            enough = RESIDUAL_DROP**2 * energy
        if energy <= enough:
            break
        for index in range(size):
            direction[index] = scaled[index] + energy / previous * direction[index]
        image = times_precision(prior, direction)
        for index in range(size):
            image[index] += precision[index] * direction[index]
            curvature += direction[index] * image[index]
        stride, previous = energy / curvature, energy
        for index in range(size):
            solution[index] += stride * direction[index]
            residual[index] -= stride * image[index]
    return solution
