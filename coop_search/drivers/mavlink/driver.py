"""The MAVLink driver: state in, and a bank out for as long as the pilot lends us the aircraft."""

import math

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from coop_search.core.area import Area
from coop_search.core.briefing import Uav
from coop_search.core.messages import Message, Odometry
from coop_search.core.place_settings import Origin
from coop_search.core.uav_messages import BankCommand
from coop_search.drivers.freshness import CommandGate
from coop_search.drivers.mavlink.autopilots import AUTOPILOTS, Autopilot
from coop_search.drivers.mavlink.guard import FenceGuard
from coop_search.drivers.mavlink.link import Link
from coop_search.drivers.mavlink.telemetry import PERIODS_S, Telemetry

COMMAND_PERIOD_S = 0.1
BEAT_PERIOD_S = 1.0
REPEAT_TEXT_S = 10.0
AIRBORNE_M = 20.0  # or half the UAV's height if that is less: the driver must never take off
SPEED_TOLERANCE = 0.2
RUNNING = "running"
HANDING_BACK = "search over, loitering: take control"
NO_COMMANDS = "no search commands, loitering"
WRONG_SPEED = "airspeed differs from team.speed_mps"


class MavlinkDriver:
    def __init__(self, link: Link, uav: Uav, area: Area, origin: Origin, step_s: float) -> None:
        self.state = "waiting for the autopilot"
        self.commands = CommandGate[BankCommand](
            step_s, lambda command: abs(command.bank_rad) <= uav.airframe.max_bank_rad + 1e-9
        )
        self._link, self._uav = link, uav
        self._telemetry = Telemetry(uav.name, origin)
        self._autopilot: Autopilot | None = None
        self._in_control = False
        self._commanded_s = self._beaten_s = self._told_s = -math.inf
        self._told = ""
        self._guard = FenceGuard(uav, area)

    def tick(self, now_s: float) -> list[Message]:
        """Call this often. Returns the odometry and battery readings that have come."""
        news = [each for message in self._link.receive() for each in self._telemetry.hear(message, now_s)]
        if abs(now_s - self._beaten_s) >= BEAT_PERIOD_S:
            self._beaten_s = now_s
            self._link.beat()
            if self._telemetry.has_heartbeat(now_s):
                for stream in self._telemetry.overdue(now_s):
                    self._link.request(stream, PERIODS_S[stream])
        if abs(now_s - self._commanded_s) >= COMMAND_PERIOD_S:
            self._commanded_s = now_s
            was_in_control, self._in_control = self._in_control, False
            self.state = self._command(now_s)
            if was_in_control and not self._in_control and self._autopilot:
                self._autopilot.let_go()
            if was_in_control or self._in_control:
                self._tell_pilot(now_s)
        return news

    def close(self) -> None:
        if self._in_control:
            self._link.tell_pilot(f"{self._uav.name}: driver stopped: take control")

    def _command(self, now_s: float) -> str:
        """Sends what may be sent, and returns the driver's state."""
        told = self._telemetry
        if self._link.is_ambiguous:
            return "several autopilots: set system_id"
        if not told.has_heartbeat(now_s):
            return "waiting for the autopilot"
        heartbeat = told.heartbeat
        if heartbeat.type != mavlink.MAV_TYPE_FIXED_WING or heartbeat.autopilot not in AUTOPILOTS:
            return "not a fixed-wing ArduPlane or PX4"
        if not isinstance(self._autopilot, AUTOPILOTS[heartbeat.autopilot]):
            self._autopilot = AUTOPILOTS[heartbeat.autopilot](self._link, told, self._uav)
        autopilot, state = self._autopilot, told.fresh_state(now_s)
        if state is None:
            return "no position near area.origin"
        is_armed = heartbeat.base_mode & mavlink.MAV_MODE_FLAG_SAFETY_ARMED
        if not is_armed or state.position_m[2] < min(AIRBORNE_M, self._uav.altitude_m / 2):
            return "not armed and airborne"
        if autopilot.needs_airspeed and not told.has_airspeed(now_s):
            return "no airspeed"
        if not autopilot.is_in_mode(heartbeat):
            autopilot.stand_by()
            return f"pilot has control; {autopilot.mode} searches"
        self._in_control = True
        return self._fly(autopilot, state, now_s)

    def _fly(self, autopilot: Autopilot, state: Odometry, now_s: float) -> str:
        told, airframe = self._telemetry, self._uav.airframe
        command, has_airspeed = self.commands.current(now_s), told.has_airspeed(now_s)
        wish_rad = command.bank_rad if command else math.copysign(airframe.max_bank_rad, state.bank_rad)
        airspeed_mps = told.true_airspeed_mps if has_airspeed else airframe.speed_mps
        bank_rad = self._guard.bank_rad(state, airspeed_mps, wish_rad, autopilot.silence_s, now_s)
        autopilot.fly(bank_rad, state, now_s)
        if command is None:
            return NO_COMMANDS
        if command.handing_back:
            return HANDING_BACK
        is_off_speed = has_airspeed and abs(told.airspeed_mps / airframe.speed_mps - 1) > SPEED_TOLERANCE
        return WRONG_SPEED if is_off_speed else RUNNING

    def _tell_pilot(self, now_s: float) -> None:
        is_due = self.state != RUNNING and now_s - self._told_s >= REPEAT_TEXT_S
        if is_due or self.state != self._told:
            self._told, self._told_s = self.state, now_s
            self._link.tell_pilot(f"{self._uav.name}: {'searching' if self.state == RUNNING else self.state}")
