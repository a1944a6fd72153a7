"""Where a UAV has room to turn, and the shortest ways through it around edges and no-fly zones."""

from functools import cached_property

import numpy as np
import shapely
from scipy.sparse.csgraph import shortest_path

from coop_search.core.area import Area
from coop_search.core.arrays import Floats, Ints
from coop_search.core.briefing import Uav
from coop_search.core.flight import turn_radius_m

SLACK_M = 0.5  # lets a line run along the boundary


class Airspace:
    """One connected region, each of whose points is the centre of a turn that stays within the fence."""

    def __init__(self, region: shapely.Polygon) -> None:
        self.region = region
        self._passable = region.buffer(SLACK_M, join_style="mitre")
        shapely.prepare(self._passable)

    @classmethod
    def regions(cls, area: Area, uav: Uav) -> list["Airspace"]:
        radius_m = turn_radius_m(uav.airframe, 0.0)
        centres = area.shape.buffer(-radius_m - uav.fence.margin_m, quad_segs=3).simplify(radius_m / 50)
        return [cls(part) for part in shapely.get_parts(centres)]

    def nearest_m(self, point_m: Floats) -> Floats:
        return shapely.get_coordinates(shapely.shortest_line(self.region, shapely.Point(point_m)))[0]

    def route_m(self, start_m: Floats, goal_m: Floats) -> Floats:
        """The corners of the shortest way between two points of the region, both included."""
        direct_m = np.array([start_m, goal_m])
        if self._passable.covers(shapely.LineString(direct_m)):
            return direct_m
        lengths_m, previous = self._corner_graph
        totals_m = self._sight_lines_m(start_m)[:, None] + lengths_m + self._sight_lines_m(goal_m)
        first, last = np.unravel_index(totals_m.argmin(), totals_m.shape)
        backward = [last]
        while backward[-1] != first:
            backward.append(previous[first, backward[-1]])
        return np.vstack([start_m, self._corners_m[backward[::-1]], goal_m])

    @cached_property
    def _corners_m(self) -> Floats:
        return np.unique(shapely.get_coordinates(self.region), axis=0)

    @cached_property
    def _corner_graph(self) -> tuple[Floats, Ints]:
        """The length of the shortest way between each two corners, and its last corner but one."""
        direct_m = np.array([self._sight_lines_m(corner_m) for corner_m in self._corners_m])
        return shortest_path(direct_m, directed=False, return_predecessors=True)

    def _sight_lines_m(self, point_m: Floats) -> Floats:
        """The distance to each corner, infinite where the line leaves the region."""
        lines = shapely.linestrings(np.stack(np.broadcast_arrays(point_m, self._corners_m), axis=1))
        return np.where(shapely.covers(self._passable, lines), shapely.length(lines), np.inf)
