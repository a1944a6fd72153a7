"""The UAV search as a mission."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from coop_search.core.errors import SettingError
from coop_search.core.figures import StrategyFigures
from coop_search.core.messages import Odometry
from coop_search.core.policy import PolicySizes
from coop_search.core.seeds import random_stream
from coop_search.engine.graph import RECORDER, Channel, Graph, Node, Task
from coop_search.formats.traffic.recorded import Traffic
from coop_search.jobs.aerial.graph import simulator_node
from coop_search.jobs.aerial.mission import AerialMission
from coop_search.jobs.aerial.order_rules import AerialRules
from coop_search.jobs.aerial.team import briefing_of, terrain_of
from coop_search.jobs.uav.graph import UavStage, search_nodes
from coop_search.jobs.uav.oracle import oracle
from coop_search.jobs.uav.place import read_place
from coop_search.jobs.uav.recorder import UavRecorder
from coop_search.jobs.uav.resolve import resolve_uav_scenario
from coop_search.jobs.uav.review import COUNTS, TRACKS
from coop_search.jobs.uav.scenario import UavScenario
from coop_search.targets.briefing import Briefing
from coop_search.targets.messages import CopUpdate, Maps, Plans, TargetTruth
from coop_search.targets.policy import sizes_of
from coop_search.targets.strategies import find_strategy
from coop_search.targets.strategy import UavStrategy
from coop_search.world.camps import Camps
from coop_search.world.chatsworth import CHATSWORTH
from coop_search.world.uav_simulator import Targets, UavSimulator, check_targets
from coop_search.world.windows import TrafficWindows

WINDOWS = "traffic"  # their key in `loaded`, which no strategy's section can take


@dataclass(frozen=True)
class UavMission(AerialMission[UavScenario]):
    """Aircraft that look for moving targets, with the traffic that it has read."""

    result_files = ("map.csv", TRACKS, COUNTS, "results.geojson")

    traffic: Traffic | None = None

    @classmethod
    def find_strategy(cls, name: str) -> UavStrategy:
        return find_strategy(name)

    @classmethod
    def prepare(cls, scenario: UavScenario) -> "UavMission":
        if scenario.recording.file:
            from coop_search.jobs.uav.recorded import RecordedMission

            return RecordedMission.read(scenario)
        scenario, traffic, notes = read_place(scenario)
        if scenario.world.kind == "real":
            raise SettingError("world.kind", "is real, which cannot be simulated; use camps or chatsworth")
        mission = cls(resolve_uav_scenario(scenario, traffic), traffic, notes=notes).checked()
        check_targets(mission.targets(), mission.true_team, mission.briefing.duration_s)
        return mission

    @classmethod
    def prepare_for_field(cls, scenario: UavScenario) -> Self:
        """Traffic, if given, only places and sizes the area."""
        if scenario.recording.file:
            raise SettingError(
                "recording.file", "cannot be used with real vehicles; leave it out, or use `coop-search run`"
            )
        real = {"world": scenario.world.model_copy(update={"kind": "real"})}
        scenario, traffic, notes = read_place(scenario.model_copy(update=real))
        scenario = resolve_uav_scenario(scenario, traffic).model_copy(update=real)
        return cls(scenario, simulated=False, notes=notes).checked()

    @cached_property
    def briefing(self) -> Briefing:
        scenario = self.scenario
        return briefing_of(
            scenario,
            self.terrain or terrain_of(scenario),
            Briefing,
            scenario.planner.period_s,
            origin=scenario.area.origin or (CHATSWORTH if scenario.world.kind == "chatsworth" else None),
            tracker=scenario.tracker,
            reward=scenario.reward,
            planner=scenario.planner,
        )

    def strategy(self) -> UavStrategy:
        strategy = find_strategy(self.scenario.strategy)
        return strategy.given(self.settings_for(strategy.settings_type))

    def policy_sizes(self) -> dict[str, PolicySizes]:
        if self.scenario.planner.aboard:
            raise SettingError(
                "planner.aboard",
                "cannot be used in a learning environment, which needs one central planner; unset it",
            )
        return {name: sizes_of(uav) for name, uav in self.briefing.team.items()}

    def yardstick(self, name: str, seed: int) -> "UavMission":
        return OracleMission(self.scenario, self.traffic, terrain=self.terrain).variant(name, seed)

    def targets(self) -> Targets:
        """This seed's targets, from the start."""
        if self.scenario.world.kind == "camps":
            random = random_stream(self.scenario.seed, "targets")
            return Camps(self.scenario.world.camps, self.briefing.area, random)
        return self.windows.replay(self.scenario.seed)

    @property
    def windows(self) -> TrafficWindows:
        """Finding them reads every fix, so all variants share them."""
        assert self.traffic is not None, "only a prepared mission holds its traffic"
        if WINDOWS not in self.loaded:
            self.loaded[WINDOWS] = TrafficWindows.of(
                self.traffic, self.scenario.traffic, self.briefing.area, self.briefing.duration_s
            )
        return self.loaded[WINDOWS]

    def __getstate__(self) -> dict[str, Any]:
        """A worker finds the windows itself, so they are not sent."""
        return vars(self) | {"loaded": {key: each for key, each in self.loaded.items() if key != WINDOWS}}

    def graph(self) -> Graph:
        briefing = self.briefing
        watched = (
            *(Channel(Odometry, name) for name in briefing.team),
            *map(Channel, (TargetTruth, CopUpdate, Maps, Plans, StrategyFigures)),
        )
        nodes = (
            simulator_node(briefing, self._simulator, TargetTruth),
            *search_nodes(briefing, self.strategy()),
            Node(RECORDER, self.recorder, (Task("record", UavStage.STEER, watched),)),
        )
        return Graph(nodes, briefing.step_s, briefing.last_step)

    def recorder(self) -> UavRecorder:
        roads_m = self.traffic.roads_m if self.traffic else ()
        return UavRecorder(self.scenario, self.briefing, self.true_team, roads_m, self.simulated)

    def order_rules(self, recorder: Any) -> AerialRules:
        return AerialRules(self.briefing, recorder, self.strategy().heeds_marks)

    def _simulator(self) -> UavSimulator:
        return UavSimulator(self.air_fleet(), self.targets(), self.scenario.seed, self.detects)


class OracleMission(UavMission):
    """The `forecast` planner, told the true mean density of its run, whatever strategy the scenario names."""

    def strategy(self) -> UavStrategy:
        return oracle(self.targets(), self.briefing)
