"""The search for a lost person as a mission."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from coop_search.core.figures import StrategyFigures
from coop_search.core.messages import Finished, Odometry
from coop_search.core.policy import PolicySizes
from coop_search.core.seeds import random_stream
from coop_search.core.settings import departed
from coop_search.core.strategy_settings import build
from coop_search.engine.graph import RECORDER, Channel, Graph, Node, Task
from coop_search.formats.osm_features import read_features
from coop_search.jobs.aerial.graph import simulator_node
from coop_search.jobs.aerial.mission import AerialMission
from coop_search.jobs.aerial.team import briefing_of, terrain_of
from coop_search.jobs.find.graph import FindStage, search_nodes
from coop_search.jobs.find.notes import notes_on
from coop_search.jobs.find.order_rules import FindRules
from coop_search.jobs.find.place import read_place
from coop_search.jobs.find.prior import subject_of
from coop_search.jobs.find.recorder import FindRecorder
from coop_search.jobs.find.scenario import FindScenario
from coop_search.models.site.area import Area
from coop_search.models.site.grid import Grid
from coop_search.models.site.terrain import Terrain
from coop_search.models.subject.features import Features
from coop_search.models.subject.settings import SubjectSettings
from coop_search.models.subject.subject import Subject
from coop_search.rescue.briefing import FindBriefing
from coop_search.rescue.messages import SearchRoutes, SearchUpdate, SubjectTruth
from coop_search.rescue.policy import SIZES
from coop_search.rescue.strategies import find_strategy
from coop_search.rescue.strategy import FindStrategy
from coop_search.world.find_simulator import FindSimulator, LostPerson
from coop_search.world.hills import hills

PLAN_PERIOD_S = 3.0


@dataclass(frozen=True)
class FindMission(AerialMission[FindScenario]):
    """Aircraft that look for one person, with the maps that it has read. A map not yet read is None."""

    result_files = ("finds.csv", "pod.tif", "remaining.tif", "success.csv", "results.geojson")

    features: Features | None = None
    subject: Subject | None = None
    true_subject: Subject | None = None

    @classmethod
    def find_strategy(cls, name: str) -> type[FindStrategy]:
        return find_strategy(name)

    @classmethod
    def prepare(cls, scenario: FindScenario) -> Self:
        mission = cls._prepared(scenario, simulated=True)
        departures = mission.scenario.world.subject.model_copy(update={"at_m": None})
        true = departed(mission.scenario.subject, departures)
        is_assumed = true == mission.scenario.subject
        return replace(mission, true_subject=mission.subject if is_assumed else mission._subject_of(true))

    @classmethod
    def prepare_for_field(cls, scenario: FindScenario) -> Self:
        return cls._prepared(scenario, simulated=False)

    @classmethod
    def _prepared(cls, scenario: FindScenario, simulated: bool) -> Self:
        scenario, notes = read_place(scenario, simulated)
        mission = cls(scenario, simulated=simulated, notes=notes)
        briefing = mission.briefing
        notes += notes_on(scenario, briefing, mission.known_features)
        read = replace(mission, features=mission.known_features, subject=briefing.subject, notes=notes)
        return replace(read, terrain=briefing.site.terrain).checked()

    @cached_property
    def known_features(self) -> Features:
        scenario = self.scenario
        if self.features is not None:
            return self.features
        if scenario.subject.osm_file and scenario.area.origin:
            return read_features(scenario.subject.osm_file, scenario.area.origin)
        return hills().features if scenario.world.kind == "hills" else {}

    @cached_property
    def briefing(self) -> FindBriefing:
        subject = self.subject or self._subject_of(self.scenario.subject)
        return briefing_of(
            self.scenario, self.terrain or self._terrain(), FindBriefing, PLAN_PERIOD_S, subject=subject
        )

    def graph(self) -> Graph:
        briefing = self.briefing
        watched = (
            *(Channel(Odometry, name) for name in briefing.team),
            *map(Channel, (SubjectTruth, SearchUpdate, SearchRoutes, Finished, StrategyFigures)),
        )
        nodes = (
            simulator_node(briefing, self._simulator, SubjectTruth),
            *search_nodes(briefing, self.strategy),
            Node(RECORDER, self.recorder, (Task("record", FindStage.STEER, watched),)),
        )
        return Graph(nodes, briefing.step_s, briefing.last_step)

    def strategy(self, briefing: FindBriefing) -> FindStrategy:
        kind = find_strategy(self.scenario.strategy)
        return build(kind, briefing, settings=self.settings_for(kind.settings_type))

    def policy_sizes(self) -> dict[str, PolicySizes]:
        return dict.fromkeys(self.briefing.team, SIZES)

    def recorder(self) -> FindRecorder:
        return FindRecorder(self.scenario, self.briefing, self.known_features, self.simulated, self.detects)

    def order_rules(self, recorder: Any) -> FindRules:
        return FindRules(self.briefing, recorder)

    def person(self) -> LostPerson:
        """This seed's subject, from the start."""
        assert self.true_subject is not None, "only a prepared mission holds its world"
        random, at_m = random_stream(self.scenario.seed, "subject"), self.scenario.world.subject.at_m
        return LostPerson(
            self.true_subject, np.array(at_m) if at_m else self.true_subject.drawn_m(random), random
        )

    def _simulator(self) -> FindSimulator:
        return FindSimulator(self.air_fleet(), self.person(), self.scenario.seed, self.detects)

    def _terrain(self) -> Terrain:
        """The hills keep their woods unless the user gives a cover."""
        terrain, settings = terrain_of(self.scenario), self.scenario.terrain
        if self.scenario.world.kind != "hills":
            return terrain
        return (
            hills().terrain._replace(cover=terrain.cover)
            if settings.cover or settings.cover_file
            else hills().terrain
        )

    def _subject_of(self, settings: SubjectSettings) -> Subject:
        scenario, area = self.scenario, Area.of(self.scenario.area)
        assert scenario.grid.cell_m is not None
        grid = Grid.covering(area, scenario.grid.cell_m)
        return subject_of(settings, area, grid, scenario.area.origin, self.known_features)
