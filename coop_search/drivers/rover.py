"""The wheeled-robot driver: a stock robot's own frame and clock on one side, the contract on the other."""

import math
from typing import NamedTuple

from coop_search.core.duty import GRACE_S, Duty
from coop_search.core.messages import Author, Battery, Hold, Inbox, Message, Odometry
from coop_search.core.rover_settings import RoverSettings
from coop_search.drivers.freshness import CommandGate, RemoteClock
from coop_search.jobs.source.scenario import SourceScenario
from coop_search.jobs.source.team import briefing_of
from coop_search.models.messages import DriveCommand, Illuminance
from coop_search.sources.driving import PIVOT_ABOVE_RAD
from coop_search.sources.robot import UNUSABLE_READINGS

DEFAULT_TURN_RADPS = math.radians(90)  # a scenario need have no limit, but a robot must
STEERING_TIME_S = 0.25
STATES_A_STEP = 10
READINGS_A_STEP = 2  # so that no step goes without, however its start falls
LEAP_STRIDES = 5  # odometry that leaps so far beyond what the robot can drive has been reset
MAX_FRACTION = 1.1  # a full battery may read a little over 1; a higher charge is a percentage
RUNNING = "running"
STOP = (0.0, 0.0)


class Pose(NamedTuple):
    """A position and a heading on the floor."""

    x_m: float
    y_m: float
    heading_rad: float

    @classmethod
    def of(cls, state: Odometry) -> "Pose":
        return cls(*state.position_m[:2], state.heading_rad)

    def then(self, move: "Pose") -> "Pose":
        """Where a move, given in this pose's own frame, ends."""
        cos, sin = math.cos(self.heading_rad), math.sin(self.heading_rad)
        return Pose(
            self.x_m + cos * move.x_m - sin * move.y_m,
            self.y_m + sin * move.x_m + cos * move.y_m,
            self.heading_rad + move.heading_rad,
        )

    def inverse(self) -> "Pose":
        return Pose(0.0, 0.0, -self.heading_rad).then(Pose(-self.x_m, -self.y_m, 0.0))


def rover_of(scenario: SourceScenario, index: int) -> RoverSettings:
    rovers = scenario.driver.rovers
    return rovers[index] if index < len(rovers) else RoverSettings()


def own_topic(rover: RoverSettings, vehicle: str, topic: str) -> str:
    """The full name of one of a robot's own topics."""
    namespace = f"{vehicle}/base" if rover.namespace is None else rover.namespace.strip("/")
    return topic if topic.startswith("/") else f"/{namespace}/{topic}" if namespace else f"/{topic}"


class RoverDriver:
    """Passes one robot's sensors to the search and its commands to the wheels, and stops it in doubt."""

    def __init__(self, scenario: SourceScenario, name: str, anchor: Pose | None = None) -> None:
        """`anchor` is where the origin of the robot's odometry lies in the area, if that is known already."""
        self._briefing = briefing = briefing_of(scenario)
        index = briefing.robots.index(name)
        self.settings = rover_of(scenario, index)
        self.anchor = Pose(0.0, 0.0, 0.0) if self.settings.localised else anchor
        self.state = "starting"
        self.clock = RemoteClock()
        self._start_m = scenario.team.starts_m[index : index + 1]
        self._top_radps = briefing.max_turn_radps if scenario.team.max_turn_dps else DEFAULT_TURN_RADPS
        self._commands = CommandGate[DriveCommand](briefing.step_s, self._is_in_range)
        self._duty = Duty(scenario.failsafe, math.inf)  # the controller's last order stops the team
        self._author, self._light_clock = Author(name), RemoteClock()
        self._pose: Pose | None = None
        self._pose_s = -math.inf
        self._is_lost = self._is_dark = False
        self._wrong_frame: str | None = None
        self._is_in_percent = self.settings.battery_in_percent
        self._slots: dict[type[Message], int] = {}
        self._goal_rad = self._left_m = 0.0

    def locate(self, own: Odometry, frame: str, now_s: float) -> list[Message]:
        """Takes the robot's own odometry with its frame_id, and returns it in the area's frame."""
        is_wrong = self.settings.localised and frame.lstrip("/") != self.settings.area_frame.lstrip("/")
        self._wrong_frame = frame if is_wrong else None
        if is_wrong:
            return []
        stamp_s = self.clock.local_s(own.header.stamp_s or now_s, now_s) if own.is_sound() else None
        if stamp_s is None or self._is_lost:
            return []
        if self.anchor is None:
            start = Pose(*self._start_m[0], math.radians(self.settings.heading_deg))
            self.anchor = start.then(Pose.of(own).inverse())
        pose = self.anchor.then(Pose.of(own))
        if self._pose:
            moved_m = math.dist(pose[:2], self._pose[:2])
            reach_s = abs(stamp_s - self._pose_s) + LEAP_STRIDES * self._briefing.step_s
            if not self.settings.localised and moved_m > self._briefing.speed_mps * reach_s:
                self._is_lost = True
                return []
            self._left_m -= moved_m
        self._pose, self._pose_s = pose, stamp_s
        level = Odometry.level(self._author.header(stamp_s), (pose.x_m, pose.y_m, 0.0), pose.heading_rad)
        return self._thinned(
            Odometry(level.header, level.position_m, level.orientation, own.velocity_mps), STATES_A_STEP
        )

    def read_light(self, own: Illuminance, now_s: float) -> list[Message]:
        """Readings of 0 or less are passed on too, so that the results tell of them."""
        self._is_dark = not own.is_usable()
        stamp_s = self._light_clock.local_s(own.header.stamp_s or now_s, now_s)
        if stamp_s is None or not own.is_sound() or abs(stamp_s - self._pose_s) > GRACE_S:
            return []
        return self._thinned(Illuminance(self._author.header(stamp_s), own.illuminance), READINGS_A_STEP)

    def read_battery(self, own: Battery, now_s: float) -> list[Message]:
        """Once a robot has given a percentage, its 0.9 is 0.9%."""
        if not 0 <= own.charge < math.inf:
            return []
        self._is_in_percent |= own.charge > MAX_FRACTION
        charge = own.charge / 100 if self._is_in_percent else own.charge
        battery = Battery(self._author.header(now_s), min(charge, 1.0))
        self._duty.off_duty_reason(now_s, Inbox({Battery: [battery]}))
        return [battery]

    def hold(self, hold: Hold, now_s: float) -> None:
        self._duty.off_duty_reason(now_s, Inbox({Hold: [hold]}))

    def admit(self, command: DriveCommand, now_s: float) -> bool:
        if not self._commands.admit(command, now_s):
            return False
        self._goal_rad = (
            self._pose.heading_rad if self._pose else 0.0
        ) + command.turn_rate_radps * self._briefing.step_s
        self._left_m = abs(command.speed_mps) * self._briefing.step_s
        return True

    def wheels(self, now_s: float) -> tuple[float, float]:
        """The speed and turn rate for this moment.

        The search keeps clear of edges and peers on the promise that a step is a turn and then a straight
        line. So the robot turns on the spot first, and never drives farther than one command's step.
        """
        command = self._commands.current(now_s)
        if self._is_lost:
            self.state = "stopped: its odometry was reset; launch again"
        elif self._wrong_frame is not None:
            self.state = (
                f"stopped: its odometry is in the frame {self._wrong_frame!r}, "
                f"not {self.settings.area_frame!r}; "
                "change odometry_topic or area_frame, or drop localised and give it a start"
            )
        elif self._pose is None or abs(now_s - self._pose_s) > GRACE_S:
            self.state = "stopped: no odometry"
        elif off_duty_reason := self._duty.off_duty_reason(now_s, Inbox({})):
            self.state = off_duty_reason
        elif command is None:
            self.state = (
                UNUSABLE_READINGS.format(Illuminance.usable) if self._is_dark else "stopped: no commands"
            )
        else:
            self.state = UNUSABLE_READINGS.format(Illuminance.usable) if self._is_dark else RUNNING
            if (command.speed_mps, command.turn_rate_radps) != STOP:
                error_rad = math.remainder(self._goal_rad - self._pose.heading_rad, math.tau)
                may_drive = abs(error_rad) <= PIVOT_ABOVE_RAD and self._left_m > 0
                turn_radps = min(max(error_rad / STEERING_TIME_S, -self._top_radps), self._top_radps)
                return command.speed_mps if may_drive else 0.0, turn_radps
        return STOP

    def _is_in_range(self, command: DriveCommand) -> bool:
        top_radps = min(self._briefing.max_turn_radps, math.pi / self._briefing.step_s)
        return (
            max(abs(command.speed_mps) / self._briefing.speed_mps, abs(command.turn_rate_radps) / top_radps)
            < 1 + 1e-6
        )

    def _thinned(self, message: Message, per_step: int) -> list[Message]:
        """A fast sensor would only slow the search."""
        slot = math.floor(message.header.stamp_s / self._briefing.step_s * per_step)
        is_first, self._slots[type(message)] = self._slots.get(type(message)) != slot, slot
        return [message] if is_first else []
