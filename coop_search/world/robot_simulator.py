"""The simulator of the source search. It stands exactly where wheels and light sensors do."""

import math

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.messages import Author, Inbox, Message, Odometry
from coop_search.core.source_briefing import SourceBriefing
from coop_search.core.source_messages import DriveCommand, Illuminance
from coop_search.world.illumination import Illumination


class RobotSimulator:
    """Unicycles. In each step a robot turns and then drives, as in the paper's equations 10 and 11."""

    def __init__(
        self, briefing: SourceBriefing, field: Illumination, starts: Floats, random: np.random.Generator
    ) -> None:
        self._briefing = briefing
        self._field = field
        self._random = random
        self._poses = dict(zip(briefing.robots, starts.tolist(), strict=True))
        self._commands = dict.fromkeys(briefing.robots, (0.0, 0.0))
        self._authors = {name: Author(name) for name in briefing.robots}
        self._time_s = 0.0

    def step(self, now_s: float, inbox: Inbox) -> list[Message]:
        top_mps, top_radps = self._briefing.speed_mps, self._briefing.max_turn_radps
        for command in inbox.of(DriveCommand):
            self._commands[command.header.source] = (
                min(max(command.speed_mps, -top_mps), top_mps),
                min(max(command.turn_rate_radps, -top_radps), top_radps),
            )
        elapsed_s, self._time_s = now_s - self._time_s, now_s
        for name, (speed_mps, turn_rate_radps) in self._commands.items():
            x_m, y_m, heading_rad = self._poses[name]
            heading_rad = math.remainder(heading_rad + turn_rate_radps * elapsed_s, math.tau)
            x_m += speed_mps * elapsed_s * math.cos(heading_rad)
            y_m += speed_mps * elapsed_s * math.sin(heading_rad)
            self._poses[name] = [x_m, y_m, heading_rad]
        places_m = np.array(list(self._poses.values()))[:, :2]
        readings = self._field.measure(places_m, self._briefing.noise, self._random).tolist()
        messages: list[Message] = []
        for (name, (x_m, y_m, heading_rad)), reading in zip(self._poses.items(), readings, strict=True):
            header = self._authors[name].header(now_s)
            orientation = (0.0, 0.0, math.sin(heading_rad / 2), math.cos(heading_rad / 2))
            messages.append(
                Odometry(header, (x_m, y_m, 0.0), orientation, (self._commands[name][0], 0.0, 0.0))
            )
            messages.append(Illuminance(header, reading))
        return messages
