"""The true field of the source search, and where the robots start in it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import SettingError
from coop_search.core.seeds import random_stream
from coop_search.core.source_briefing import SourceBriefing
from coop_search.core.source_scenario import SourceScenario

DEFAULT_SOURCES = 4
START_ATTEMPTS = 10_000
DIMMEST_FACTOR = 0.05  # noise never makes a reading negative


@dataclass(frozen=True)
class Illumination:
    """Point sources above a plane. The first is the target."""

    positions_m: Floats
    intensities: Floats
    altitude_m: float

    @classmethod
    def of(cls, scenario: SourceScenario, briefing: SourceBriefing) -> Self:
        field = scenario.field
        count = field.sources or len(field.positions_m) or DEFAULT_SOURCES
        positions_m = briefing.to_metres(
            random_stream(scenario.seed, "sources").random((count, 2)) * briefing.extent
        )
        positions_m[: len(field.positions_m)] = np.reshape(field.positions_m, (-1, 2))
        intensities = field.intensity * np.array([1.0] + [field.decoy_ratio] * (count - 1))
        return cls(positions_m, intensities, field.altitude_m or 0.1 * briefing.side_m)

    def at(self, points_m: Floats) -> Floats:
        """Equation 1: E = sum of I / (h^2 + distance^2), at points of shape (..., 2)."""
        squares_m2 = ((points_m[..., None, :] - self.positions_m) ** 2).sum(-1)
        return (self.intensities / (self.altitude_m**2 + squares_m2)).sum(-1)

    def measure(self, points_m: Floats, noise: float, random: np.random.Generator) -> Floats:
        factors = 1 + noise * random.standard_normal(len(points_m))
        return self.at(points_m) * np.maximum(factors, DIMMEST_FACTOR)


def starting_poses(scenario: SourceScenario, briefing: SourceBriefing) -> Floats:
    """Rows of x, y and heading: the given starts, then uniformly random ones that keep the separation."""
    random = random_stream(scenario.seed, "starts")
    starts_m = np.reshape(scenario.team.starts_m, (-1, 2))
    for _ in range(START_ATTEMPTS):
        if len(starts_m) == len(briefing.robots):
            headings_rad = random_stream(scenario.seed, "headings").uniform(-np.pi, np.pi, len(starts_m))
            return np.column_stack([starts_m, headings_rad])
        start_m = briefing.to_metres(random.random(2) * briefing.extent)
        if (np.hypot(*(starts_m - start_m).T) >= briefing.separation_m).all():
            starts_m = np.vstack([starts_m, start_m])
    raise SettingError("team.separation_m", "leaves no room to place the robots; lower it or team.count")
