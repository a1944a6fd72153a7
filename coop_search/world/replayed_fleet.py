"""Simulated UAVs that fly uploaded missions, and so take no commands."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.messages import Inbox
from coop_search.flying.briefing import Uav
from coop_search.models.motion.flight import Flight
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

    def _states(self, now_s: float, inbox: Inbox) -> Iterator[tuple[Flight, float]]:
        return (self._timelines[name].at(now_s) for name in self.team)
