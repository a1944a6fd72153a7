"""The simulator of the source search. It takes the place of the wheels and sensors."""

import numpy as np

from coop_search.core.messages import Author, Inbox, Message
from coop_search.models.motion.wheeled import RobotState
from coop_search.world.fleet import Fleet
from coop_search.world.true_field import Sensors


class RobotSimulator:
    """Drives the robots by their commands, and reads the true field under each."""

    def __init__(self, fleet: Fleet[RobotState], sensors: Sensors, random: np.random.Generator) -> None:
        self.fleet = fleet
        self._sensors, self._random = sensors, random
        self._authors = {name: Author(name) for name in fleet.states}

    def step(self, now_s: float, inbox: Inbox) -> list[Message]:
        self.fleet.advance(now_s, inbox)
        places_m = np.array([state[:2] for state in self.fleet.states.values()])
        readings = self._sensors.read(places_m, self._random).tolist()
        messages: list[Message] = []
        for (name, state), reading in zip(self.fleet.states.items(), readings, strict=True):
            header = self._authors[name].header(now_s)
            measurement = self._sensors.truth.field.message.of(header, reading, self._sensors.exposure_s)
            messages += self.fleet.motions[name].odometry(header, state, 0.0), measurement
        return messages
