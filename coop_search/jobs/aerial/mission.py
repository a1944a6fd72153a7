"""A mission that is flown."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self, TypeVar

from coop_search.core.errors import SettingError
from coop_search.engine.graph import Graph
from coop_search.flying.briefing import FlightBriefing, Uav
from coop_search.jobs.aerial.flyable import check_flyable
from coop_search.jobs.aerial.planning.unsteered import unsteered
from coop_search.jobs.aerial.reach import check_reach
from coop_search.jobs.aerial.scenario import AerialScenario
from coop_search.jobs.aerial.starts import starting_flights
from coop_search.jobs.aerial.team import team_members, true_team
from coop_search.jobs.mission import DriverContract, Mission, Plan
from coop_search.models.site.terrain import Terrain
from coop_search.world.air_fleet import AirFleet
from coop_search.world.replayed_fleet import ReplayedFleet, Timeline

AnyScenario = TypeVar("AnyScenario", bound=AerialScenario)


@dataclass(frozen=True)
class AerialMission(Mission[AnyScenario]):
    """UAVs with sensors over a site, whatever they look for."""

    terrain: Terrain | None = field(default=None, kw_only=True)  # None if it is flat, or has yet to be read
    detects: bool = field(default=True, kw_only=True)  # if not, every simulated scan is empty, as for a plan
    timelines: Mapping[str, Timeline] | None = field(default=None, kw_only=True)  # of a plan's missions

    @cached_property
    @abstractmethod
    def briefing(self) -> FlightBriefing: ...

    def checked(self) -> Self:
        """With its terrain. Refuses an area that is too tight or too steep, or has parts out of reach."""
        if not self.simulated and any(
            each.endurance_s and not each.home_m for each in team_members(self.scenario)
        ):
            raise SettingError("team.home_m", "is needed with team.endurance_s; give the place of take-off")
        check_reach(self.scenario, self.briefing, starting_flights(self.scenario, self.briefing))
        notes, settings = check_flyable(self.briefing), self.scenario.terrain
        if not (notes or settings.file or settings.cover_file):
            return self
        return replace(self, terrain=self.briefing.site.terrain, notes=self.notes + notes)

    @cached_property
    def true_team(self) -> dict[str, Uav]:
        return true_team(self.scenario, self.briefing) if self.simulated else self.briefing.team

    def contracts(self) -> dict[str, DriverContract]:
        return {
            name: DriverContract(uav.motion, (uav.sensor.scan_type,))
            for name, uav in self.briefing.team.items()
        }

    def without_detections(self) -> Self:
        if self.scenario.orders:
            raise SettingError(
                "orders",
                "cannot reach UAVs that fly uploaded missions; remove them, and put zones in area.no_fly_m",
            )
        return replace(self, detects=False)

    def plan(self, on_step: Callable[[int], None] = lambda step: None) -> Plan:
        from coop_search.jobs.aerial.planning.plan import plan_of

        return plan_of(self, on_step)

    def hosted_graph(self, recorded: bool = False) -> Graph:
        graph = super().hosted_graph(recorded)
        return unsteered(graph, self.briefing) if self.timelines else graph

    def air_fleet(self) -> AirFleet:
        """The simulated UAVs, at their starts."""
        if self.timelines:
            return ReplayedFleet(self.briefing.site, self.true_team, self.timelines)
        return AirFleet(self.briefing.site, self.true_team, starting_flights(self.scenario, self.briefing))
