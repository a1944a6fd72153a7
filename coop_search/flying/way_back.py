"""Flying back into the area from outside it, around no-fly zones."""

import math

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from coop_search.models.motion.aircraft import Aircraft
from coop_search.models.motion.fence import Fence, clearance_m
from coop_search.models.motion.flight import Flight
from coop_search.models.motion.motion import Command
from coop_search.models.site.area import Area
from coop_search.models.site.earth import MAX_REACH_M
from coop_search.models.site.routes import Router

REPLAN_RADII = 0.5  # a new route each time the aircraft has moved this many turn radii
RETURNING = "outside the area, flying back"
NO_WAY_BACK = "no way back around the no-fly zones: take control"


class WayBack:
    """Steers along the shortest route that has room to turn away from every no-fly zone.

    The route only gives a wish. What keeps the aircraft out of the zones is `fence`, which has no other edge.
    """

    def __init__(self, area: Area, margin_m: float, motion: Aircraft, goals: BaseGeometry) -> None:
        """`goals` is the part of the area in which the aircraft can loiter."""
        self.state = ""  # empty unless it is on its way back
        self._goals, self._radius_m, self._lead_m = goals, motion.turn_radius_m(), motion.lead_m()
        everywhere = area.shape.envelope.buffer(2 * MAX_REACH_M, join_style="mitre")
        self.fence = Fence.around(Area(everywhere - area.no_fly), margin_m, motion.check_gap_m(0.0))
        # Growing and then shrinking closes the gaps along whose middle a full circle does not fit.
        grown = area.no_fly.buffer(margin_m + 2 * self._radius_m, quad_segs=3)
        kept_clear = grown.buffer(-self._radius_m, quad_segs=3).simplify(self._radius_m / 10)
        self.router = Router(everywhere - kept_clear)
        self._route_m = np.empty((0, 2))
        self._routed_from_m = (math.inf, math.inf)

    def wish(self, flight: Flight, motion: Aircraft, area_fence: Fence) -> Command | None:
        """A command from when the aircraft is outside the area until it is safely inside, and else None."""
        if not is_outside(flight, area_fence) and (
            not self.state
            or motion.room_m(flight, area_fence) >= 0
            or shapely.intersects_xy(self._goals, flight.x_m, flight.y_m)
        ):
            self.state = ""
            return None
        if math.dist(flight[:2], self._routed_from_m) > REPLAN_RADII * self._lead_m:
            self._route_m, self._routed_from_m = (
                self.router.route_into_m(np.array(flight[:2]), self._goals),
                flight[:2],
            )
        if not len(self._route_m):
            self.state = NO_WAY_BACK
            return motion.hold(flight, 0.0)
        self.state = RETURNING
        route = shapely.LineString(self._route_m)
        aim = route.interpolate(route.project(shapely.Point(flight[:2])) + self._lead_m)
        return motion.toward(flight, aim.x, aim.y)


def is_outside(flight: Flight, fence: Fence) -> bool:
    return clearance_m(fence, flight.x_m, flight.y_m) < -fence.margin_m
