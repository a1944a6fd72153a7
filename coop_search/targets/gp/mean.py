"""The posterior mean (equation 4), solved only around what changed.

f = K (K + E)^-1 y is also the solution of (K^-1 + E^-1) f = E^-1 y. K is dense, but its inverse is nearly
local: K^-1 = W' W, where row i of W is cell i's error of prediction from the earlier cells near it
(Vecchia's approximation). So conjugate gradients can correct the last solution inside a window.
"""

import math
from functools import cache

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.targets.gp.kernel import Kernel

REACH = 4  # cells that a prediction draws on, in each direction
TOLERANCE = 1e-4  # of the mean's error, relative to the largest value in the window
MAX_ITERATIONS = 2000

# The cell itself, and then its neighbours in earlier rows or to its left.
OFFSETS = np.array(
    [(0, 0)]
    + [
        (row, column)
        for row in range(-REACH, 1)
        for column in range(-REACH, REACH + 1)
        if (row, column) < (0, 0) and math.hypot(row, column) <= REACH + 0.2
    ]
)


def whitening_filters(kernel: Kernel, columns: int) -> Floats:
    """The rows of W as [row (the last serves all later ones), offset, column]."""

    @cache
    def filter_for(rows_below: int, columns_left: int, columns_right: int) -> Floats:
        row, column = OFFSETS.T
        present = (row >= -rows_below) & (column >= -columns_left) & (column <= columns_right)
        covariance = kernel.at(*(OFFSETS[present, None] - OFFSETS[present]).T)
        precision = np.linalg.solve(covariance, np.eye(len(covariance))[0])
        weights = np.zeros(len(OFFSETS))
        weights[present] = precision / math.sqrt(precision[0])
        return weights

    filters = [
        [filter_for(row, min(column, REACH), min(columns - 1 - column, REACH)) for column in range(columns)]
        for row in range(REACH + 1)
    ]
    return np.ascontiguousarray(np.transpose(filters, (0, 2, 1)))


@compiled
def _apply(
    weights: Floats, shifts: Ints, precision: Floats, field: Floats, white: Floats, out: Floats
) -> None:
    """out = (W' W + E^-1) field, on a flattened frame."""
    start = -shifts.min()
    size = len(field) - start
    for index in range(len(field)):
        out[index] = precision[index] * field[index]
        white[index] = 0.0
    errors = white[start:]
    for tap in range(len(shifts)):
        taps, shifted = weights[tap, start:], field[start + shifts[tap] :]
        for index in range(size):
            errors[index] += taps[index] * shifted[index]
    for tap in range(len(shifts)):
        taps, shifted = weights[tap, start:], out[start + shifts[tap] :]
        for index in range(size):
            shifted[index] += taps[index] * errors[index]


@compiled
def solve_mean(
    mean: Floats, values: Floats, noise: Floats, filters: Floats, window: tuple[int, int, int, int]
) -> None:
    """Correct `mean` in a window (first row, end row, first column, end column), holding it fixed outside."""
    first_row, end_row, first_column, end_column = window
    low_row, high_row = first_row - REACH - 1, min(end_row + REACH, mean.shape[0])
    low_column, high_column = max(first_column - 2 * REACH, 0), min(end_column + 2 * REACH, mean.shape[1])
    width = high_column - low_column
    size = (high_row - low_row) * width + REACH
    shifts = OFFSETS[:, 0] * width + OFFSETS[:, 1]
    shifts = np.minimum(shifts, 0)  # on a grid narrower than the reach, such taps have no weight

    weights = np.zeros((len(shifts), size))
    field, precision, free, residual = np.zeros(size), np.zeros(size), np.zeros(size), np.zeros(size)
    largest = 0.0
    for row in range(max(low_row, 0), high_row):
        start = (row - low_row) * width + REACH - low_column
        for column in range(low_column, high_column):
            field[start + column] = mean[row, column]
            if first_row <= row < end_row and first_column <= column < end_column:
                free[start + column] = 1.0
                precision[start + column] = 1 / noise[row, column]
                residual[start + column] = values[row, column] / noise[row, column]
                largest = max(largest, abs(mean[row, column]))
        for tap in range(len(shifts) if row >= first_row else 0):
            for column in range(max(first_column - REACH, 0), min(end_column + REACH, mean.shape[1])):
                weights[tap, start + column] = filters[min(row, REACH), tap, column]

    _conjugate_gradients(weights, shifts, precision, free, field, residual, TOLERANCE * max(largest, 1e-3))
    for row in range(first_row, end_row):
        for column in range(first_column, end_column):
            mean[row, column] = field[(row - low_row) * width + REACH - low_column + column]


@compiled
def _conjugate_gradients(
    weights: Floats,
    shifts: Ints,
    precision: Floats,
    free: Floats,
    field: Floats,
    residual: Floats,
    tolerance: float,
) -> None:
    """Jacobi-preconditioned, over the free cells. `residual` comes in as the right-hand side."""
    size = len(field)
    white, image, direction, scale = np.empty(size), np.empty(size), np.zeros(size), np.empty(size)
    prior_diagonal = np.sum(weights[:, np.argmax(free)] ** 2)
    _apply(weights, shifts, precision, field, white, image)
    for index in range(size):
        residual[index] -= image[index]
        scale[index] = free[index] / (precision[index] + prior_diagonal)

    previous, quiet = math.inf, 0
    for _ in range(MAX_ITERATIONS):
        energy = 0.0
        for index in range(size):
            energy += scale[index] * residual[index] ** 2
        if quiet == 2 or energy == 0:
            return
        for index in range(size):
            direction[index] = scale[index] * residual[index] + energy / previous * direction[index]
        _apply(weights, shifts, precision, direction, white, image)
        stride, moved = energy / np.dot(direction, image), 0.0
        for index in range(size):
            field[index] += stride * direction[index]
            residual[index] -= stride * image[index]
            moved = max(moved, abs(stride * direction[index]))
        previous, quiet = energy, quiet + 1 if moved < tolerance else 0
