"""The processes of a launch, and the rules that both launchers follow.

`ros2 launch` imports this with a Python that may lack our dependencies, so it needs none of them.
"""

import json
import math
from dataclasses import asdict, dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from coop_search.core.errors import InputError
from coop_search.ros.launch_state import LAUNCH_FOLDER, LaunchState

FAILED_AT_START = 3  # a node's exit status
LAUNCHER_PID = "COOP_SEARCH_LAUNCHER_PID"
LEAST_SPEED = 1e-3
MAX_RESTARTS = 20
NODE_MODULE = "coop_search.ros.node"
PLANNED = "coop_search has planned the launch: "  # starts the line that a launch file waits for
SAVE_S = 120.0  # the recorder is never killed just for having much to write


class Backend(NamedTuple):
    """What stands on the vehicles' side of the driver contract."""

    simulated: bool
    lockstep: bool = False
    default_speed: str = "1"
    driver: str = ""  # the module that runs beside each vehicle's node
    command_topics: tuple[str, ...] = ()  # on which that driver takes commands
    preflight: str = ""  # `module:function` that checks a mission for it, given the team's namespace


BACKENDS = {
    "sim": Backend(simulated=True, lockstep=True, default_speed="10"),
    "rehearsal": Backend(simulated=True),
    "mavlink": Backend(
        simulated=False,
        driver="coop_search.ros.drivers.mavlink",
        command_topics=("bank_command", "velocity_command"),
        preflight="coop_search.drivers.mavlink.preflight:check_aircraft",
    ),
    "rover": Backend(
        simulated=False,
        driver="coop_search.ros.drivers.rover",
        command_topics=("cmd_vel",),
        preflight="coop_search.drivers.rover_preflight:check_rovers",
    ),
    "external": Backend(simulated=False),
}


def find_backend(name: str) -> Backend:
    if name not in BACKENDS:
        raise InputError(f"backend cannot be {name!r}; use one of {', '.join(BACKENDS)}")
    return BACKENDS[name]


def parse_speed(text: str) -> float:
    try:
        speed = math.inf if text.lower() == "max" else float(text)
    except ValueError:
        speed = math.nan
    if not speed >= LEAST_SPEED:
        raise InputError(f"speed cannot be {text!r}; give a multiple of real time, such as 10, or max")
    return speed


class Outcome(Enum):
    """What a launcher does when a process has ended."""

    CARRY_ON = auto()
    RESTART = auto()
    FINISH = auto()
    FAIL = auto()


@dataclass
class Process:
    """One program of a launch, and how its end is treated."""

    label: str
    command: list[str]  # without --ros-args
    name: str
    namespace: str
    parameter_file: str
    remappings: dict[str, str] = field(default_factory=dict)
    restartable: bool = False
    ends_launch: bool = False
    optional: bool = False
    restarts: int = 0

    def command_line(self) -> list[str]:
        rules = {"__node": self.name, "__ns": self.namespace} | self.remappings
        remaps = [word for old, new in rules.items() for word in ("-r", f"{old}:={new}")]
        return [*self.command, "--ros-args", *remaps, "--params-file", self.parameter_file]

    def outcome(self, status: int, mission_is_over: bool) -> Outcome:
        """What the launcher does now that this process has ended."""
        if self.ends_launch and (status == 0 or mission_is_over):
            return Outcome.FINISH
        if self.optional or mission_is_over:
            return Outcome.CARRY_ON
        self.restarts += 1
        if not self.restartable or (status == FAILED_AT_START and self.restarts == 1):
            return Outcome.FAIL
        return Outcome.RESTART if self.restarts <= MAX_RESTARTS else Outcome.CARRY_ON

    def exit_message(self, status: int) -> str:
        if status < 0:
            return f"the node {self.label} was killed by signal {-status}"
        if status == 0:
            return f"the node {self.label} was stopped"
        return f"the node {self.label} failed{' at start' * (status == FAILED_AT_START)}; its reason is above"


@dataclass(frozen=True)
class LaunchPlan:
    """All that a launcher needs."""

    processes: list[Process]
    environment: dict[str, str]  # added to that of each

    @property
    def state(self) -> LaunchState:
        return LaunchState(Path(self.environment[LAUNCH_FOLDER]))

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def from_json(cls, text: str) -> "LaunchPlan":
        plan = json.loads(text)
        return cls([Process(**each) for each in plan["processes"]], plan["environment"])
