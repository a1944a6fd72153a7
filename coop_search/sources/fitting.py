"""Bounded least-squares fits of equation 1.

Limits have a column for each entry of a model after its count, and four rows: the entry's bounds, and the
centre and stiffness of a spring that pulls on it, which is a Gaussian prior.
"""

import math

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.core.source_briefing import SourceBriefing
from coop_search.sources.light_model import ALTITUDE, COUNT, GAIN, misfit_and_gain, normal_equations

LOW, HIGH, CENTRE, STIFFNESS = range(4)
STALLED = 0.003  # a fit ends with a step that gains less than this share of the cost


def limits_of(briefing: SourceBriefing, decoy_range: tuple[float, float]) -> Floats:
    """Bounds, with no springs. The first source's intensity is held at 1."""
    source = [(0, briefing.extent[0]), (0, briefing.extent[1]), np.log(decoy_range)]
    limits = np.zeros((4, 1 + 3 * briefing.max_sources))
    limits[:2] = np.array([np.log(briefing.altitude_range), *source * briefing.max_sources]).T
    limits[:, GAIN] = 0
    limits[CENTRE] = limits[:2].mean(0)
    return limits


def random_models(counts: Ints, limits: Floats, random: np.random.Generator) -> Floats:
    return np.column_stack(
        [counts, random.uniform(limits[LOW], limits[HIGH], (len(counts), limits.shape[1]))]
    )


@compiled
def factorise(matrix: Floats) -> None:
    """Replace the lower triangle by its Cholesky factor L. LAPACK's call would cost more than the work."""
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


@compiled
def clamp(model: Floats, limits: Floats) -> None:
    for i in range(1 + 3 * int(model[COUNT])):
        model[ALTITUDE + i] = min(max(model[ALTITUDE + i], limits[LOW, i]), limits[HIGH, i])


@compiled
def is_pinned(model: Floats, limits: Floats, slope: Floats, i: int) -> bool:
    """Whether the slope presses an entry against its bound."""
    return i != GAIN and model[ALTITUDE + i] == (limits[LOW, i] if slope[i] > 0 else limits[HIGH, i])


@compiled
def _cost(model: Floats, samples: Floats, limits: Floats, light: Floats) -> float:
    cost = misfit_and_gain(model, samples, light)[0]
    for i in range(1 + 3 * int(model[COUNT])):
        cost += limits[STIFFNESS, i] * (model[ALTITUDE + i] - limits[CENTRE, i]) ** 2
    return cost


@compiled
def fit(
    model: Floats, samples: Floats, limits: Floats, steps: int, negligible: float
) -> tuple[float, Floats, Floats]:
    """Levenberg-Marquardt, in place, until a step gains a negligible cost.

    Returns the cost, which is the misfit plus the springs', and half its last curvature and slope.
    """
    size = 1 + 3 * int(model[COUNT])
    clamp(model, limits)
    light, trial = np.empty(samples.shape[1]), model.copy()
    factor, step = np.empty((size, size)), np.empty(size)
    cost, damping = _cost(model, samples, limits, light), 30 / samples.shape[1]
    while True:
        curvature, slope = normal_equations(model, samples, light)
        for i in range(size):
            curvature[i, i] += limits[STIFFNESS, i]
            slope[i] += limits[STIFFNESS, i] * (model[ALTITUDE + i] - limits[CENTRE, i])
        gained = 0.0
        for _ in range(6):
            for i in range(size):
                for j in range(i + 1):
                    factor[i, j] = curvature[i, j]
                # Places, in sides, move less freely than logarithms.
                drag = damping * (cost + negligible) * (1 if i % 3 == 0 else 8) + 1e-14
                factor[i, i] += 1e12 if is_pinned(model, limits, slope, i) else drag
                step[i] = -slope[i]
            factorise(factor)
            solve_lower(factor, step)
            solve_upper(factor, step)
            for i in range(size):
                trial[ALTITUDE + i] = model[ALTITUDE + i] + step[i]
            clamp(trial, limits)
            gained = cost - _cost(trial, samples, limits, light)
            if gained > 0:
                for i in range(size):
                    model[ALTITUDE + i] = trial[ALTITUDE + i]
                cost, damping = cost - gained, damping / 3
                break
            damping *= 5
        steps -= 1
        if steps <= 0 or not gained > STALLED * cost + negligible:
            return cost, curvature, slope
