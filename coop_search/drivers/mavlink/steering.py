"""From the search's commands to the bank that a fixed-wing aircraft is given."""

import math

from coop_search.core.messages import Odometry
from coop_search.drivers.mavlink.airframe import wing_of
from coop_search.drivers.mavlink.autopilot import Autopilot
from coop_search.drivers.mavlink.energy import clip
from coop_search.drivers.mavlink.guard import FenceGuard
from coop_search.drivers.mavlink.telemetry import Telemetry
from coop_search.models.messages import BankCommand
from coop_search.models.site.area import Area
from coop_search.targets.briefing import Uav

LONGEST_ROLL_S = 0.3  # a late command does not make up for more lost time than this
OFF_SPEED_SHARE, ON_SPEED_SHARE = 0.2, 0.1  # two limits, so that gusts do not make the warning flicker
OFF_SPEED_S = 10.0
RUNNING = "running"
NO_COMMANDS = "no search commands, loitering"
WRONG_SPEED = "airspeed differs from team.speed_mps"


class Steering:
    """Passes each bank through the fence guard and the roll-rate limit."""

    def __init__(self, telemetry: Telemetry, uav: Uav, area: Area) -> None:
        self.guard = FenceGuard(uav, area)
        self._telemetry, self._airframe = telemetry, wing_of(uav)
        self._bank_rad: float | None = None
        self._steered_s = self._on_speed_s = 0.0

    def let_go(self) -> None:
        self._bank_rad = None

    def steer(self, autopilot: Autopilot, state: Odometry, command: BankCommand | None, now_s: float) -> str:
        """Returns what the pilot should know."""
        told, airframe = self._telemetry, self._airframe
        has_airspeed = told.has_airspeed(now_s)
        airspeed_mps = told.true_airspeed_mps if has_airspeed else airframe.speed_mps
        wish_rad = command.bank_rad if command else math.copysign(airframe.max_bank_rad, state.bank_rad)
        bank_rad = self.guard.bank_rad(state, airspeed_mps, wish_rad, autopilot.silence_s, now_s)
        bank_rad = self._rolled_rad(bank_rad, state, now_s)
        autopilot.fly(bank_rad, state, now_s)
        self.guard.turn_rate.note(state, bank_rad, airspeed_mps)

        is_off_speed = now_s - self._on_speed_s > OFF_SPEED_S
        allowed = ON_SPEED_SHARE if is_off_speed else OFF_SPEED_SHARE
        if not has_airspeed or abs(told.airspeed_mps / airframe.speed_mps - 1) <= allowed:
            self._on_speed_s = now_s
        if command and command.handing_back:
            return f"{command.reason}: take control"
        return (
            self.guard.way_back.state
            or (command.reason if command else NO_COMMANDS)
            or autopilot.refusal
            or (WRONG_SPEED if is_off_speed else RUNNING)
        )

    def _rolled_rad(self, goal_rad: float, state: Odometry, now_s: float) -> float:
        """Both autopilots roll as fast as they can toward a step, so they are given a ramp."""
        if self._bank_rad is None:
            self._bank_rad = clip(state.bank_rad, -self._airframe.max_bank_rad, self._airframe.max_bank_rad)
            self._steered_s = self._on_speed_s = now_s
        roll_rad = self._airframe.roll_rate_radps * clip(now_s - self._steered_s, 0, LONGEST_ROLL_S)
        self._bank_rad += clip(goal_rad - self._bank_rad, -roll_rad, roll_rad)
        self._steered_s = now_s
        return self._bank_rad
