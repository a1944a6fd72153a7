"""The source search as a mission."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import scipy.linalg  # noqa: F401  (the estimators call its BLAS, which must be loaded for the host to limit it)

from coop_search.core.errors import SettingError
from coop_search.core.figures import StrategyFigures
from coop_search.core.messages import Finished, Odometry
from coop_search.core.policy import PolicySizes
from coop_search.core.seeds import random_stream, searchers_stream
from coop_search.core.strategy_settings import build
from coop_search.engine.graph import RECORDER, Channel, Graph, Node, Task
from coop_search.formats.source_results import READINGS, SOURCES
from coop_search.jobs.mission import DriverContract, Mission
from coop_search.jobs.source.floor import floor_of
from coop_search.jobs.source.graph import SourceStage, search_nodes, simulator_node
from coop_search.jobs.source.order_rules import SourceRules
from coop_search.jobs.source.placement import starting_poses
from coop_search.jobs.source.recorder import SourceRecorder
from coop_search.jobs.source.resolve import resolve_source_scenario, resolve_source_search
from coop_search.jobs.source.scenario import FieldSettings, SourceScenario
from coop_search.jobs.source.team import briefing_of, true_motion
from coop_search.jobs.source.truth import true_field, true_sensors
from coop_search.models.fields.field import Sources
from coop_search.models.motion.wheeled import RobotState
from coop_search.models.site.floor_plan import FloorPlan
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.messages import SourceEstimates
from coop_search.sources.policy import SIZES
from coop_search.sources.strategies import find_strategy
from coop_search.sources.strategy import SourceStrategy
from coop_search.world.fleet import Fleet
from coop_search.world.robot_simulator import RobotSimulator
from coop_search.world.true_field import TrueField

TOLD_OF_THE_FIELD = {"kind", "wind_mps", "diffusivity_m2ps", "lifetime_s"}


@dataclass(frozen=True)
class SourceMission(Mission[SourceScenario]):
    """Ground robots that look for the strongest of several sources."""

    result_files = (READINGS, SOURCES)

    floor: FloorPlan | None = None  # None on open ground, or if it has yet to be read

    @classmethod
    def find_strategy(cls, name: str) -> type[SourceStrategy]:
        return find_strategy(name)

    @classmethod
    def prepare(cls, scenario: SourceScenario) -> Self:
        floor = floor_of(scenario)
        return cls(resolve_source_scenario(scenario, floor), floor)

    @classmethod
    def prepare_for_field(cls, scenario: SourceScenario) -> Self:
        """The settings of the simulated sources are set aside."""
        field = FieldSettings(**scenario.field.model_dump(include=TOLD_OF_THE_FIELD))
        if field.kind == "gas" and not (field.wind_mps or scenario.prior.wind_mps):
            raise SettingError(
                "field.wind_mps", "is needed for real gas; give the air's velocity as [east, north]"
            )
        scenario, floor = scenario.model_copy(update={"field": field}), floor_of(scenario)
        return cls(resolve_source_search(scenario, floor), floor, simulated=False)

    @cached_property
    def briefing(self) -> SourceBriefing:
        return briefing_of(self.scenario, self.floor)

    @cached_property
    def truth(self) -> TrueField:
        return true_field(self.scenario, self.briefing)

    @property
    def sources(self) -> Sources:
        return self.truth.sources

    def contracts(self) -> dict[str, DriverContract]:
        return dict.fromkeys(
            self.briefing.robots, DriverContract(self.briefing.motion, (self.briefing.field.message,))
        )

    def strategy(self) -> SourceStrategy:
        kind, random = find_strategy(self.scenario.strategy), searchers_stream(self.scenario.seed, "strategy")
        return build(kind, self.briefing, random, settings=self.settings_for(kind.settings_type))

    def policy_sizes(self) -> dict[str, PolicySizes]:
        return dict.fromkeys(self.briefing.robots, SIZES)

    def graph(self) -> Graph:
        briefing = self.briefing
        watched = (
            *(Channel(kind, name) for name in briefing.robots for kind in (Odometry, briefing.field.message)),
            *map(Channel, (SourceEstimates, Finished, StrategyFigures)),
        )
        nodes = (
            simulator_node(briefing, self.simulator),
            *search_nodes(briefing, self.strategy),
            Node(RECORDER, self.recorder, (Task("record", SourceStage.STEER, watched),)),
        )
        return Graph(nodes, briefing.step_s, briefing.last_step)

    def simulator(self, random: np.random.Generator | None = None) -> RobotSimulator:
        """`random` gives the sensors' noise, which by default follows from the seed."""
        scenario, robots = self.scenario, self.briefing.robots
        starts = zip(robots, starting_poses(scenario, self.briefing).tolist(), strict=True)
        fleet = Fleet(
            dict.fromkeys(robots, true_motion(scenario, self.briefing)),
            {name: RobotState(*pose) for name, pose in starts},
        )
        return RobotSimulator(
            fleet,
            true_sensors(scenario, self.briefing, self.truth),
            random or random_stream(scenario.seed, "sensors"),
        )

    def order_rules(self, recorder: Any) -> SourceRules:
        return SourceRules(self.briefing, recorder)

    def recorder(self) -> SourceRecorder:
        return SourceRecorder(self.scenario, self.briefing, self.truth if self.simulated else None)
