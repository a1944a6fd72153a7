"""The UAV search as a mission."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from coop_search.core.briefing import Briefing
from coop_search.core.errors import SettingError
from coop_search.core.forecast_settings import Prior
from coop_search.core.messages import Odometry
from coop_search.core.seeds import random_stream
from coop_search.core.traffic import Traffic
from coop_search.core.uav_messages import CopUpdate, Maps, Plans, TargetTruth
from coop_search.core.uav_scenario import UavScenario
from coop_search.engine.fitting import fit_scenario
from coop_search.engine.graph import RECORDER, Channel, Graph, Node, Task
from coop_search.engine.place import read_place
from coop_search.engine.reach import check_reach
from coop_search.engine.uav_graph import Stage, search_nodes, simulator_node
from coop_search.study.mission import Mission
from coop_search.study.uav.recorder import UavRecorder
from coop_search.targets.forecast.idle import check_idle_limit
from coop_search.targets.strategies import find_strategy
from coop_search.targets.strategy import UavStrategy
from coop_search.world.camps import Camps
from coop_search.world.chatsworth import CHATSWORTH
from coop_search.world.starts import starting_flights
from coop_search.world.uav_simulator import Targets, UavSimulator, check_targets
from coop_search.world.windows import Windows


@dataclass(frozen=True)
class UavMission(Mission[UavScenario]):
    schema = UavScenario

    traffic: Traffic | None = None
    prior: Prior | None = None

    @classmethod
    def prepare(cls, scenario: UavScenario) -> Self:
        find_strategy(scenario.strategy)
        scenario, traffic, notes = read_place(scenario)
        if scenario.world.kind == "real":
            raise SettingError("world.kind", "is real, which cannot be simulated; use camps or chatsworth")
        mission = cls(fit_scenario(scenario, traffic), traffic, notes=notes)
        check_reach(mission.scenario, mission.briefing, starting_flights(mission.scenario, mission.briefing))
        check_targets(mission.targets(), mission.briefing)
        return mission._ready_to_forecast()

    @classmethod
    def prepare_for_field(cls, scenario: UavScenario) -> Self:
        """Traffic, if given, only places and sizes the area."""
        find_strategy(scenario.strategy)
        real = {"world": scenario.world.model_copy(update={"kind": "real"})}
        scenario, traffic, notes = read_place(scenario.model_copy(update=real))
        mission = cls(fit_scenario(scenario, traffic).model_copy(update=real), simulated=False, notes=notes)
        check_reach(mission.scenario, mission.briefing, starting_flights(mission.scenario, mission.briefing))
        return mission._ready_to_forecast()

    def _ready_to_forecast(self) -> Self:
        """The mission with its prior read, once its idle limit is known to be within reach."""
        scenario, briefing = self.scenario, self.briefing
        check_idle_limit(briefing)
        if scenario.forecast.file is None:
            return self
        from coop_search.formats.prior_file import read_prior

        origin = scenario.area.origin or (CHATSWORTH if scenario.world.kind == "chatsworth" else None)
        return replace(self, prior=read_prior(scenario.forecast.file, briefing.grid, briefing.inside, origin))

    @cached_property
    def briefing(self) -> Briefing:
        return Briefing.of(self.scenario, self.prior)

    def strategy(self) -> UavStrategy:
        return find_strategy(self.scenario.strategy)

    def targets(self) -> Targets:
        """This seed's targets, from the start."""
        if self.scenario.world.kind == "camps":
            random = random_stream(self.scenario.seed, "targets")
            return Camps(self.scenario.world.camps, self.briefing.area, random)
        return self.windows.replay(self.scenario.seed)

    @cached_property
    def windows(self) -> Windows:
        assert self.traffic is not None, "only a prepared mission holds its traffic"
        return Windows.of(self.traffic, self.scenario.traffic, self.briefing.area, self.briefing.duration_s)

    def graph(self) -> Graph:
        briefing = self.briefing
        watched = (
            *(Channel(Odometry, name) for name in briefing.team),
            *map(Channel, (TargetTruth, CopUpdate, Maps, Plans)),
        )
        nodes = (
            simulator_node(briefing, self._simulator),
            *search_nodes(briefing, self.strategy()),
            Node(RECORDER, self._recorder, (Task("record", Stage.STEER, watched),)),
        )
        return Graph(nodes, briefing.step_s, briefing.last_step)

    def _simulator(self) -> UavSimulator:
        starts = starting_flights(self.scenario, self.briefing)
        return UavSimulator(self.briefing, self.targets(), starts, self.scenario.seed)

    def _recorder(self) -> UavRecorder:
        return UavRecorder(self.scenario, self.briefing, self.traffic.roads_m if self.traffic else ())
