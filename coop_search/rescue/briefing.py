"""What a team that looks for a lost person is told before it flies."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.flying.briefing import FlightBriefing
from coop_search.models.motion.flight import Flight
from coop_search.models.sensors.sensor import Sensor
from coop_search.models.site.routes import Router, nearest_router
from coop_search.models.subject.subject import Subject


@dataclass(frozen=True, kw_only=True)
class FindBriefing(FlightBriefing):
    """The place and the team, with the assumed model of the subject."""

    subject: Subject

    @cached_property
    def area_probability(self) -> float:
        """That the subject is in the area at the start."""
        return min(float(self.subject.chances[self.inside].sum()), 1.0)

    @cached_property
    def sensors(self) -> dict[str, Sensor]:
        """Each UAV's, with only the part of its view that can be counted on."""
        return {name: uav.sensor.trimmed() for name, uav in self.team.items()}

    @cached_property
    def samples_m(self) -> Floats:
        """The point that stands for each cell, as [row, column, x or y].

        They are scattered, since a route along a row of centres would seem to cover more than it does.
        """
        scatter = np.random.default_rng(0).uniform(-0.5, 0.5, (self.grid.size, 2))
        return (self.grid.centres_m() + self.grid.cell_m * scatter).reshape(*self.grid.shape, 2)

    def router_of(self, name: str, flight: Flight) -> Router:
        """For the part of its airspace that a UAV is in."""
        routers = self.airspace_of(self.team[name])
        return routers[0] if len(routers) == 1 else nearest_router(routers, flight[:2])
