"""A second check of the fence, for a multirotor that obeys later and brakes less than the search assumes."""

from collections.abc import Iterator
from dataclasses import replace

from coop_search.core.messages import Odometry
from coop_search.drivers.mavlink.multirotor.airframe import rotors_of
from coop_search.drivers.mavlink.steering import warm_up
from coop_search.flying.briefing import Uav
from coop_search.flying.way_back import WayBack
from coop_search.models.motion.fence import Fence
from coop_search.models.motion.flight import Flight
from coop_search.models.motion.motion import Command
from coop_search.models.motion.multirotor.braking import SPEED_SHARES, move_room_m, needed_room_m

DELAY_S = 0.5  # from a command to the start of the lean
STEP_S = 1.0
STRAIGHT_SHARES = (1.0, 0.8, 0.6, 0.45, 0.3, 0.2)  # of the wish; if none is safe, it slides along the edge
CHECKS = 6  # along the path of one command
ACCELERATION_SHARE = 0.6


class BrakingGuard:
    """Slows it for the fence and for slopes, and brings it back around the no-fly zones if it is outside."""

    def __init__(self, uav: Uav) -> None:
        rotors = rotors_of(uav)
        self._model = replace(rotors, acceleration_mps2=ACCELERATION_SHARE * rotors.acceleration_mps2)
        self.keep_within(uav)
        warm_up(self.way_back, uav, lambda flight: self._safe_mps(flight, (1.0, 0.0), DELAY_S, STEP_S))

    def keep_within(self, uav: Uav) -> None:
        goals = uav.airspace.shrunk(uav.fence.margin_m + self._model.turn_radius_m()).shape
        self._uav, self.way_back = uav, WayBack(uav.airspace, uav.fence.margin_m, self._model, goals)

    def velocity_mps(self, state: Odometry, wish: Command, hold_s: float, now_s: float) -> Command:
        """As much of the wish as leaves room to brake, even if the autopilot had to keep it for `hold_s`."""
        east_mps, north_mps = state.ground_velocity_mps
        flight = Flight.posed(state)._replace(east_mps=east_mps, north_mps=north_mps)
        return self._safe_mps(flight, wish, max(now_s - state.header.stamp_s, 0.0) + DELAY_S, hold_s)

    def _safe_mps(self, present: Flight, wish: Command, delay_s: float, hold_s: float) -> Command:
        flight = self._model.coast(present, delay_s)
        model, fence = self._model, self._uav.fence
        if (way_back := self.way_back.wish(flight, model, fence)) is not None:
            wish, fence = way_back, self.way_back.fence
        needed_m = needed_room_m(present, fence)
        sliding = model.guarded(flight, fence, wish, STEP_S)
        for course, shares in ((wish, STRAIGHT_SHARES), (sliding, SPEED_SHARES)):
            east_mps, north_mps = rotors_of(self._uav).climbable(flight, self._uav.floor, course, STEP_S)
            for share in shares:
                command = share * east_mps, share * north_mps
                if all(room_m >= needed_m for room_m in self._rooms_m(flight, fence, command, hold_s)):
                    return command
        return model.idle

    def _rooms_m(self, flight: Flight, fence: Fence, command: Command, hold_s: float) -> Iterator[float]:
        for _ in range(CHECKS):
            start, flight = flight, self._model.advance(flight, command, hold_s / CHECKS)
            yield move_room_m(start, flight, self._model.limits, fence)
