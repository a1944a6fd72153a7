"""Parallel lanes that cover a region."""

import math

import numpy as np
import shapely
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from coop_search.core.arrays import Floats
from coop_search.models.site.routes import Router


def lane_angle_deg(region: BaseGeometry) -> float:
    """Along the region's longer side."""
    corners_m = shapely.get_coordinates(shapely.oriented_envelope(region))
    east_m, north_m = max(np.diff(corners_m[:3], axis=0), key=lambda side_m: round(math.hypot(*side_m), 3))
    return math.degrees(math.atan2(north_m, east_m))


def sweep_m(airspace: Router, lanes_m: Floats) -> Floats:
    """One path from the first lane, going on each time to the nearest end of a lane not yet flown."""
    legs_m = [lanes_m[0]]
    lanes_m = lanes_m[1:]
    while len(lanes_m):
        gaps_m = np.linalg.norm(lanes_m - legs_m[-1][-1], axis=2)
        lane, end = np.unravel_index(gaps_m.argmin(), gaps_m.shape)
        legs_m += [airspace.route_m(legs_m[-1][-1], lanes_m[lane, end])[1:], lanes_m[lane, [1 - end]]]
        lanes_m = np.delete(lanes_m, lane, axis=0)
    return np.vstack(legs_m)


def lanes_m(region: BaseGeometry, angle_deg: float, swath_m: float, border_m: float) -> Floats:
    """As [lane, end, x or y]. They also cover the border around it."""
    level = affinity.rotate(region, -angle_deg, origin=(0, 0))
    west_m, south_m, east_m, north_m = level.bounds
    width_m = north_m - south_m + 2 * border_m
    count = math.ceil(width_m / swath_m)
    offsets_m = np.clip(
        south_m - border_m + (np.arange(count) + 0.5) * width_m / count, south_m + 0.1, north_m - 0.1
    )
    lines = shapely.MultiLineString([[(west_m, y_m), (east_m, y_m)] for y_m in np.unique(offsets_m)])
    lanes = shapely.get_parts(affinity.rotate(lines.intersection(level), angle_deg, origin=(0, 0)))
    return np.array([shapely.get_coordinates(lane)[[0, -1]] for lane in lanes if lane.length]).reshape(
        -1, 2, 2
    )
