"""Simulated UAVs that fly uploaded missions, and so take no commands."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.messages import Battery, Header, Inbox, Message
from coop_search.flying.briefing import Uav
from coop_search.models.motion.flight import Flight
from coop_search.models.sensors.sensor import Sensor
from coop_search.models.sensors.view import View
from coop_search.models.site.site import Site
from coop_search.world.air_fleet import AirFleet


class Timeline(NamedTuple):
    """A UAV's state and charge at each step."""

    step_s: float
    states: Floats  # rows of the fields of a Flight
    charges: Floats

    def at(self, now_s: float) -> tuple[Flight, float]:
        step = np.clip(round(now_s / self.step_s), 0, len(self.states) - 1)
        return Flight(*self.states[step].tolist()), float(self.charges[step])


class ReplayedFleet(AirFleet):
    """Each UAV is wherever its timeline says."""

    def __init__(self, site: Site, team: Mapping[str, Uav], timelines: Mapping[str, Timeline]) -> None:
        super().__init__(site, team, {name: timeline.at(0.0)[0] for name, timeline in timelines.items()})
        self._timelines = timelines

    def step(self, now_s: float, inbox: Inbox) -> tuple[list[Message], list[tuple[Header, Sensor, View]]]:
        messages, aloft = list[Message](), []
        for name, uav in self.team.items():
            (flight, charge), header = self._timelines[name].at(now_s), self._authors[name].header(now_s)
            messages.append(uav.motion.odometry(header, flight, flight.z_m))
            if uav.base:
                messages.append(Battery(header, charge))
            if not uav.is_grounded(flight):
                aloft.append((header, uav.sensor, uav.sensor.view(flight)))
        return messages, aloft
