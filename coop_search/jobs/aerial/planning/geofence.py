"""A fence with few enough corners for any autopilot, which allows no ground that the airspace does not."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from coop_search.core.arrays import Floats
from coop_search.core.errors import SettingError
from coop_search.formats.missions.flight_plan import Geofence

MAX_CORNERS = 64  # PX4's limit, for all polygons together; ArduCopter has room for them in up to 11 polygons
MAX_ZONES = 10
INSET_M = 0.5  # for rounding, and since an autopilot's straight lines are not quite the map's
DETAIL_M = 2.0  # of an airspace with too many corners, this much is given up at once


class Cut(NamedTuple):
    """Two neighbouring corners of a ring become one."""

    cost: float
    corner: int
    new_m: tuple[float, float]


def geofence_of(airspace: shapely.Polygon, kept: BaseGeometry, paths_m: Floats) -> Geofence:
    """It gives up the least ground, above all of that under the paths, and none of `kept`."""
    detail_m = DETAIL_M * (shapely.get_num_coordinates(airspace) > MAX_CORNERS)
    inner = airspace.buffer(-INSET_M - detail_m, join_style="mitre")
    part = min(shapely.get_parts(inner), key=kept.distance)
    outline, *holes = (
        shapely.Polygon(ring).simplify(max(detail_m, INSET_M / 10)) for ring in shapely.get_rings(part)
    )
    # The allowed side of every ring is on its left.
    zones = shapely.orient_polygons(_merged(holes, kept), exterior_cw=True)
    rings_m = [shapely.get_coordinates(each)[:-1] for each in (shapely.orient_polygons(outline), *zones)]
    paths = shapely.STRtree(np.asarray(shapely.points(paths_m)))

    @cache
    def cost(*corners_m: float) -> float:
        lost = shapely.Polygon(np.reshape(corners_m, (3, 2)))
        return np.inf if lost.intersects(kept) else lost.area * (1 + len(paths.query(lost, "intersects")))

    def cheapest(ring_m: Floats) -> tuple[float, Floats]:
        for cut in sorted(Cut(cost(*lost_m), index, new_m) for index, new_m, lost_m in _cuts(ring_m)):
            shorter_m = np.vstack([cut.new_m, np.roll(ring_m, -cut.corner, axis=0)[2:]])
            shorter = shapely.LinearRing(shorter_m)
            if shorter.is_valid and shorter.is_ccw == shapely.LinearRing(ring_m).is_ccw:
                return cut.cost, shorter_m
        return np.inf, ring_m

    best = [cheapest(ring_m) for ring_m in rings_m]
    while sum(map(len, rings_m)) > MAX_CORNERS:
        ring = min(range(len(best)), key=lambda each: best[each][0])
        if np.isinf(best[ring][0]):
            raise _too_intricate()
        rings_m[ring] = best[ring][1]
        best[ring] = cheapest(rings_m[ring])
    return Geofence(rings_m[0], rings_m[1:])


def allowed_by(fence: Geofence) -> BaseGeometry:
    zones = shapely.union_all([shapely.Polygon(zone_m) for zone_m in fence.zones_m])
    return shapely.Polygon(fence.outline_m).difference(zones)


def _cuts(ring_m: Floats) -> Iterator[tuple[int, tuple[float, float], list[float]]]:
    """Each edge's index, the corner that could replace it, and the triangle that would be lost.

    A corner that turns left is cut off. An edge between two that turn right is covered by extending its
    neighbours.
    """
    if len(ring_m) == 3:
        return
    before, first, second, after = (np.roll(ring_m, shift, axis=0) for shift in (1, 0, -1, -2))
    inward, edge, onward = first - before, second - first, after - second
    turns_left, bend = _cross(inward, edge) >= 0, _cross(inward, onward)
    for index in np.flatnonzero(turns_left).tolist():
        yield index, tuple(second[index]), [*before[index], *first[index], *second[index]]
    for index in np.flatnonzero(~turns_left & (_cross(edge, onward) < 0) & (bend < -1e-6)).tolist():
        apex_m = first[index] + inward[index] * _cross(edge[index], onward[index]) / bend[index]
        yield index, tuple(apex_m), [*apex_m, *first[index], *second[index]]


def _merged(zones: list[BaseGeometry], kept: BaseGeometry) -> list[BaseGeometry]:
    """While there are too many, the two whose hull adds least ground become that hull."""
    while len(zones) > MAX_ZONES:
        each = np.array(zones)
        pairs = shapely.STRtree(each).query_nearest(each, exclusive=True, all_matches=False).T
        hulls = np.asarray(shapely.convex_hull(shapely.multipolygons(each[pairs])))
        added_m2 = shapely.area(hulls) - shapely.area(each[pairs]).sum(axis=1)
        added_m2[shapely.intersects(hulls, kept)] = np.inf
        if np.isinf(added_m2[best := added_m2.argmin()]):
            raise _too_intricate()
        zones = [*np.delete(each, pairs[best]), hulls[best]]
    return zones


def _cross(first: Floats, second: Floats) -> Floats:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def _too_intricate() -> SettingError:
    return SettingError(
        "area",
        f"is too intricate around home for an autopilot's fence of {MAX_CORNERS} corners; "
        "join nearby no-fly zones, or move team.home_m into the open",
    )
