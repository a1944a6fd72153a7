"""Shortest routes inside a polygon, around its holes and inward corners."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import scipy
import shapely
from shapely.geometry.base import BaseGeometry

from coop_search.core.arrays import Floats, Ints
from coop_search.models.site.area import Area

GOALS_TRIED = 12  # around each part of a shape
SLACK_M = 0.5  # lets a line run along the boundary


class Router:
    """A shortest route bends only at the region's corners, so it is a path in their visibility graph."""

    def __init__(self, region: BaseGeometry) -> None:
        self.region = region
        self._passable = region.buffer(SLACK_M, join_style="mitre")
        shapely.prepare(self._passable)

    def nearest_m(self, point_m: Floats) -> Floats:
        """The nearest point of the region."""
        return shapely.get_coordinates(shapely.shortest_line(self.region, shapely.Point(point_m)))[0]

    def route_m(self, start_m: Floats, goal_m: Floats) -> Floats:
        """The corners of the shortest route, with both ends. Empty if the region does not join the two."""
        direct_m = np.array([start_m, goal_m])
        if self._passable.covers(shapely.LineString(direct_m)):
            return direct_m
        lengths_m, previous = self._corner_graph
        totals_m = self._sight_lines_m(start_m)[:, None] + lengths_m + self._sight_lines_m(goal_m)
        first, last = np.unravel_index(totals_m.argmin(), totals_m.shape)
        if np.isinf(totals_m[first, last]):
            return np.empty((0, 2))
        backward = [last]
        while backward[-1] != first:
            backward.append(previous[first, backward[-1]])
        return np.vstack([start_m, self._corners_m[backward[::-1]], goal_m])

    def route_into_m(self, place_m: Floats, goals: BaseGeometry) -> Floats:
        """The shortest of the routes to some points on the outline of `goals`. Empty if there is none."""
        start_m, parts = self.nearest_m(place_m), shapely.get_parts(goals)
        nearest = shapely.get_point(shapely.shortest_line(parts, shapely.Point(start_m)), 0)
        shares = np.arange(GOALS_TRIED)[:, None] / GOALS_TRIED
        around = shapely.line_interpolate_point(shapely.get_exterior_ring(parts), shares, normalized=True)
        goals_m = shapely.get_coordinates(np.vstack([nearest, around]))
        best_m, best_length_m = np.empty((0, 2)), math.inf
        for goal_m in sorted(goals_m, key=lambda each: math.dist(each, start_m)):
            if math.dist(goal_m, start_m) >= best_length_m:
                break
            route_m = self.route_m(start_m, self.nearest_m(goal_m))
            if len(route_m) and (length_m := shapely.LineString(route_m).length) < best_length_m:
                best_m, best_length_m = route_m, length_m
        return best_m

    def within_m(self, corners_m: Floats) -> Floats:
        """A route with its corners moved into the region, and its legs led round what they would cross."""
        corners_m = corners_m.copy()
        outside = ~shapely.intersects_xy(self._passable, corners_m)
        ways_in = shapely.shortest_line(self.region, shapely.points(corners_m[outside]))
        corners_m[outside] = shapely.get_coordinates(ways_in)[::2]
        blocked = np.flatnonzero(~shapely.covers(self._passable, legs_of(corners_m)))
        parts_m = np.split(corners_m, blocked + 1)
        for index, leg in enumerate(blocked):
            parts_m[index] = np.vstack([parts_m[index], self.route_m(*corners_m[leg : leg + 2])[1:-1]])
        return np.vstack(parts_m)

    def prepare(self) -> None:
        """Builds the graph now, rather than for the first route that needs it."""
        _ = self._corner_graph

    @cached_property
    def _corners_m(self) -> Floats:
        return np.unique(shapely.get_coordinates(self.region), axis=0)

    @cached_property
    def _corner_graph(self) -> tuple[Floats, Ints]:
        """The length of the shortest route between each two corners, and its last corner but one."""
        direct_m = np.array([self._sight_lines_m(corner_m) for corner_m in self._corners_m])
        return scipy.sparse.csgraph.shortest_path(direct_m, directed=False, return_predecessors=True)

    def _sight_lines_m(self, point_m: Floats) -> Floats:
        """The distance to each corner, infinite where the line leaves the region."""
        lines = shapely.linestrings(np.stack(np.broadcast_arrays(point_m, self._corners_m), axis=1))
        return np.where(shapely.covers(self._passable, lines), shapely.length(lines), np.inf)


def regions_of(airspace: Area, turn_radius_m: float, margin_m: float) -> list[Router]:
    """The connected parts in which a vehicle can turn about any point. Each gives routes within it."""
    centres = airspace.shape.buffer(-turn_radius_m - margin_m, quad_segs=3).simplify(turn_radius_m / 50)
    return [Router(part) for part in shapely.get_parts(centres)]


def nearest_router(routers: Sequence[Router], point_m: Sequence[float] | Floats) -> Router:
    return min(routers, key=lambda router: router.region.distance(shapely.Point(point_m)))


def legs_of(corners_m: Floats) -> np.ndarray:
    """A line for each."""
    return np.array(shapely.linestrings(np.stack([corners_m[:-1], corners_m[1:]], axis=1)))
