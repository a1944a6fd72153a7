"""The wheeled-robot driver: a stock robot's own frame and clock on one side, the contract on the other."""

import math
import posixpath

from coop_search.core.duty import GRACE_S, Duty
from coop_search.core.messages import Author, Battery, Header, Hold, Inbox, Message, Odometry
from coop_search.core.rover_settings import RoverSettings
from coop_search.drivers.contract import RUNNING
from coop_search.drivers.freshness import CommandGate, RemoteClock
from coop_search.drivers.rover_goals import Nav2Goals
from coop_search.drivers.rover_pose import Localiser, Pose
from coop_search.jobs.source.mission import SourceMission
from coop_search.jobs.source.scenario import SourceScenario
from coop_search.models.messages import Counts, DriveCommand, Illuminance, Measurement
from coop_search.sources.driving import PIVOT_ABOVE_RAD
from coop_search.sources.robot import UNUSABLE_READINGS

DEFAULT_TURN_RADPS = math.radians(90)  # a scenario need have no limit, but a robot must
STEERING_TIME_S = 0.25
STATES_A_STEP = 10
READINGS_A_STEP = 2  # so that no step goes without, however its start falls
MAX_FRACTION = 1.1  # a full battery may read a little over 1; a higher charge is a percentage
STOP = (0.0, 0.0)


def rover_of(scenario: SourceScenario, index: int) -> RoverSettings:
    rovers = scenario.driver.rovers
    return rovers[index] if index < len(rovers) else RoverSettings()


def own_topic(rover: RoverSettings, vehicle: str, topic: str, team_namespace: str) -> str:
    """The full name of one of a robot's own topics. As in ROS, a leading slash counts from the root."""
    namespace = f"{vehicle}/base" if rover.namespace is None else rover.namespace
    return posixpath.join(f"{team_namespace}/", namespace, topic)


def sensor_topic(rover: RoverSettings, kind: type[Measurement]) -> str:
    return rover.sensor_topic or (rover.illuminance_topic if kind is Illuminance else kind.topic)


class RoverDriver:
    """Passes one robot's sensors to the search and its commands to the wheels, and stops it in doubt."""

    def __init__(self, mission: SourceMission, name: str, anchor: Pose | None = None) -> None:
        """`anchor` is where the origin of the robot's odometry lies in the area, if that is known already."""
        scenario, briefing = mission.scenario, mission.briefing
        index = briefing.robots.index(name)
        self.settings = settings = rover_of(scenario, index)
        starts = [Pose(*start_m, math.radians(settings.heading_deg)) for start_m in scenario.team.starts_m]
        self.localiser = Localiser(briefing, settings, starts[index] if index < len(starts) else None, anchor)
        self.goals = Nav2Goals(briefing, name, settings.goal_tolerance_m)
        self.state = "starting"
        self._briefing = briefing
        self._top_radps = briefing.max_turn_radps if scenario.team.max_turn_dps else DEFAULT_TURN_RADPS
        self._commands = CommandGate[DriveCommand](briefing.step_s, self._is_in_range)
        self._duty = Duty(scenario.failsafe, math.inf)  # the controller's last order stops the team
        self._author, self._sensor_clock = Author(name), RemoteClock()
        self._is_unusable = False
        self._is_in_percent = settings.battery_in_percent
        self._slots: dict[type[Message], int] = {}
        self._unsent = (0.0, 0.0)  # counts, and their live time
        self._number_s = -math.inf
        self._goal_rad = self._until_m = 0.0

    def locate(self, own: Odometry, frame: str, now_s: float) -> list[Message]:
        """Takes the robot's own odometry with its frame_id, and returns it in the area's frame."""
        if not self.localiser.take_odometry(own, frame, now_s):
            return []
        assert self.localiser.pose
        x_m, y_m, heading_rad = self.localiser.pose
        level = Odometry.level(self._author.header(self.localiser.stamp_s), (x_m, y_m, 0.0), heading_rad)
        return self._thinned(
            Odometry(level.header, level.position_m, level.orientation, own.velocity_mps), STATES_A_STEP
        )

    def read(self, own: Measurement, now_s: float) -> list[Message]:
        """Counts are summed, and other readings thinned. Unusable ones pass too, so that the results tell."""
        self._is_unusable = not own.is_usable()
        stamp_s = self._sensor_clock.local_s(own.header.stamp_s or now_s, now_s)
        if stamp_s is None or not own.is_sound() or abs(stamp_s - self.localiser.stamp_s) > GRACE_S:
            self._unsent = 0.0, 0.0
            return []
        value, exposure_s = own.value, own.exposure_s
        if is_summed := isinstance(own, Counts) and own.is_usable():
            value, exposure_s = value + self._unsent[0], exposure_s + self._unsent[1]
        passed = self._thinned(own.of(self._author.header(stamp_s), value, exposure_s), READINGS_A_STEP)
        if is_summed:
            self._unsent = (0.0, 0.0) if passed else (value, exposure_s)
        return passed

    def read_number(self, value: float, now_s: float) -> list[Message]:
        """A reading with no stamp. Counts are those since the last message, so the first is dropped."""
        kind, elapsed_s, self._number_s = self._briefing.field.message, now_s - self._number_s, now_s
        if kind is Counts and not 0 < elapsed_s < math.inf:
            return []
        return self.read(kind.of(Header(now_s, "", 0), value, elapsed_s), now_s)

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
        pose, step_s = self.localiser.pose, self._briefing.step_s
        self._goal_rad = (pose.heading_rad if pose else 0.0) + command.turn_rate_radps * step_s
        self._until_m = self.localiser.driven_m + abs(command.speed_mps) * step_s
        return True

    def wheels(self, now_s: float) -> tuple[float, float]:
        """The speed and turn rate for this moment.

        The search keeps clear of edges and peers on the promise that a step is a turn and then a straight
        line. So the robot turns on the spot first, and never drives farther than one command's step.
        """
        command, pose = self._command_to_obey(now_s), self.localiser.pose
        if not (command and pose):
            return STOP
        error_rad = math.remainder(self._goal_rad - pose.heading_rad, math.tau)
        may_drive = abs(error_rad) <= PIVOT_ABOVE_RAD and self.localiser.driven_m < self._until_m
        turn_radps = min(max(error_rad / STEERING_TIME_S, -self._top_radps), self._top_radps)
        return command.speed_mps if may_drive else 0.0, turn_radps

    def renew_goal(self, now_s: float) -> bool:
        """Whether `goals.current` is news for Nav2. There is no goal whenever the wheels would stand."""
        return self.goals.renew(self.localiser.pose if self._command_to_obey(now_s) else None, now_s)

    def _command_to_obey(self, now_s: float) -> DriveCommand | None:
        """None if the robot is to stand. Also sets the state."""
        command = self._commands.current(now_s)
        if trouble := self.localiser.trouble(now_s):
            self.state = f"stopped: {trouble}"
        elif off_duty_reason := self._duty.off_duty_reason(now_s, Inbox({})):
            self.state = off_duty_reason
        else:
            self.state = RUNNING if command else "stopped: no commands"
            if self._is_unusable:
                self.state = UNUSABLE_READINGS.format(self._briefing.field.message.usable)
            if command and (command.speed_mps, command.turn_rate_radps) != STOP:
                return command
        return None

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
