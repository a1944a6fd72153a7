"""Practice searches in random worlds."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.engine.graph import Graph
from coop_search.engine.host import Host
from coop_search.jobs.source.graph import search_nodes, simulator_node
from coop_search.jobs.source.mission import SourceMission
from coop_search.jobs.source.scenario import SourceScenario
from coop_search.sources.plume_state import RUN
from coop_search.sources.strategy import SourceStrategy

FIRST_SEED = 2**32  # far from the seeds of any study


def lamp_world(teams: tuple[int, ...], random: np.random.Generator) -> dict[str, Any]:
    return {
        "field": {
            "sources": int(random.integers(2, 6)),
            "intensity": 10 ** random.uniform(-1, 1),
            "decoy_ratio": random.uniform(0.2, 0.4),
            "altitude_m": random.uniform(0.07, 0.13),
        },
        "team": {"count": int(random.choice(teams))},
        "sensor": {"noise": random.choice((0.0, 0.02, 0.05, 0.1), p=(0.2, 0.15, 0.55, 0.1))},
    }


def plume_world(random: np.random.Generator) -> dict[str, Any]:
    """Half have the wind along a field like that of `leak`. A step is a whole run, to save time."""
    is_plain, speed_mps = random.random() < 0.5, 2 ** random.uniform(-0.5, 1)
    wind_mps = 2.0 if is_plain else random.uniform(0.7, 4) * np.exp(2j * np.pi * random.random())
    return {
        "step_s": 80 * RUN / speed_mps,
        "duration_s": 10_000,
        "area": {"size_m": (80, 40 if is_plain else random.uniform(30, 80))},
        "field": {
            "kind": "gas",
            "wind_mps": (wind_mps.real, wind_mps.imag),
            "intensity": 2.5 * 3 ** random.uniform(-0.7, 1.3),
        },
        "team": {"count": int(random.choice((1, 2, 2, 2, 3, 4, 6))), "speed_mps": speed_mps},
        "stop": {"radius_m": 2.0 if is_plain else random.choice((2.0, 4.0))},
    }


class Episode:
    """One search by the same robots, controller and simulator as any other, with no recorder."""

    def __init__(self, world: dict[str, Any], random: np.random.Generator) -> None:
        seed = FIRST_SEED + int(random.integers(FIRST_SEED))
        mission = SourceMission(SourceScenario.model_validate(world | {"seed": seed}))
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
