"""Points of a picture to positions on the ground, with their covariances.

Five errors move a position: three of the camera's place, and two of the ray's direction. Each is tried to
either side, and the ray is cast again (an unscented transform). So slopes and ridges widen the covariance
as they widen the error, which a formula for level ground would miss.
"""

import math
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.models.sensors.range_azimuth import LEAST_VARIANCE_M2
from coop_search.models.sensors.view import Vector, View, axes_of, ray_through
from coop_search.models.site.terrain import Raster, range_to_ground_m

SPREAD = math.sqrt(3)  # standard deviations to either side


class Accuracy(NamedTuple):
    """Standard deviations of what a placement rests on."""

    position_m: float  # each of east and north
    height_m: float  # of the camera above the terrain
    pointing_rad: float  # about each axis


@compiled
def place_on_ground(
    ground: Raster, view: View, spots: Floats, accuracy: Accuracy, max_range_m: float
) -> tuple[Floats, Floats]:
    """`spots` has rows as `ray_through` takes them. One whose ray meets no ground in range is dropped."""
    axes, eye_m = axes_of(view), (view.x_m, view.y_m, view.z_m)
    positions_m, covariances_m2, count = np.empty((len(spots), 2)), np.zeros((len(spots), 2, 2)), 0
    shift_m, lift_m, turn = (
        SPREAD * accuracy.position_m,
        SPREAD * accuracy.height_m,
        SPREAD * accuracy.pointing_rad,
    )
    for index in range(len(spots)):
        ray = ray_through(axes, spots[index, 0], spots[index, 1])
        if not (math.isfinite(ray[2]) and range_to_ground_m(ground, eye_m, ray, max_range_m) < max_range_m):
            continue
        x_m, y_m = _hit_m(ground, eye_m, ray, max_range_m)
        first = _unit(_cross(ray, axes.right))
        second = _cross(ray, first)
        for side in (-1.0, 1.0):
            for tried_eye_m, tried_ray in (
                (_plus(eye_m, (1.0, 0.0, 0.0), side * shift_m), ray),
                (_plus(eye_m, (0.0, 1.0, 0.0), side * shift_m), ray),
                (_plus(eye_m, (0.0, 0.0, 1.0), side * lift_m), ray),
                (eye_m, _unit(_plus(ray, first, side * turn))),
                (eye_m, _unit(_plus(ray, second, side * turn))),
            ):
                tried_m = _hit_m(ground, tried_eye_m, tried_ray, max_range_m)
                off_m = tried_m[0] - x_m, tried_m[1] - y_m
                for row in range(2):
                    for column in range(2):
                        covariances_m2[count, row, column] += off_m[row] * off_m[column] / (2 * SPREAD**2)
        for row in range(2):
            covariances_m2[count, row, row] += LEAST_VARIANCE_M2
        positions_m[count, 0], positions_m[count, 1] = x_m, y_m
        count += 1
    return positions_m[:count], covariances_m2[:count]


@compiled
def _hit_m(ground: Raster, eye_m: Vector, ray: Vector, max_range_m: float) -> tuple[float, float]:
    range_m = range_to_ground_m(ground, eye_m, ray, max_range_m)
    return eye_m[0] + range_m * ray[0], eye_m[1] + range_m * ray[1]


@compiled
def _plus(start: Vector, direction: Vector, length: float) -> Vector:
    return (
        start[0] + length * direction[0],
        start[1] + length * direction[1],
        start[2] + length * direction[2],
    )


@compiled
def _cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@compiled
def _unit(vector: Vector) -> Vector:
    return _plus((0.0, 0.0, 0.0), vector, 1 / math.sqrt(vector[0] ** 2 + vector[1] ** 2 + vector[2] ** 2))
