"""The fixed-wing aircraft, as the rest of the search sees it."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from coop_search.core.arrays import Floats
from coop_search.core.messages import Header, Odometry
from coop_search.models.messages import BankCommand
from coop_search.models.motion.aircraft import Aircraft, Moves, Pursuit
from coop_search.models.motion.fence import Fence
from coop_search.models.motion.fixed_wing import circling, steering, turning
from coop_search.models.motion.fixed_wing.turning import Airframe
from coop_search.models.motion.flight import Flight
from coop_search.models.motion.motion import Command
from coop_search.models.motion.route import Route
from coop_search.models.settings import AircraftSettings

MAX_WIND_SHARE = 0.7  # of the airspeed; more is taken for an error in the odometry
HOVERING_SHARE = 0.2  # of the airspeed; no such wind slows a flying wing to this over the ground


@dataclass(frozen=True)
class FixedWing(Aircraft):
    """Coordinated turns at a constant airspeed: d(heading)/dt = -g tan(bank) / speed. A command is a bank."""

    command_type = BankCommand
    idle = (0.0,)
    most_moves = len(steering.SIDES)

    speed_mps: float
    max_bank_rad: float
    roll_rate_radps: float
    climb_mps: float = math.inf

    @cached_property
    def airframe(self) -> Airframe:
        return Airframe(self.speed_mps, self.max_bank_rad, self.roll_rate_radps)

    @classmethod
    def of(cls, settings: AircraftSettings) -> Self:
        return cls(
            settings.speed_mps or cls.usual_speed_mps,
            math.radians(settings.max_bank_deg),
            math.radians(settings.roll_rate_dps),
            settings.climb_mps,
        )

    def advance(self, state: Flight, command: Command, duration_s: float) -> Flight:
        return turning.fly(state, self.airframe, command[0], duration_s)

    def command_in(self, message: BankCommand) -> Command:
        return (message.bank_rad,)

    def message(
        self, header: Header, command: Command, z_m: float, handing_back: bool, reason: str
    ) -> BankCommand:
        return BankCommand(header, command[0], z_m, handing_back, reason)

    def odometry(self, header: Header, state: Flight, z_m: float) -> Odometry:
        velocity_mps = turning.ground_velocity_mps(state, self.airframe)
        attitude_rad = state.bank_rad, 0.0, state.heading_rad
        return Odometry.posed(
            header, (state.x_m, state.y_m, z_m), attitude_rad, (*velocity_mps, state.climb_mps)
        )

    def flight_of(self, state: Odometry) -> Flight:
        """The wind is what the ground velocity has beyond the airspeed along the nose."""
        heading_rad, (east_mps, north_mps) = state.heading_rad, state.ground_velocity_mps
        east_mps -= self.speed_mps * math.cos(heading_rad)
        north_mps -= self.speed_mps * math.sin(heading_rad)
        share = 1 / max(math.hypot(east_mps, north_mps) / (MAX_WIND_SHARE * self.speed_mps), 1.0)
        bank_rad = self._within_limit(state.bank_rad)
        x_m, y_m, z_m = state.position_m
        return Flight(x_m, y_m, heading_rad, bank_rad, share * east_mps, share * north_mps, z_m)

    def fits(self, state: Odometry) -> bool:
        """A quadplane that hovers does not, nor does an aircraft on the ground."""
        return math.hypot(*state.ground_velocity_mps) >= HOVERING_SHARE * self.speed_mps

    def coast(self, flight: Flight, duration_s: float) -> Flight:
        return self.advance(flight, (flight.bank_rad,), duration_s) if duration_s > 0 else flight

    def hold(self, flight: Flight, step_s: float) -> Command:
        """A circle to the side that it leans to."""
        side = math.copysign(1.0, flight.bank_rad)
        return (circling.circling_bank_rad(flight, self.airframe, side, step_s / 2),)

    def toward(self, flight: Flight, x_m: float, y_m: float) -> Command:
        """A bank as large as the error in course."""
        east_mps, north_mps = turning.ground_velocity_mps(flight, self.airframe)
        bearing_rad = math.atan2(y_m - flight.y_m, x_m - flight.x_m)
        return (self._within_limit(math.remainder(math.atan2(north_mps, east_mps) - bearing_rad, math.tau)),)

    def turn_radius_m(self, wind_mps: float = 0.0) -> float:
        return turning.turn_radius_m(self.airframe, wind_mps)

    def free_clearance_m(self) -> float:
        return circling.escape_reach_m(Flight(0.0, 0.0, 0.0), self.airframe)

    def check_gap_m(self, step_s: float) -> float:
        return self.speed_mps * max(step_s, self.max_bank_rad / self.roll_rate_radps)

    def room_m(self, flight: Flight, fence: Fence) -> float:
        return circling.escape_room_m(flight, self.airframe, fence, math.inf)

    def guarded(self, flight: Flight, fence: Fence, wish: Command, step_s: float) -> Command:
        wish_rad = self._within_limit(wish[0]) if math.isfinite(wish[0]) else 0.0
        return (circling.safe_bank_rad(flight, self.airframe, fence, wish_rad, step_s),)

    def moves(self, states: Floats, fence: Fence, tick_s: float, ticks: int) -> Moves:
        """The paper's three commands: level, left and right."""
        return steering.safe_moves(states, self.airframe, fence, tick_s, ticks)

    def pursue(
        self, flight: Flight, fence: Fence, route: Route, progress_m: float, tick_s: float, ticks: int
    ) -> Pursuit:
        return steering.pursue(flight, self.airframe, fence, route, progress_m, tick_s, ticks)

    def _within_limit(self, bank_rad: float) -> float:
        return min(max(bank_rad, -self.max_bank_rad), self.max_bank_rad)
