"""Cholesky's method in place, for matrices so small that a call to LAPACK would cost more than the work."""

import math

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled


@compiled
def factorise(matrix: Floats) -> None:
    """Replace the lower triangle by its Cholesky factor L."""
    for row in range(len(matrix)):
        for column in range(row + 1):
            rest = matrix[row, column]
            for k in range(column):
                rest -= matrix[row, k] * matrix[column, k]
            matrix[row, column] = (
                rest / matrix[column, column] if column < row else math.sqrt(max(rest, 1e-12))
            )


@compiled
def solve_lower(factor: Floats, vector: Floats) -> None:
    """Replace the vector v by the solution of L x = v."""
    for row in range(len(vector)):
        for k in range(row):
            vector[row] -= factor[row, k] * vector[k]
        vector[row] /= factor[row, row]


@compiled
def solve_upper(factor: Floats, vector: Floats) -> None:
    """Replace the vector v by the solution of L' x = v."""
    for row in range(len(vector) - 1, -1, -1):
        vector[row] /= factor[row, row]
        for k in range(row):
            vector[k] -= factor[row, k] * vector[row]
