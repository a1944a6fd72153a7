"""The UAV search as a mission."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from coop_search.core.errors import SettingError
from coop_search.core.messages import Odometry
from coop_search.core.seeds import random_stream
from coop_search.engine.graph import RECORDER, Channel, Graph, Node, Task
from coop_search.formats.traffic.recorded import Traffic
from coop_search.jobs.mission import DriverContract, Mission
from coop_search.jobs.uav.flyable import check_flyable
from coop_search.jobs.uav.graph import UavStage, search_nodes, simulator_node
from coop_search.jobs.uav.oracle import oracle
from coop_search.jobs.uav.place import read_place
from coop_search.jobs.uav.reach import check_reach
from coop_search.jobs.uav.recorder import UavRecorder
from coop_search.jobs.uav.resolve import resolve_uav_scenario
from coop_search.jobs.uav.scenario import UavScenario
from coop_search.jobs.uav.starts import starting_flights
from coop_search.jobs.uav.team import briefing_of, team_members, terrain_of, true_team
from coop_search.models.site.terrain import Terrain
from coop_search.targets.briefing import Briefing, Uav
from coop_search.targets.messages import CopUpdate, Maps, Plans, TargetTruth
from coop_search.targets.strategies import find_strategy
from coop_search.targets.strategy import UavStrategy
from coop_search.world.camps import Camps
from coop_search.world.uav_simulator import Targets, UavSimulator, check_targets
from coop_search.world.windows import TrafficWindows


@dataclass(frozen=True)
class UavMission(Mission[UavScenario]):
    """Aircraft that look for moving targets, with the traffic that it has read."""

    result_files = ("map.csv", "results.geojson")

    traffic: Traffic | None = None
    terrain: Terrain | None = None  # None if it is flat, or has yet to be read

    @classmethod
    def find_strategy(cls, name: str) -> UavStrategy:
        return find_strategy(name)

    @classmethod
    def prepare(cls, scenario: UavScenario) -> Self:
        scenario, traffic, notes = read_place(scenario)
        if scenario.world.kind == "real":
            raise SettingError("world.kind", "is real, which cannot be simulated; use camps or chatsworth")
        mission = cls(resolve_uav_scenario(scenario, traffic), traffic, notes=notes)._checked()
        check_targets(mission.targets(), mission.true_team, mission.briefing.duration_s)
        return mission

    @classmethod
    def prepare_for_field(cls, scenario: UavScenario) -> Self:
        """Traffic, if given, only places and sizes the area."""
        real = {"world": scenario.world.model_copy(update={"kind": "real"})}
        scenario, traffic, notes = read_place(scenario.model_copy(update=real))
        scenario = resolve_uav_scenario(scenario, traffic).model_copy(update=real)
        if any(member.endurance_s and not member.home_m for member in team_members(scenario)):
            raise SettingError("team.home_m", "is needed with team.endurance_s; give the place of take-off")
        return cls(scenario, simulated=False, notes=notes)._checked()

    def _checked(self) -> Self:
        """With its terrain. Refuses an area that is too tight or too steep, or has parts out of reach."""
        check_reach(self.scenario, self.briefing, starting_flights(self.scenario, self.briefing))
        notes, settings = check_flyable(self.briefing), self.scenario.terrain
        if not (notes or settings.file or settings.cover_file):
            return self
        return replace(self, terrain=self.briefing.site.terrain, notes=self.notes + notes)

    @cached_property
    def briefing(self) -> Briefing:
        return briefing_of(self.scenario, self.terrain or terrain_of(self.scenario))

    @cached_property
    def true_team(self) -> dict[str, Uav]:
        return true_team(self.scenario, self.briefing) if self.simulated else self.briefing.team

    def contracts(self) -> dict[str, DriverContract]:
        return {
            name: DriverContract(uav.motion, (uav.sensor.scan_type,))
            for name, uav in self.briefing.team.items()
        }

    def strategy(self) -> UavStrategy:
        strategy = find_strategy(self.scenario.strategy)
        return strategy.given(self.settings_for(strategy.settings_type))

    def yardstick(self, name: str, seed: int) -> "OracleMission":
        return OracleMission(self.scenario, self.traffic, self.terrain).variant(name, seed)

    def targets(self) -> Targets:
        """This seed's targets, from the start."""
        if self.scenario.world.kind == "camps":
            random = random_stream(self.scenario.seed, "targets")
            return Camps(self.scenario.world.camps, self.briefing.area, random)
        return self.windows.replay(self.scenario.seed)

    @cached_property
    def windows(self) -> TrafficWindows:
        assert self.traffic is not None, "only a prepared mission holds its traffic"
        return TrafficWindows.of(
            self.traffic, self.scenario.traffic, self.briefing.area, self.briefing.duration_s
        )

    def graph(self) -> Graph:
        briefing = self.briefing
        watched = (
            *(Channel(Odometry, name) for name in briefing.team),
            *map(Channel, (TargetTruth, CopUpdate, Maps, Plans)),
        )
        nodes = (
            simulator_node(briefing, self._simulator),
            *search_nodes(briefing, self.strategy()),
            Node(RECORDER, self.recorder, (Task("record", UavStage.STEER, watched),)),
        )
        return Graph(nodes, briefing.step_s, briefing.last_step)

    def recorder(self) -> UavRecorder:
        roads_m = self.traffic.roads_m if self.traffic else ()
        return UavRecorder(self.scenario, self.briefing, self.true_team, roads_m, self.simulated)

    def _simulator(self) -> UavSimulator:
        starts, site = starting_flights(self.scenario, self.briefing), self.briefing.site
        return UavSimulator(site, self.true_team, self.targets(), starts, self.scenario.seed)


class OracleMission(UavMission):
    """The `forecast` planner, told the true mean density of its run, whatever strategy the scenario names."""

    def strategy(self) -> UavStrategy:
        return oracle(self.targets(), self.briefing)
