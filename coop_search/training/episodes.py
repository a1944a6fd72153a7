"""Practice searches in random worlds, without the hosts' messages, for speed."""

from collections.abc import Iterator

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.source_briefing import SourceBriefing, Weights
from coop_search.core.source_scenario import SourceScenario
from coop_search.sources.strategy import Picture, SourceStrategy
from coop_search.world.illumination import Illumination, starting_poses

FIRST_SEED = 2**32  # far from the seeds of any study


class Episode:
    def __init__(self, teams: tuple[int, ...], weights: Weights, random: np.random.Generator) -> None:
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
        scenario = SourceScenario.model_validate(settings)
        self.briefing = SourceBriefing.of(scenario, weights)
        self.field = Illumination.of(scenario, self.briefing)
        self.positions = starting_poses(scenario, self.briefing)[:, :2]
        self.random = random
        self._route = 0.0
        self._first_ranges = self.ranges()

    def ranges(self) -> Floats:
        """From each robot to the true target."""
        return np.hypot(*(self.positions - self.field.positions_m[0]).T)

    def wasted_route(self) -> float:
        """The route per robot, less what it gained on the target."""
        return self._route - float((self._first_ranges - self.ranges()).mean())

    def play(self, strategy: SourceStrategy, steps: int) -> Iterator[None]:
        """Yields after each move."""
        briefing, places, readings = self.briefing, np.empty((0, 2)), np.empty(0)
        for step in range(steps):
            levels = self.field.measure(self.positions, briefing.noise, self.random)
            places, readings = np.vstack([places, self.positions]), np.concatenate([readings, levels])
            picture = Picture(
                briefing.robots, self.positions, levels, places, readings, briefing.last_step - step
            )
            decision = strategy.decide(picture)
            if decision.finished:
                return
            moves = np.clip(decision.goals, 0, 1) - self.positions
            lengths = np.maximum(np.hypot(*moves.T), 1e-12)
            driven = np.minimum(lengths, briefing.stride)
            self.positions = self.positions + moves * (driven / lengths)[:, None]
            self._route += driven.mean()
            yield
