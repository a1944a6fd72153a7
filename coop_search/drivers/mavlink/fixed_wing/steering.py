"""From the search's commands to the bank that a fixed-wing aircraft is given."""

import math
from typing import ClassVar

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from coop_search.core.messages import Odometry
from coop_search.drivers.mavlink.autopilot import Autopilot
from coop_search.drivers.mavlink.clip import clip
from coop_search.drivers.mavlink.fixed_wing.airframe import wing_of
from coop_search.drivers.mavlink.fixed_wing.arduplane import ArduPlane
from coop_search.drivers.mavlink.fixed_wing.guard import FenceGuard
from coop_search.drivers.mavlink.fixed_wing.px4 import Px4FixedWing
from coop_search.drivers.mavlink.height import Height
from coop_search.drivers.mavlink.steering import Steering
from coop_search.drivers.mavlink.telemetry import Telemetry
from coop_search.flying.briefing import FlightBriefing, Uav
from coop_search.models.motion.motion import Command

LONGEST_ROLL_S = 0.3  # a late command does not make up for more lost time than this
OFF_SPEED_SHARE, ON_SPEED_SHARE = 0.2, 0.1  # two limits, so that gusts do not make the warning flicker
OFF_SPEED_S = 10.0
WRONG_SPEED = "airspeed differs from team.speed_mps"


class BankSteering(Steering):
    """Passes each bank through the fence guard and the roll-rate limit."""

    kind, holding = "a fixed-wing ArduPlane or PX4", "loitering"
    guard: FenceGuard
    autopilots: ClassVar = {
        (mavlink.MAV_AUTOPILOT_ARDUPILOTMEGA, mavlink.MAV_TYPE_FIXED_WING): ArduPlane,
        (mavlink.MAV_AUTOPILOT_PX4, mavlink.MAV_TYPE_FIXED_WING): Px4FixedWing,
    }

    def __init__(self, telemetry: Telemetry, uav: Uav, briefing: FlightBriefing) -> None:
        super().__init__(telemetry, uav, briefing)
        self.guard = FenceGuard(uav)
        self._airframe = wing_of(uav)
        self._bank_rad: float | None = None
        self._steered_s = self._on_speed_s = 0.0

    def is_in_range(self, wish: Command) -> bool:
        return abs(wish[0]) <= self._airframe.max_bank_rad + 1e-9

    def let_go(self) -> None:
        self._bank_rad = None

    def _fly(
        self, autopilot: Autopilot, state: Odometry, wish: Command | None, height: Height, now_s: float
    ) -> str | None:
        telemetry, airframe = self._telemetry, self._airframe
        has_airspeed = telemetry.has_airspeed(now_s)
        airspeed_mps = telemetry.true_airspeed_mps if has_airspeed else airframe.speed_mps
        wish_rad = wish[0] if wish else math.copysign(airframe.max_bank_rad, state.bank_rad)
        bank_rad = self.guard.bank_rad(state, airspeed_mps, wish_rad, autopilot.silence_s, now_s)
        bank_rad = self._rolled_rad(bank_rad, state, now_s)
        autopilot.fly((bank_rad,), height, state, now_s)
        self.guard.turn_rate.note(state, bank_rad, airspeed_mps)

        is_off_speed = now_s - self._on_speed_s > OFF_SPEED_S
        allowed = ON_SPEED_SHARE if is_off_speed else OFF_SPEED_SHARE
        if not has_airspeed or abs(telemetry.airspeed_mps / airframe.speed_mps - 1) <= allowed:
            self._on_speed_s = now_s
        return WRONG_SPEED if is_off_speed else None

    def _rolled_rad(self, goal_rad: float, state: Odometry, now_s: float) -> float:
        """Both autopilots roll as fast as they can toward a step, so they are given a ramp."""
        if self._bank_rad is None:
            self._bank_rad = clip(state.bank_rad, -self._airframe.max_bank_rad, self._airframe.max_bank_rad)
            self._steered_s = self._on_speed_s = now_s
        roll_rad = self._airframe.roll_rate_radps * clip(now_s - self._steered_s, 0, LONGEST_ROLL_S)
        self._bank_rad += clip(goal_rad - self._bank_rad, -roll_rad, roll_rad)
        self._steered_s = now_s
        return self._bank_rad
