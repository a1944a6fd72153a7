"""Practice searches in random worlds."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.engine.graph import Graph
from coop_search.engine.host import Host
from coop_search.jobs.source.graph import search_nodes, simulator_node
from coop_search.jobs.source.mission import SourceMission
from coop_search.jobs.source.scenario import SourceScenario
from coop_search.sources.strategy import SourceStrategy

FIRST_SEED = 2**32  # far from the seeds of any study


class Episode:
    """One search by the same robots, controller and simulator as any other, with no recorder."""

    def __init__(self, teams: tuple[int, ...], random: np.random.Generator) -> None:
        settings = {
            "seed": FIRST_SEED + int(random.integers(FIRST_SEED)),
            "field": {
                "sources": int(random.integers(2, 6)),
                "intensity": 10 ** random.uniform(-1, 1),
                "decoy_ratio": random.uniform(0.2, 0.4),
                "altitude_m": random.uniform(0.07, 0.13),
            },
            "team": {"count": int(random.choice(teams))},
            "sensor": {"noise": random.choice((0.0, 0.02, 0.05, 0.1), p=(0.2, 0.15, 0.55, 0.1))},
        }
        mission = SourceMission(SourceScenario.model_validate(settings))
        self.briefing, self.random = mission.briefing, random
        self._simulator, self._target_m = mission.simulator(random), mission.sources.positions_m[0]
        self._route = 0.0
        self._first_ranges = self.ranges()

    def ranges(self) -> Floats:
        """From each robot to the true target."""
        return np.hypot(*(np.array(list(self._simulator.fleet.states.values()))[:, :2] - self._target_m).T)

    def wasted_route(self) -> float:
        """The route per robot, less what it gained on the target."""
        return self._route - float((self._first_ranges - self.ranges()).mean())

    def play(self, strategy: SourceStrategy, steps: int) -> Iterator[None]:
        """Yields after each decision, before the robots move."""
        briefing, states = self.briefing, self._simulator.fleet.states
        nodes = simulator_node(briefing, lambda: self._simulator), *search_nodes(briefing, lambda: strategy)
        for _ in islice(Host(Graph(nodes, briefing.step_s, briefing.last_step)).steps(), steps):
            self._route += briefing.step_s * sum(state.speed_mps for state in states.values()) / len(states)
            yield
