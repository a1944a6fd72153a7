"""One battery's mission: its simulated path as waypoints, cut short where the autopilot would need longer."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import SettingError
from coop_search.jobs.aerial.planning.autopilot import Autopilot, Track
from coop_search.jobs.aerial.planning.heights import HeightLayer
from coop_search.jobs.aerial.planning.legs import simplified_m, without_repeats
from coop_search.models.motion.route import Route, point_along
from coop_search.models.site.routes import Router

MAX_WAYPOINTS = 297  # with the other items and home, 300
COARSENINGS = (1.0, 1.5, 2.0, 3.0, 5.0)  # of the tolerance, until the waypoints are few enough
TIME_FACTOR, SPARE_S = 1.02, 10.0  # for this model's errors, and for starting and stopping the motors
PRECISION_M = 20.0  # of the place where a mission is cut short


class Tour(NamedTuple):
    """Waypoints from home to home, and how they are flown."""

    waypoints_m: Floats
    track: Track
    battery_s: float  # the flight time to allow for it

    @property
    def length_m(self) -> float:
        return Route.through(self.waypoints_m[:, :2]).length_m

    @property
    def has_too_many_waypoints(self) -> bool:
        return len(self.waypoints_m) > MAX_WAYPOINTS


class Fitted(NamedTuple):
    """The longest mission that fits, and the one that the whole path would take."""

    tour: Tour | None  # None if nothing fits
    whole: Tour


class TourMaker:
    """Makes one UAV's missions."""

    def __init__(self, autopilot: Autopilot, layer: HeightLayer) -> None:
        self.autopilot, self._layer = autopilot, layer

    def fitted(self, path_m: Floats, battery_s: float, most_s: float) -> Fitted | None:
        """Within `battery_s`, and back by `most_s`. None if the path goes nowhere."""
        for router in self._routers:
            for coarsening in COARSENINGS:
                corners_m = simplified_m(path_m, router, coarsening * self.autopilot.tolerance_m())
                whole = self._through(corners_m, router)
                if whole is None or not whole.has_too_many_waypoints:
                    break
            if whole is None:
                return None
            if self.autopilot.is_clear(whole.track):
                return Fitted(self._longest(whole, corners_m, router, battery_s, most_s), whole)
        raise SettingError(
            "area",
            f"is too tight for {self.autopilot.uav.name}'s autopilot to keep inside it between waypoints; "
            "widen it, or lower team.speed_mps",
        )

    @cached_property
    def _routers(self) -> list[Router]:
        return list(self.autopilot.routers())

    def _longest(
        self, whole: Tour, corners_m: Floats, router: Router, battery_s: float, most_s: float
    ) -> Tour | None:
        def fits(tour: Tour) -> bool:
            in_time = tour.battery_s <= battery_s and tour.track.duration_s <= most_s
            return in_time and not tour.has_too_many_waypoints

        if fits(whole):
            return whole
        route, best = Route.through(corners_m), None
        short_m, long_m = 0.0, route.length_m
        while long_m - short_m > PRECISION_M:
            cut_m = (short_m + long_m) / 2
            tour = self._through(
                np.vstack([corners_m[route.along_m < cut_m], point_along(route, cut_m)]), router
            )
            if tour and not fits(tour):
                long_m = cut_m
            else:
                short_m = cut_m
                best = tour if tour and self.autopilot.is_clear(tour.track) else best
        return best

    def _through(self, corners_m: Floats, router: Router) -> Tour | None:
        """With the shortest ways from home and back."""
        autopilot, home_m = self.autopilot, self.autopilot.home_m
        corners_m, entry_m = autopilot.trimmed_m(corners_m), router.nearest_m(home_m)
        if not len(corners_m):
            return None
        out_m, back_m = (router.route_m(entry_m, corners_m[end]) for end in (0, -1))
        corners_m = without_repeats(np.vstack([home_m, out_m, corners_m, back_m[::-1], home_m]))
        if len(corners_m) < 3:
            return None
        waypoints_m = self._layer.waypoints_m(corners_m)
        track = autopilot.fly(waypoints_m)
        battery_s = TIME_FACTOR * track.duration_s + autopilot.extra_s(waypoints_m) + SPARE_S
        return Tour(waypoints_m, track, battery_s)
