"""The ground that a sensor has in view."""

import math
from typing import NamedTuple

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled


class Footprint(NamedTuple):
    """A disc on the ground."""

    x_m: float
    y_m: float
    radius_m: float


@compiled
def depth_m(
    footprint: tuple[float, float, float] | Floats, x_m: float, y_m: float, half_side_m: float
) -> float:
    """How far inside a footprint a point lies, or the outermost corner of a square around it."""
    east_m, north_m = abs(x_m - footprint[0]) + half_side_m, abs(y_m - footprint[1]) + half_side_m
    return footprint[2] - math.sqrt(east_m**2 + north_m**2)
