"""A robot on wheels."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from coop_search.core.messages import Header, Odometry
from coop_search.models.messages import DriveCommand
from coop_search.models.motion.motion import Command, Motion


class RobotState(NamedTuple):
    """Where a robot is, and its forward speed."""

    x_m: float
    y_m: float
    heading_rad: float
    speed_mps: float = 0.0


@dataclass(frozen=True)
class Wheeled(Motion[RobotState]):
    """A unicycle that turns and then drives, as in equations 10 and 11 of Zhang and Wunsch:

    heading += turn rate dt,  (x, y) += speed dt (cos heading, sin heading)
    """

    command_type = DriveCommand
    idle = (0.0, 0.0)

    speed_mps: float
    max_turn_radps: float

    def advance(self, state: RobotState, command: Command, duration_s: float) -> RobotState:
        speed_mps = min(max(command[0], -self.speed_mps), self.speed_mps)
        turn_radps = min(max(command[1], -self.max_turn_radps), self.max_turn_radps)
        heading_rad = math.remainder(state.heading_rad + turn_radps * duration_s, math.tau)
        x_m = state.x_m + speed_mps * duration_s * math.cos(heading_rad)
        y_m = state.y_m + speed_mps * duration_s * math.sin(heading_rad)
        return RobotState(x_m, y_m, heading_rad, speed_mps)

    def command_in(self, message: DriveCommand) -> Command:
        return message.speed_mps, message.turn_rate_radps

    def odometry(self, header: Header, state: RobotState, z_m: float) -> Odometry:
        x_m, y_m, heading_rad, speed_mps = state
        velocity_mps = speed_mps * math.cos(heading_rad), speed_mps * math.sin(heading_rad)
        return Odometry.level(header, (x_m, y_m, z_m), heading_rad, 0.0, velocity_mps)
