"""The source search as a mission."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from coop_search.core.messages import Finished, Odometry
from coop_search.core.seeds import random_stream, searchers_stream
from coop_search.core.source_briefing import SourceBriefing, Weights
from coop_search.core.source_messages import Illuminance, SourceEstimates
from coop_search.core.source_scenario import FieldSettings, SourceScenario
from coop_search.engine.graph import RECORDER, Channel, Graph, Node, Task
from coop_search.engine.source_fitting import fit_source_scenario, fit_source_search
from coop_search.engine.source_graph import Stage, search_nodes, simulator_node
from coop_search.sources.networks import own_weights
from coop_search.sources.strategies import find_strategy
from coop_search.sources.strategy import SourceStrategy
from coop_search.study.mission import Mission
from coop_search.study.source.recorder import SourceRecorder
from coop_search.world.illumination import Illumination, starting_poses
from coop_search.world.robot_simulator import RobotSimulator


@dataclass(frozen=True)
class SourceMission(Mission[SourceScenario]):
    """Ground robots that look for the brightest of several lights."""

    schema = SourceScenario

    weights: Weights | None = None

    @classmethod
    def prepare(cls, scenario: SourceScenario) -> Self:
        find_strategy(scenario.strategy)
        return cls(fit_source_scenario(scenario), own_weights(scenario.dhp.file))

    @classmethod
    def prepare_for_field(cls, scenario: SourceScenario) -> Self:
        """The settings of the simulated field are set aside."""
        find_strategy(scenario.strategy)
        fitted = fit_source_search(scenario.model_copy(update={"field": FieldSettings()}))
        return cls(fitted, own_weights(scenario.dhp.file), simulated=False)

    @cached_property
    def briefing(self) -> SourceBriefing:
        return SourceBriefing.of(self.scenario, self.weights or own_weights(self.scenario.dhp.file))

    @cached_property
    def field(self) -> Illumination:
        return Illumination.of(self.scenario, self.briefing)

    def strategy(self) -> SourceStrategy:
        return find_strategy(self.scenario.strategy)(
            self.briefing, searchers_stream(self.scenario.seed, "strategy")
        )

    def graph(self) -> Graph:
        briefing = self.briefing
        watched = (
            *(Channel(kind, name) for name in briefing.robots for kind in (Odometry, Illuminance)),
            Channel(SourceEstimates),
            Channel(Finished),
        )
        nodes = (
            simulator_node(briefing, self._simulator),
            *search_nodes(briefing, self.strategy),
            Node(RECORDER, self._recorder, (Task("record", Stage.STEER, watched),)),
        )
        return Graph(nodes, briefing.step_s, briefing.last_step)

    def _simulator(self) -> RobotSimulator:
        starts = starting_poses(self.scenario, self.briefing)
        return RobotSimulator(self.briefing, self.field, starts, random_stream(self.scenario.seed, "sensors"))

    def _recorder(self) -> SourceRecorder:
        recorder = SourceRecorder(self.scenario, self.briefing, self.field)
        recorder.simulated = self.simulated
        return recorder
