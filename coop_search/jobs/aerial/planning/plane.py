"""A fixed wing's autopilot, which steers for a point ahead on its leg, and turns before each waypoint."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np
import shapely

from coop_search.core.arrays import Floats
from coop_search.core.errors import SettingError
from coop_search.jobs.aerial.planning.autopilot import TICK_S, Autopilot, Track
from coop_search.models.motion.flight import Flight
from coop_search.models.site.routes import Router

LEAD_S = 4.0  # as ArduPlane's L1 distance
LOITER_RADII = 1.1
WIDEST_LOITER = 1.4  # of the radius asked for: ArduPlane widens the circle in thin air
SLACK_RADII = 0.2  # between this model's flight and the margin, for a real autopilot's errors
INSETS_RADII = (0.3, 0.45, 0.6, 0.8, 1.0, 1.5, 2.0)  # of the legs, within the margin
LEAST_ACCEPTANCE_S, MOST_ACCEPTANCE_M = 1.0, 255.0  # ArduPlane stores it in a byte
SWATH_SHARE, TURN_SHARE = 0.05, 0.15  # of the swath, and of the turn's radius


class Plane(Autopilot):
    """Its missions begin and end on a clockwise circle near the place of take-off."""

    @cached_property
    def home_m(self) -> Floats:
        needed_m = self._margin_m + WIDEST_LOITER * self.loiter_radius_m
        if (centres := self._inside(needed_m, self.takeoff_m)) is None:
            raise SettingError(
                "area",
                f"is too tight for {self.uav.name}'s autopilot, which needs a clear circle "
                f"{2 * needed_m:.0f} m across; enlarge it, or lower team.speed_mps",
            )
        return centres.nearest_m(self.takeoff_m[:2])

    @property
    def loiter_radius_m(self) -> float:
        return LOITER_RADII * self._radius_m

    def routers(self) -> Iterator[Router]:
        for radii in INSETS_RADII:
            if router := self._inside(self.uav.fence.margin_m + radii * self._radius_m, self.home_m):
                yield router

    def tolerance_m(self) -> float:
        return min(SWATH_SHARE * 2 * self.uav.sensor.radius_m, TURN_SHARE * self._radius_m)

    def acceptance_m(self, waypoints_m: Floats) -> Floats:
        east_m, north_m = np.diff(waypoints_m[:, :2], axis=0).T
        turns_rad = np.minimum(np.abs(np.diff(np.unwrap(np.arctan2(north_m, east_m)))), math.pi / 2)
        before_m = self._radius_m * np.tan(turns_rad / 2) + LEAST_ACCEPTANCE_S * self.uav.motion.speed_mps
        return np.pad(np.minimum(before_m, MOST_ACCEPTANCE_M), 1)

    def fly(self, waypoints_m: Floats) -> Track:
        acceptances_m, corners_m = self.acceptance_m(waypoints_m).tolist(), waypoints_m.copy()
        corners_m[0, :2] = self._on_circle_m(leaving_rad := self._tangent_rad(corners_m[1], 1))
        corners_m[-1, :2] = self._on_circle_m(self._tangent_rad(corners_m[-2], -1))
        flights = [self._circling(leaving_rad, corners_m[0, 2])]
        for index in range(1, len(corners_m)):
            flights += self._leg(flights[-1], corners_m[index - 1], corners_m[index], acceptances_m[index])
        return Track.of_ticks(len(flights), lambda: flights)

    def resting(self) -> Floats:
        return np.array(self._circling(0.0, self.uav.height_at_m(*self.home_m.tolist())))

    def wait(self, before: Floats, after: Floats, duration_s: float) -> Track:
        """It circles, also for the time in which it would be on the ground."""
        first_rad, last_rad = (math.atan2(*(state[:2] - self.home_m)[::-1]) for state in (before, after))
        turned_rad = self.uav.motion.speed_mps * duration_s / self.loiter_radius_m
        turned_rad += math.remainder(first_rad - last_rad - turned_rad, math.tau)
        times_s = np.linspace(0, duration_s, math.ceil(duration_s / TICK_S) + 1)
        angles_rad = np.linspace(first_rad, first_rad - turned_rad, len(times_s))
        z_m = self.uav.height_at_m(*self.home_m.tolist())
        return Track(times_s, lambda: [self._circling(each, z_m) for each in angles_rad.tolist()])

    def extra_s(self, waypoints_m: Floats) -> float:
        """Up to its height and down again, with a circle each time."""
        motion, height_m = self.uav.motion, float(waypoints_m[0, 2] - self.takeoff_m[2])
        around_m = math.tau * self.loiter_radius_m + math.dist(self.home_m, self.takeoff_m[:2])
        return 2 * (abs(height_m) / motion.climb_mps + around_m / motion.speed_mps)

    def is_clear(self, track: Track) -> bool:
        return bool(shapely.intersects_xy(self._clear, track.states[:, :2]).all())

    def trimmed_m(self, corners_m: Floats) -> Floats:
        outside = np.flatnonzero(np.hypot(*(corners_m - self.home_m).T) > 2 * self.loiter_radius_m)
        return corners_m[outside[0] : outside[-1] + 1] if len(outside) else corners_m[:0]

    @cached_property
    def _radius_m(self) -> float:
        return self.uav.motion.turn_radius_m(math.hypot(*self._in_wind[4:6]))

    @property
    def _margin_m(self) -> float:
        return self.uav.fence.margin_m + SLACK_RADII * self._radius_m

    @cached_property
    def _clear(self) -> shapely.Geometry:
        clear = self.allowed.buffer(-self._margin_m)
        shapely.prepare(clear)
        return clear

    def _leg(self, flight: Flight, start_m: Floats, end_m: Floats, acceptance_m: float) -> Iterator[Flight]:
        """Until it is near enough to the end, or past it."""
        motion, (x_m, y_m, z_m), end = self.uav.motion, start_m.tolist(), end_m[:2].tolist()
        length_m = max(math.dist((x_m, y_m), end), 1e-9)
        east, north, up = ((end_m - start_m) / length_m).tolist()
        most_m = motion.climb_mps * TICK_S
        while (along_m := (flight.x_m - x_m) * east + (flight.y_m - y_m) * north) < length_m:
            if math.dist(flight[:2], end) <= acceptance_m:
                return
            aim_m = along_m + LEAD_S * motion.speed_mps
            command = motion.toward(flight, x_m + aim_m * east, y_m + aim_m * north)
            rise_m = min(max(z_m + max(along_m, 0) * up - flight.z_m, -most_m), most_m)
            flight = motion.advance(flight, command, TICK_S)._replace(
                z_m=flight.z_m + rise_m, climb_mps=rise_m / TICK_S
            )
            yield flight

    def _tangent_rad(self, point_m: Floats, side: int) -> float:
        """Where on the circle it leaves for a point (`side` 1), or arrives from it (-1)."""
        east_m, north_m = (point_m[:2] - self.home_m).tolist()
        share = self.loiter_radius_m / max(math.hypot(east_m, north_m), self.loiter_radius_m)
        return math.atan2(north_m, east_m) + side * math.acos(share)

    def _on_circle_m(self, angle_rad: float) -> Floats:
        return self.home_m + self.loiter_radius_m * np.array([math.cos(angle_rad), math.sin(angle_rad)])

    def _circling(self, angle_rad: float, z_m: float) -> Flight:
        x_m, y_m = self._on_circle_m(angle_rad).tolist()
        return self._in_wind._replace(x_m=x_m, y_m=y_m, heading_rad=angle_rad - math.pi / 2, z_m=z_m)
