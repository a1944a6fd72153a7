"""The shape of the ground and what covers it, and the lines of sight over it."""

import math
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Bools, Floats
from coop_search.core.compiled import compiled

TARGET_HEIGHT_M = 0.5  # a line of sight ends this far above the ground
STRIDES_PER_POST = 4


class Raster(NamedTuple):
    """Values at evenly spaced posts, and bilinear between them. Past its edge, the edge's values go on."""

    west_m: float
    south_m: float
    post_m: float
    values: Floats  # as [row, column] from the south-west
    max_slope: float = math.inf  # knowing it lets a ray take long strides

    @classmethod
    def level(cls, value: float) -> "Raster":
        return cls(0.0, 0.0, 1e6, np.full((2, 2), value), 0.0)

    @property
    def is_level(self) -> bool:
        return self.values.size == 4 and not np.ptp(self.values)

    def steepest_slope(self) -> float:
        east, north = np.abs(np.diff(self.values, axis=1)), np.abs(np.diff(self.values, axis=0))
        return (
            float(np.hypot(np.maximum(east[1:], east[:-1]), np.maximum(north[:, 1:], north[:, :-1])).max())
            / self.post_m
        )

    def envelope(self, slope: float) -> "Raster":
        """A surface that is nowhere below this one, and nowhere steeper than `slope`."""
        values, drop = self.values, slope * self.post_m / math.sqrt(2)
        for _ in range(4):  # toward each side in turn
            ramp = drop * np.arange(values.shape[1])
            values = np.rot90(np.maximum(np.maximum.accumulate(values + ramp, axis=1) - ramp, values))
        return self._replace(values=np.ascontiguousarray(values))


class Terrain(NamedTuple):
    """The ground's height, and the share of it that trees or roofs hide from straight above."""

    ground: Raster
    cover: Raster


FLAT = Terrain(Raster.level(0.0), Raster.level(0.0))


@compiled
def value_at(raster: Raster, x_m: float, y_m: float) -> float:
    values = raster.values
    east = min(max((x_m - raster.west_m) / raster.post_m, 0.0), values.shape[1] - 1.0)
    north = min(max((y_m - raster.south_m) / raster.post_m, 0.0), values.shape[0] - 1.0)
    column, row = max(min(int(east), values.shape[1] - 2), 0), max(min(int(north), values.shape[0] - 2), 0)
    east, north = east - column, north - row
    southern = values[row, column] + east * (values[row, column + 1] - values[row, column])
    northern = values[row + 1, column] + east * (values[row + 1, column + 1] - values[row + 1, column])
    return southern + north * (northern - southern)


@compiled
def values_at(raster: Raster, points_m: Floats) -> Floats:
    values = np.empty(len(points_m))
    for index in range(len(points_m)):
        values[index] = value_at(raster, points_m[index, 0], points_m[index, 1])
    return values


@compiled
def is_in_sight(ground: Raster, eye_m: tuple[float, float, float], x_m: float, y_m: float) -> bool:
    """Whether no ground stands between the eye and a target."""
    z_m = value_at(ground, x_m, y_m) + TARGET_HEIGHT_M
    east_m, north_m, up_m = eye_m[0] - x_m, eye_m[1] - y_m, eye_m[2] - z_m
    run_m = math.sqrt(east_m**2 + north_m**2) + 1e-9
    closing = ground.max_slope - up_m / run_m  # the most that the ground gains on the line in a metre
    least_stride_m, along_m, above_m = ground.post_m / STRIDES_PER_POST, 0.0, TARGET_HEIGHT_M
    while closing > 0 and above_m >= 0 and along_m < run_m:
        along_m = min(along_m + max(above_m / closing, least_stride_m), run_m)
        share = along_m / run_m
        above_m = z_m + share * up_m - value_at(ground, x_m + share * east_m, y_m + share * north_m)
    return above_m >= 0


@compiled
def in_sight(ground: Raster, eye_m: tuple[float, float, float], points_m: Floats) -> Bools:
    visible = np.empty(len(points_m), np.bool_)
    for index in range(len(points_m)):
        visible[index] = is_in_sight(ground, eye_m, points_m[index, 0], points_m[index, 1])
    return visible


@compiled
def range_to_ground_m(
    ground: Raster, eye_m: tuple[float, float, float], ray: tuple[float, float, float], most_m: float
) -> float:
    """How far along a unit vector the ground is first met; `most_m` if no nearer."""
    sideways = max(math.hypot(ray[0], ray[1]), 1e-9)
    least_stride_m, closing = (
        ground.post_m / (STRIDES_PER_POST * sideways),
        ground.max_slope * sideways + abs(ray[2]),
    )
    near_m, far_m, above_m = 0.0, 0.0, max(_height_m(ground, eye_m, ray, 0.0), 1e-9)
    while above_m > 0:
        if far_m >= most_m:
            return most_m
        near_m, far_m = far_m, min(far_m + max(above_m / closing, least_stride_m), most_m)
        above_m = _height_m(ground, eye_m, ray, far_m)
    while far_m - near_m > 0.01:
        middle_m = (near_m + far_m) / 2
        near_m, far_m = (
            (middle_m, far_m) if _height_m(ground, eye_m, ray, middle_m) > 0 else (near_m, middle_m)
        )
    return (near_m + far_m) / 2


@compiled
def _height_m(
    ground: Raster, eye_m: tuple[float, float, float], ray: tuple[float, float, float], range_m: float
) -> float:
    return (
        eye_m[2]
        + range_m * ray[2]
        - value_at(ground, eye_m[0] + range_m * ray[0], eye_m[1] + range_m * ray[1])
    )
