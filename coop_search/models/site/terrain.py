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

    @classmethod
    def level(cls, value: float) -> "Raster":
        return cls(0.0, 0.0, 1e6, np.full((2, 2), value))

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
    strides = int(STRIDES_PER_POST * math.hypot(east_m, north_m) / ground.post_m) + 1
    for stride in range(1, strides + 1):
        share = stride / strides
        if value_at(ground, x_m + share * east_m, y_m + share * north_m) > z_m + share * up_m:
            return False
    return True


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
    stride_m = min(ground.post_m / (STRIDES_PER_POST * max(math.hypot(ray[0], ray[1]), 1e-9)), most_m)
    near_m, far_m = 0.0, stride_m
    while _height_m(ground, eye_m, ray, far_m) > 0:
        if far_m >= most_m:
            return most_m
        near_m, far_m = far_m, min(far_m + stride_m, most_m)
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
