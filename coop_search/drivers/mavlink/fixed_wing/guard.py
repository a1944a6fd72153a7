"""A second check of the fence, for an aircraft that turns more slowly than the search's model of it."""

import math
from dataclasses import replace

from coop_search.core.messages import Odometry
from coop_search.drivers.mavlink.fixed_wing.airframe import wing_of
from coop_search.drivers.mavlink.fixed_wing.turn_rate import FIRST_SHARE, TurnRate
from coop_search.drivers.mavlink.steering import warm_up
from coop_search.flying.briefing import Uav
from coop_search.flying.way_back import WayBack
from coop_search.models.motion.fence import Fence
from coop_search.models.motion.fixed_wing.model import FixedWing
from coop_search.models.motion.flight import Flight

DELAY_S = 0.5  # from a command to the start of the roll
STEP_S = 0.5
ROLL_RATE_RADPS = math.radians(15)
USUAL_WIND_SHARE = 0.3  # of the airspeed
ROOM_SHARE = 1.4  # of the loiter's radius, to find a way into it


def ideal_bank_rad(bank_rad: float, turn_share: float) -> float:
    """The bank at which a coordinated turn is as fast as this aircraft's."""
    return math.atan(turn_share * math.tan(bank_rad))


def slow_airframe(airframe: FixedWing, airspeed_mps: float, turn_share: float) -> FixedWing:
    """An ideal aircraft that turns no faster than ours, and takes as long to roll into its turn."""
    bank_rad = ideal_bank_rad(airframe.max_bank_rad, turn_share)
    rolling_s = airframe.max_bank_rad / min(airframe.roll_rate_radps, ROLL_RATE_RADPS)
    return FixedWing(airspeed_mps, bank_rad, bank_rad / rolling_s)


def loiter_room_m(uav: Uav, wind_mps: float = 0.0) -> float:
    """How far from every edge the centre of a loiter must be, before the turn rate has been measured."""
    speed_mps = uav.motion.speed_mps
    airframe = slow_airframe(wing_of(uav), speed_mps, FIRST_SHARE)
    return uav.fence.margin_m + ROOM_SHARE * airframe.turn_radius_m(
        max(wind_mps, USUAL_WIND_SHARE * speed_mps)
    )


class FenceGuard:
    """Keeps the aircraft in the area, brings it back if it is outside, and keeps it out of no-fly zones."""

    def __init__(self, uav: Uav) -> None:
        self.turn_rate = TurnRate(wing_of(uav).max_bank_rad)
        self._slowest = slow_airframe(wing_of(uav), uav.motion.speed_mps, FIRST_SHARE)
        self.keep_within(uav)
        warm_up(self.way_back, uav, lambda flight: self._safe_rad(flight, self._slowest, 0.0, STEP_S))

    def keep_within(self, uav: Uav) -> None:
        goals = uav.airspace.shrunk(loiter_room_m(uav)).shape
        self._uav, self.way_back = uav, WayBack(uav.airspace, uav.fence.margin_m, self._slowest, goals)

    def bank_rad(
        self, state: Odometry, airspeed_mps: float, wish_rad: float, hold_s: float, now_s: float
    ) -> float:
        """The wish, unless it would end at the fence, even if the autopilot had to keep it for `hold_s`."""
        share, stamp_s = self.turn_rate.share, state.header.stamp_s
        airframe = slow_airframe(wing_of(self._uav), airspeed_mps, share)
        flight = replace(wing_of(self._uav), speed_mps=airspeed_mps).flight_of(state)
        flight = flight._replace(bank_rad=ideal_bank_rad(flight.bank_rad, share))
        flight = airframe.coast(flight, max(now_s - stamp_s, 0.0) + DELAY_S)
        return ideal_bank_rad(
            self._safe_rad(flight, airframe, ideal_bank_rad(wish_rad, share), hold_s), 1 / share
        )

    def _safe_rad(self, flight: Flight, airframe: FixedWing, wish_rad: float, hold_s: float) -> float:
        fence, zones = self._uav.fence, self.way_back.fence
        if (way_back := self.way_back.wish(flight, airframe, fence)) is not None:
            return _fenced_rad(flight, airframe, zones, way_back[0], hold_s)
        bank_rad = _fenced_rad(flight, airframe, fence, wish_rad, hold_s)
        if airframe.room_m(flight, fence) < -fence.margin_m:  # better over the edge than into a zone
            return _fenced_rad(flight, airframe, zones, bank_rad, hold_s)
        return bank_rad


def _fenced_rad(flight: Flight, airframe: FixedWing, fence: Fence, bank_rad: float, hold_s: float) -> float:
    for duration_s in (hold_s, STEP_S):
        (bank_rad,) = airframe.guarded(flight, fence, (bank_rad,), duration_s)
    return bank_rad
