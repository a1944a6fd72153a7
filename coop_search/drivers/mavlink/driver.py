"""The MAVLink driver: state in, and commands out for as long as the pilot lends us the aircraft."""

import math
from typing import Any

from coop_search.core.messages import Message, Odometry
from coop_search.drivers.contract import AIRBORNE_M, RUNNING
from coop_search.drivers.freshness import CommandGate
from coop_search.drivers.mavlink.announcer import Announcer
from coop_search.drivers.mavlink.autopilot import Autopilot
from coop_search.drivers.mavlink.datum import Datum
from coop_search.drivers.mavlink.fixed_wing.steering import BankSteering
from coop_search.drivers.mavlink.link import Link
from coop_search.drivers.mavlink.multirotor.steering import VelocitySteering
from coop_search.drivers.mavlink.safeguards import Safeguards
from coop_search.drivers.mavlink.steering import FlightCommand, Steering
from coop_search.drivers.mavlink.telemetry import HOME_PERIODS_S, PERIODS_S, Telemetry
from coop_search.flying.briefing import FlightBriefing, Uav
from coop_search.models.messages import BankCommand, VelocityCommand

COMMAND_PERIOD_S = 0.1
BEAT_PERIOD_S = 1.0
STEERINGS: dict[type[Message], type[Steering]] = {
    BankCommand: BankSteering,
    VelocityCommand: VelocitySteering,
}


class MavlinkDriver:
    """Joins one autopilot to the search. The safeguards say whether to command, and the steering what."""

    def __init__(self, link: Link, uav: Uav, briefing: FlightBriefing) -> None:
        assert briefing.origin is not None
        self.state = "waiting for the autopilot"
        self._link, self._uav, self._site = link, uav, briefing.site
        self._telemetry = Telemetry(
            uav.name, briefing.origin, Datum(briefing.site, uav.airspace, briefing.origin)
        )
        self.steering = STEERINGS[uav.motion.command_type](self._telemetry, uav, briefing)
        self.commands = CommandGate[FlightCommand](
            briefing.step_s, lambda command: self.steering.is_in_range(uav.motion.command_in(command))
        )
        self._announcer = Announcer(link, uav.name)
        self._vehicle: tuple[Autopilot, Safeguards] | None = None  # None unless it is supported
        self._commanded_s = self._beaten_s = -math.inf

    def tick(self, now_s: float) -> list[Message]:
        """Call this often. Returns the odometry and battery readings that the search may use."""
        news = [each for message in self._link.receive() for each in self._hear(message, now_s)]
        if abs(now_s - self._beaten_s) >= BEAT_PERIOD_S:
            self._beaten_s = now_s
            self._link.beat()
            self._ask(now_s)
        if abs(now_s - self._commanded_s) >= COMMAND_PERIOD_S:
            self._commanded_s = now_s
            self.state = self._command(now_s)
            if self._telemetry.heartbeat(now_s):
                self._announcer.update("searching" if self.state == RUNNING else self.state, now_s)
        return news

    def close(self) -> None:
        if self._vehicle and self._vehicle[1].may_command:
            self._announcer.say("driver stopped: take control")

    def _hear(self, message: Any, now_s: float) -> list[Message]:
        news = self._telemetry.hear(message, now_s)
        if message.get_type() == "HEARTBEAT":
            self._recognise(message)
        if self._vehicle is None:
            return []
        autopilot, safeguards = self._vehicle
        autopilot.hear(message, now_s)
        if news and isinstance(news[0], Odometry):
            safeguards.note(news[0], now_s)
            return news if safeguards.is_fit_to_search(now_s) else []
        return news

    def _recognise(self, heartbeat: Any) -> None:
        make = self.steering.autopilots.get((heartbeat.autopilot, heartbeat.type))
        if make is None:
            self._vehicle = None
        elif not (self._vehicle and isinstance(self._vehicle[0], make)):
            autopilot = make(self._link, self._telemetry, self._uav)
            airborne_m = min(AIRBORNE_M, self._uav.altitude_m / 2)  # the driver must never take off
            self._vehicle = autopilot, Safeguards(self._telemetry, autopilot, self._site, airborne_m)

    def _ask(self, now_s: float) -> None:
        if self._vehicle and self._telemetry.heartbeat(now_s):
            autopilot, _ = self._vehicle
            periods_s = (
                PERIODS_S | autopilot.periods_s | (HOME_PERIODS_S if self._telemetry.datum.is_needed else {})
            )
            for stream in self._telemetry.overdue(periods_s, now_s):
                self._link.request(stream, periods_s[stream])
            autopilot.parameters.ask(now_s)

    def _command(self, now_s: float) -> str:
        """Sends what may be sent, and returns the driver's state."""
        if self._link.fault:
            return self._link.fault
        if self._vehicle is None:
            return f"not {self.steering.kind}" if self._telemetry.heartbeat(now_s) else self.state
        (autopilot, safeguards), state = self._vehicle, self._telemetry.state
        safeguards.check(now_s)
        if safeguards.may_command and state:
            return self.steering.steer(autopilot, state, self.commands.current(now_s), now_s)
        self.steering.let_go()
        if safeguards.is_standing_by:
            autopilot.stand_by()
        return safeguards.state
