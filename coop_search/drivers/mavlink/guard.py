"""The fence once more, for an aircraft that is clumsier than the search's model of it."""

import math

import shapely

from coop_search.core.area import Area
from coop_search.core.briefing import Uav
from coop_search.core.fence import clearance_m, safe_bank_rad
from coop_search.core.flight import Airframe, Flight, ground_velocity_mps, turn_radius_m
from coop_search.core.messages import Odometry
from coop_search.drivers.mavlink.energy import clip
from coop_search.targets.navigation import Navigation

DELAY_S = 0.5  # from a command to the start of the roll
STEP_S = 0.5
ROLL_RATE_RADPS = math.radians(15)
TURN_SHARE = 0.9  # of a coordinated turn's rate
USUAL_WIND_SHARE = 0.3  # of the airspeed
ROOM_SHARE = 1.4  # of the loiter's radius, to find a way into it


def clumsy_airframe(airframe: Airframe, airspeed_mps: float) -> Airframe:
    bank_rad = math.atan(TURN_SHARE * math.tan(airframe.max_bank_rad))
    return Airframe(airspeed_mps, bank_rad, min(airframe.roll_rate_radps, ROLL_RATE_RADPS))


class FenceGuard:
    def __init__(self, uav: Uav, area: Area, wind_mps: float = 0.0) -> None:
        self._uav = uav
        speed_mps = uav.airframe.speed_mps
        radius_m = turn_radius_m(
            clumsy_airframe(uav.airframe, speed_mps), max(wind_mps, USUAL_WIND_SHARE * speed_mps)
        )
        self.room_m = uav.fence.margin_m + ROOM_SHARE * radius_m
        self.haven = area.shape.buffer(-self.room_m)  # where a loiter can be centred
        # Compile now, and not with an aircraft in hand.
        self._is_outside(Flight(0.0, 0.0, 0.0))
        self._fenced_rad(Flight(0.0, 0.0, 0.0), uav.airframe, 0.0, STEP_S)
        ground_velocity_mps(Flight(0.0, 0.0, 0.0), uav.airframe)

    def bank_rad(
        self, state: Odometry, airspeed_mps: float, wish_rad: float, hold_s: float, now_s: float
    ) -> float:
        """The wish, unless it would end at the fence, even if the autopilot had to keep it for `hold_s`."""
        full_rad, clumsy = self._uav.airframe.max_bank_rad, clumsy_airframe(self._uav.airframe, airspeed_mps)
        navigation = Navigation(clumsy)
        navigation.note(state)
        flight = navigation.at(max(now_s, state.header.stamp_s) + DELAY_S, math.inf)
        assert flight is not None
        if self._is_outside(flight):
            return clip(self._course_error_rad(flight, clumsy), -full_rad, full_rad)
        share = clumsy.max_bank_rad / full_rad
        return self._fenced_rad(flight, clumsy, share * wish_rad, hold_s) / share

    def _is_outside(self, flight: Flight) -> bool:
        return clearance_m(self._uav.fence, flight.x_m, flight.y_m) < -self._uav.fence.margin_m

    def _fenced_rad(self, flight: Flight, airframe: Airframe, bank_rad: float, hold_s: float) -> float:
        for duration_s in (hold_s, STEP_S):
            bank_rad = safe_bank_rad(flight, airframe, self._uav.fence, bank_rad, duration_s)
        return bank_rad

    def _course_error_rad(self, flight: Flight, airframe: Airframe) -> float:
        """How far to the right the nearest haven lies."""
        (x_m, y_m), _ = shapely.shortest_line(self.haven, shapely.Point(flight.x_m, flight.y_m)).coords
        east_mps, north_mps = ground_velocity_mps(flight, airframe)
        bearing_rad = math.atan2(y_m - flight.y_m, x_m - flight.x_m)
        return math.remainder(math.atan2(north_mps, east_mps) - bearing_rad, math.tau)
