"""The constant-velocity Kalman filter on (x, y, east speed, north speed), in place.

These are filterpy's equations, compiled so that all of a scan's tracks take one call. Tests compare the two.
"""

import math
from functools import lru_cache

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled


@lru_cache(maxsize=8)
def process_noise(dt_s: float, acceleration_noise: float) -> Floats:
    """Q of white acceleration. Time may run back, for a scan that comes late, and that adds noise too."""
    one_axis = np.array([[dt_s**3 / 3, dt_s**2 / 2], [dt_s**2 / 2, dt_s]])
    return np.kron(one_axis, np.eye(2)) * math.copysign(acceleration_noise, dt_s)


@compiled
def predict(state: Floats, covariance: Floats, dt_s: float, noise: Floats) -> None:
    """x = F x and P = F P F' + Q."""
    for axis in range(2):
        state[axis] += dt_s * state[axis + 2]
        for other in range(4):
            covariance[axis, other] += dt_s * covariance[axis + 2, other]
    for axis in range(2):
        for other in range(4):
            covariance[other, axis] += dt_s * covariance[other, axis + 2]
    for row in range(4):
        for column in range(4):
            covariance[row, column] += noise[row, column]


@compiled
def _innovation_precision(covariance: Floats, noise_m2: Floats) -> tuple[float, float, float]:
    """The xx, xy and yy entries of the inverse of S = H P H' + R."""
    xx, yy = covariance[0, 0] + noise_m2[0, 0], covariance[1, 1] + noise_m2[1, 1]
    xy = covariance[0, 1] + noise_m2[0, 1]
    determinant = xx * yy - xy * xy
    return yy / determinant, -xy / determinant, xx / determinant


@compiled
def gated_likelihood(
    state: Floats, covariance: Floats, position_m: Floats, noise_m2: Floats, gate: float
) -> float:
    """N(z; H x, S) per square metre, or 0 where the squared Mahalanobis distance exceeds the gate."""
    east_m, north_m = position_m[0] - state[0], position_m[1] - state[1]
    xx, xy, yy = _innovation_precision(covariance, noise_m2)
    distance = xx * east_m**2 + 2 * xy * east_m * north_m + yy * north_m**2
    return math.exp(-distance / 2) * math.sqrt(xx * yy - xy * xy) / math.tau if distance <= gate else 0.0


@compiled
def update(state: Floats, covariance: Floats, position_m: Floats, noise_m2: Floats) -> None:
    """K = P H' S^-1, x += K (z - H x), P -= K H P."""
    east_m, north_m = position_m[0] - state[0], position_m[1] - state[1]
    xx, xy, yy = _innovation_precision(covariance, noise_m2)
    with_x = covariance[0, 0], covariance[0, 1], covariance[0, 2], covariance[0, 3]
    with_y = covariance[1, 0], covariance[1, 1], covariance[1, 2], covariance[1, 3]
    for row in range(4):
        gain_x, gain_y = with_x[row] * xx + with_y[row] * xy, with_x[row] * xy + with_y[row] * yy
        state[row] += gain_x * east_m + gain_y * north_m
        for column in range(row + 1):
            covariance[row, column] -= gain_x * with_x[column] + gain_y * with_y[column]
            covariance[column, row] = covariance[row, column]
