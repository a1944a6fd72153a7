"""What source searchers are told: the area, the team and some bounds, but neither the seed nor the field."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from coop_search.core.arrays import Floats
from coop_search.core.scenario import FailsafeSettings
from coop_search.models.fields.field import Bounds, Field
from coop_search.models.motion.wheeled import Wheeled
from coop_search.models.site.floor_plan import FloorPlan
from coop_search.sources.estimator.assumptions import Assumptions


@dataclass(frozen=True)
class SourceBriefing:
    """Its models are the assumed ones, which may not be true.

    A length with no unit in its name is in sides: shares of the area's longer side, as in the paper.
    """

    robots: tuple[str, ...]
    corner_m: tuple[float, float]
    side_m: float
    extent: tuple[float, float]  # the area runs from (0, 0) to here
    step_s: float
    last_step: int
    motion: Wheeled
    separation_m: float
    order_timeout_s: float
    delay_steps: int  # that a message takes to cross the link
    failsafe: FailsafeSettings
    field: Field
    bounds: Bounds
    stop_radius: float
    confidence: float
    floor: FloorPlan | None = None  # in metres; None on open ground

    @property
    def assumptions(self) -> Assumptions:
        """The part that an estimator needs."""
        return Assumptions(
            self.field,
            self.bounds,
            self.corner_m,
            self.side_m,
            self.extent,
            len(self.robots),
            self.stop_radius,
            self.floor,
        )

    @property
    def speed_mps(self) -> float:
        return self.motion.speed_mps

    @property
    def max_turn_radps(self) -> float:
        return self.motion.max_turn_radps

    @property
    def noise(self) -> float:
        return self.field.noise

    @property
    def stride(self) -> float:
        """The farthest that a robot drives in one step."""
        return self.stride_m / self.side_m

    @property
    def stride_m(self) -> float:
        return self.speed_mps * self.step_s

    @property
    def separation(self) -> float:
        return self.separation_m / self.side_m

    @property
    def stop_radius_m(self) -> float:
        return self.stop_radius * self.side_m

    @property
    def order_steps(self) -> int:
        """The steps that end within the life of an order."""
        return self.step_at(self.order_timeout_s)

    @property
    def bounds_m(self) -> tuple[float, float, float, float]:
        """West, south, east and north."""
        west_m, south_m = self.corner_m
        return west_m, south_m, west_m + self.extent[0] * self.side_m, south_m + self.extent[1] * self.side_m

    def random_places_m(self, random: np.random.Generator, count: int) -> Floats:
        """Spread uniformly over where a robot can be."""
        if self.floor:
            return self.floor.random_m(random, count)
        return self.to_metres(random.random((count, 2)) * self.extent)

    def step_at(self, time_s: float) -> int:
        return math.floor(time_s / self.step_s + 1e-6)

    def to_sides(self, points_m: ArrayLike) -> Floats:
        return (np.asarray(points_m, float) - self.corner_m) / self.side_m

    def to_metres(self, points: ArrayLike) -> Floats:
        return np.asarray(points, float) * self.side_m + self.corner_m
