"""What source searchers are told: the area, the team and some bounds, but neither the seed nor the field."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from coop_search.core.arrays import Floats
from coop_search.core.duty import GRACE_S
from coop_search.core.scenario import FailsafeSettings
from coop_search.core.source_scenario import SourceScenario

DEFAULT_ROBOTS = 4

Layers = tuple[Floats, ...]  # of a network; each has a row for each input, then one of biases
Weights = Mapping[str, Layers]  # the action network of each trained strategy


@dataclass(frozen=True)
class SourceBriefing:
    """A length with no unit in its name is in sides: shares of the area's longer side, as in the paper."""

    robots: tuple[str, ...]
    corner_m: tuple[float, float]
    side_m: float
    extent: tuple[float, float]  # the area runs from (0, 0) to here
    step_s: float
    last_step: int
    speed_mps: float
    max_turn_radps: float
    separation_m: float
    order_timeout_s: float
    delay_steps: int  # that a message takes to cross the link
    failsafe: FailsafeSettings
    noise: float
    max_sources: int
    decoy_range: tuple[float, float]
    altitude_range: tuple[float, float]
    stop_radius: float
    confidence: float
    min_pace: float
    weights: Weights | None  # the user's own

    @classmethod
    def of(cls, scenario: SourceScenario, weights: Weights | None = None) -> Self:
        team, size_m, altitudes_m = scenario.team, scenario.area.size_m, scenario.prior.altitude_m
        width_m, height_m = size_m if isinstance(size_m, tuple) else (size_m, size_m)
        side_m = max(width_m, height_m)
        lowest_m, highest_m = altitudes_m or (0.05 * side_m, 0.15 * side_m)
        delay_steps = math.ceil(scenario.link.delay_s / scenario.step_s - 1e-9)
        due_s = scenario.step_s * (1 + delay_steps)  # the next order
        return cls(
            robots=tuple(f"robot_{i}" for i in range(team.count or len(team.starts_m) or DEFAULT_ROBOTS)),
            corner_m=scenario.area.corner_m,
            side_m=side_m,
            extent=(width_m / side_m, height_m / side_m),
            step_s=scenario.step_s,
            last_step=math.floor(scenario.duration_s / scenario.step_s + 1e-9),
            speed_mps=team.speed_mps or 0.02 * side_m,
            max_turn_radps=math.radians(team.max_turn_dps or math.inf),
            separation_m=team.separation_m,
            order_timeout_s=team.order_timeout_s or due_s + GRACE_S,
            delay_steps=delay_steps,
            failsafe=scenario.failsafe,
            noise=scenario.sensor.noise,
            max_sources=scenario.prior.max_sources,
            decoy_range=scenario.prior.decoy_ratio,
            altitude_range=(lowest_m / side_m, highest_m / side_m),
            stop_radius=(scenario.stop.radius_m or 0.05 * side_m) / side_m,
            confidence=scenario.stop.confidence,
            min_pace=scenario.dhp.min_pace,
            weights=weights,
        )

    @property
    def stride(self) -> float:
        """The farthest that a robot drives in one step."""
        return self.stride_m / self.side_m

    @property
    def stride_m(self) -> float:
        return self.speed_mps * self.step_s

    @property
    def order_steps(self) -> int:
        """The steps that end within the life of an order."""
        return self.step_at(self.order_timeout_s)

    @property
    def bounds_m(self) -> tuple[float, float, float, float]:
        """West, south, east and north."""
        west_m, south_m = self.corner_m
        return west_m, south_m, west_m + self.extent[0] * self.side_m, south_m + self.extent[1] * self.side_m

    def step_at(self, time_s: float) -> int:
        return math.floor(time_s / self.step_s + 1e-6)

    def to_sides(self, points_m: ArrayLike) -> Floats:
        return (np.asarray(points_m, float) - self.corner_m) / self.side_m

    def to_metres(self, points: ArrayLike) -> Floats:
        return np.asarray(points, float) * self.side_m + self.corner_m
