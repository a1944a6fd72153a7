"""What an estimator is told before any reading."""

from dataclasses import dataclass

import numpy as np

from coop_search.core.arrays import Bools, Floats
from coop_search.models.fields.field import Bounds, Field, Range
from coop_search.models.site.floor_plan import FloorPlan


@dataclass(frozen=True)
class Assumptions:
    """The kind of field, bounds on what is unknown of it, and the ground on which the sources may be."""

    field: Field
    bounds: Bounds
    corner_m: tuple[float, float]
    side_m: float
    extent: tuple[float, float]
    sensors: int
    resolution: float  # how closely a source is to be placed
    floor: FloorPlan | None = None

    @property
    def altitudes(self) -> Range:
        lowest_m, highest_m = self.bounds.altitude_m
        return lowest_m / self.side_m, highest_m / self.side_m

    def is_free(self, points: Floats) -> Bools:
        """Whether a source could be at each point of the area."""
        if self.floor is None:
            return np.ones(points.shape[:-1], bool)
        return self.floor.is_free(points * self.side_m + self.corner_m)

    def anywhere(self, count: int, random: np.random.Generator) -> Floats:
        """Places for sources, uniformly at random."""
        places = np.empty((0, 2))
        while len(places) < count:
            tried = random.random((2 * count, 2)) * self.extent
            places = np.vstack([places, tried[self.is_free(tried)]])
        return places[:count]
