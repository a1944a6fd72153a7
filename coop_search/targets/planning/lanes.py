"""Parallel lanes over a region, and one path through them all."""

import math

import numpy as np
import shapely
from scipy.spatial import KDTree
from shapely import affinity
from shapely.geometry.base import BaseGeometry

from coop_search.core.arrays import Floats
from coop_search.models.site.routes import Router

SAMPLES_PER_SWATH = 2
BRIDGED_SAMPLES = 6  # a lane goes straight on over a gap this short


def sweep_m(airspace: Router, lanes_m: Floats) -> Floats:
    """One path through all the lanes, going on each time to the nearest end of a lane not yet flown."""
    legs_m = [lanes_m[0]]
    lanes_m = lanes_m[1:]
    while len(lanes_m):
        gaps_m = np.linalg.norm(lanes_m - legs_m[-1][-1], axis=2)
        lane, end = np.unravel_index(gaps_m.argmin(), gaps_m.shape)
        legs_m += [airspace.route_m(legs_m[-1][-1], lanes_m[lane, end])[1:], lanes_m[lane, [1 - end]]]
        lanes_m = np.delete(lanes_m, lane, axis=0)
    return np.vstack(legs_m)


def parts_near(lanes_m: Floats, places: KDTree, swath_m: float) -> Floats:
    """The stretches of the lanes that have any of these places in their swath."""
    kept = []
    for start_m, end_m in lanes_m:
        points_m = np.linspace(
            start_m, end_m, int(SAMPLES_PER_SWATH * math.dist(start_m, end_m) / swath_m) + 2
        )
        needed = np.flatnonzero(np.isfinite(places.query(points_m, distance_upper_bound=swath_m / 2)[0]))
        for run in np.split(needed, np.flatnonzero(np.diff(needed) > BRIDGED_SAMPLES) + 1):
            if len(run):
                first = min(run[0], len(points_m) - 2)
                kept.append(points_m[[first, max(run[-1], first + 1)]])
    return np.reshape(kept, (-1, 2, 2))


def lanes_over(region: BaseGeometry, swath_m: float, border_m: float) -> Floats:
    """Lanes along the region's longer side, as [lane, end, x or y]. They also cover the border around it."""
    corners_m = shapely.get_coordinates(shapely.oriented_envelope(region))
    east_m, north_m = max(np.diff(corners_m[:3], axis=0), key=lambda side_m: round(math.hypot(*side_m), 3))
    angle_deg = math.degrees(math.atan2(north_m, east_m))
    level = affinity.rotate(region, -angle_deg, origin=(0, 0))
    west_m, south_m, east_m, north_m = level.bounds
    width_m = north_m - south_m + 2 * border_m
    count = math.ceil(width_m / swath_m)
    offsets_m = np.clip(
        south_m - border_m + (np.arange(count) + 0.5) * width_m / count, south_m + 0.1, north_m - 0.1
    )
    lines = shapely.MultiLineString([[(west_m, y_m), (east_m, y_m)] for y_m in np.unique(offsets_m)])
    lanes = shapely.get_parts(affinity.rotate(lines.intersection(level), angle_deg, origin=(0, 0)))
    return np.array([shapely.get_coordinates(lane)[[0, -1]] for lane in lanes])
