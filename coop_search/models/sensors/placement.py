"""Points of a picture to positions on the ground, with their covariances.

The errors of the camera's place, aim and clock add up to one spread across the ray. A fan of rays is cast
through that spread, and each is weighted by its probability and by the ground that it covers, since a target
is as likely on any square metre. So slopes and ridges widen the covariance as they widen the error, which a
formula for level ground would miss.
"""

import math
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.models.sensors.range_azimuth import LEAST_VARIANCE_M2
from coop_search.models.sensors.view import Vector, View, axes_of, ray_through
from coop_search.models.site.terrain import Raster, range_to_ground_m, value_at

# Standard deviations upward and sideways, and their weight. Ridges lie across the first, so it has more.
FAN = np.array(
    [
        (upward, sideways, math.exp(-(upward**2) / 2) * weight)
        for upward in np.linspace(-3.6, 3.6, 11)
        for sideways, weight in zip(*np.polynomial.hermite_e.hermegauss(3), strict=True)
    ]
)
LEAST_INCIDENCE = 0.03  # sine of the angle between a ray and the ground


class Accuracy(NamedTuple):
    """Standard deviations of what a placement rests on."""

    position_m: float  # each of east and north
    height_m: float  # of the camera above the terrain
    pointing_rad: float  # about each axis


@compiled
def place_on_ground(
    ground: Raster, view: View, mistimed: View, spots: Floats, accuracy: Accuracy, max_range_m: float
) -> tuple[Floats, Floats]:
    """`spots` has rows as `ray_through` takes them. One whose ray meets no ground in range is dropped."""
    axes, eye_m = axes_of(view), (view.x_m, view.y_m, view.z_m)
    mistimed_axes, mistimed_eye_m = axes_of(mistimed), (mistimed.x_m, mistimed.y_m, mistimed.z_m)
    positions_m, covariances_m2, count = np.empty((len(spots), 2)), np.empty((len(spots), 2, 2)), 0
    for index in range(len(spots) if view.z_m > value_at(ground, view.x_m, view.y_m) else 0):
        ray = ray_through(axes, spots[index, 0], spots[index, 1])
        range_m = range_to_ground_m(ground, eye_m, ray, max_range_m) if math.isfinite(ray[2]) else math.inf
        if range_m < max_range_m:
            hit_m = _plus(eye_m, ray, range_m)
            mistimed_ray = ray_through(mistimed_axes, spots[index, 0], spots[index, 1])
            drift_m = _plus(_plus(mistimed_eye_m, mistimed_ray, range_m), hit_m, -1.0)
            positions_m[count, 0], positions_m[count, 1] = hit_m[:2]
            _scatter(ground, eye_m, ray, range_m, drift_m, accuracy, max_range_m, covariances_m2[count])
            count += 1
    return positions_m[:count], covariances_m2[:count]


@compiled
def _spread_m(ray: Vector, range_m: float, drift_m: Vector, accuracy: Accuracy) -> tuple[Vector, Vector]:
    """Two independent errors across the ray, at that range. The second is level."""
    bearing_rad = math.atan2(ray[1], ray[0])
    cos, sin = math.cos(bearing_rad), math.sin(bearing_rad)
    side, up = (-sin, cos, 0.0), (-ray[2] * cos, -ray[2] * sin, math.hypot(ray[0], ray[1]))
    aim_m2, drift_up_m, drift_side_m = (
        (range_m * accuracy.pointing_rad) ** 2,
        _dot(drift_m, up),
        _dot(drift_m, side),
    )
    place_m2 = (accuracy.position_m * ray[2]) ** 2 + (accuracy.height_m * up[2]) ** 2
    up_m = math.sqrt(aim_m2 + place_m2 + drift_up_m**2 + 1e-9)
    shared_m = drift_up_m * drift_side_m / up_m
    side_m = math.sqrt(max(aim_m2 + accuracy.position_m**2 + drift_side_m**2 - shared_m**2, 0.0))
    return _plus(_times(up, up_m), side, shared_m), _times(side, side_m)


@compiled
def _scatter(
    ground: Raster,
    eye_m: Vector,
    ray: Vector,
    range_m: float,
    drift_m: Vector,
    accuracy: Accuracy,
    max_range_m: float,
    covariance_m2: Floats,
) -> None:
    """Fill in the mean square of the fan's offsets from where the ray meets the ground."""
    upward_m, sideways_m = _spread_m(ray, range_m, drift_m, accuracy)
    turned_share = (range_m * accuracy.pointing_rad) ** 2 / _dot(upward_m, upward_m)  # the rest moves the eye
    hit_m, total = _plus(eye_m, ray, range_m), 0.0
    covariance_m2[:] = 0.0
    for upward, sideways, probability in FAN:
        error_m = _plus(_times(upward_m, upward), sideways_m, sideways)
        tried_eye_m, tried = (
            _plus(eye_m, error_m, 1 - turned_share),
            _plus(ray, error_m, turned_share / range_m),
        )
        tried = _times(tried, 1 / math.sqrt(_dot(tried, tried)))
        tried_range_m = range_to_ground_m(ground, tried_eye_m, tried, max_range_m)
        x_m, y_m, _ = _plus(tried_eye_m, tried, tried_range_m)
        if tried_range_m < max_range_m:
            weight = probability / max(_incidence(ground, x_m, y_m, tried), LEAST_INCIDENCE)
            off_m, total = (x_m - hit_m[0], y_m - hit_m[1]), total + weight
            for row in range(2):
                for column in range(2):
                    covariance_m2[row, column] += weight * (off_m[row] * off_m[column])
    covariance_m2 /= total
    for row in range(2):
        covariance_m2[row, row] += LEAST_VARIANCE_M2


@compiled
def _incidence(ground: Raster, x_m: float, y_m: float, ray: Vector) -> float:
    """How far a ray sinks toward the ground in a metre."""
    return value_at(ground, x_m + ray[0], y_m + ray[1]) - value_at(ground, x_m, y_m) - ray[2]


@compiled
def _plus(start: Vector, direction: Vector, length: float) -> Vector:
    return (
        start[0] + length * direction[0],
        start[1] + length * direction[1],
        start[2] + length * direction[2],
    )


@compiled
def _times(direction: Vector, length: float) -> Vector:
    return _plus((0.0, 0.0, 0.0), direction, length)


@compiled
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
