"""What a kind of field must answer."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from coop_search.core.arrays import Floats, Singles
from coop_search.models.fields.noise import Noise
from coop_search.models.fields.samples import Samples
from coop_search.models.messages import Measurement
from coop_search.models.site.cell_mask import NO_WALLS, CellMask, walls_between_all

DECIBEL = np.log(10) / 10  # in natural logarithms
Range = tuple[float, float]


class Sources(NamedTuple):
    """Point sources at one height above the sensors, and how their field spreads. The first is the target."""

    positions_m: Floats
    strengths: Floats  # the level 1 m from each
    altitude_m: float
    falloff: float = 2.0
    background: float = 0.0  # a level
    wall_loss_db: float = 0.0  # at each wall


class Typical(NamedTuple):
    """What a simulation takes where its scenario is silent."""

    sources: int
    strength: float
    altitude_m: float
    background: float
    wall_loss_db: float
    shadowing_db: float = 0.0


class Bounds(NamedTuple):
    """What searchers assume where their scenario is silent."""

    max_sources: int
    altitude_m: Range
    falloff: Range
    background: Range
    wall_loss_db: Range
    scatter: Range  # of the true level about the law, in natural logarithms
    strength_span: float  # the strongest source that is looked for, over the weakest
    quietest: float = 0.0  # a source must stand out from this level, however low the background
    min_strength: float | None = None  # by default, one that doubles the background at the stop radius
    decoy_ratio: Range = (0.1, 0.6)
    absence: float = 0.5  # the chance that there is no source


@dataclass(frozen=True)
class Field(ABC):
    """A law that ties readings to sources. The world measures by it, and the estimator weighs by it.

    A *level* is the quantity that adds up over sources, such as lux, counts a second or milliwatts:

    level = background + sum of strength law(offset) 10^(-wall loss walls / 10)
    """

    message: ClassVar[type[Measurement]]
    quantity: ClassVar[str]  # what `shades` are, for legends
    unit: ClassVar[str]

    noise: float  # of one reading, as a share of the level
    correlation_m: float = 1.5  # shadowing is alike over this distance

    def law(self, east_m: Any, north_m: Any, altitude_m: Any, falloff: Any) -> Any:
        """The level at an offset from a source of strength 1. The arguments are arrays that broadcast."""
        return np.exp(np.log(east_m * east_m + north_m * north_m + altitude_m * altitude_m) * (-falloff / 2))

    def expected(self, sources: Sources, points_m: Floats, walls: CellMask = NO_WALLS) -> Floats:
        """The level without noise, at points of shape (..., 2)."""
        flat_m = np.ascontiguousarray(points_m, float).reshape(-1, 2)
        east_m, north_m = (flat_m[:, None] - sources.positions_m).transpose(2, 0, 1)
        parts = sources.strengths * self.law(east_m, north_m, sources.altitude_m, sources.falloff)
        if walls.depth.size:
            crossed, _ = walls_between_all(walls, flat_m, sources.positions_m)
            parts *= np.exp(-DECIBEL * sources.wall_loss_db * crossed)
        return sources.background + parts.sum(1).reshape(points_m.shape[:-1])

    def shown(self, levels: Floats) -> Floats:
        """Levels in the field's `unit`."""
        return levels

    def shades(self, levels: Floats) -> Floats:
        """Levels as a picture shows them, from 0 up."""
        return levels

    def reading_of(self, level: float, exposure_s: float) -> float:
        """What a sensor without noise gives."""
        return level

    @abstractmethod
    def typical(self, side_m: float) -> Typical:
        """For an area with this longer side."""

    @abstractmethod
    def bounds(self, side_m: float) -> Bounds:
        """For an area with this longer side."""

    @abstractmethod
    def measure(self, levels: Floats, exposure_s: float, random: np.random.Generator) -> Floats:
        """One reading of each level."""

    @abstractmethod
    def poolable(self, readings: Floats, exposures_s: Floats) -> tuple[Floats, Floats]:
        """Readings and their exposures in a form that may be summed into `Samples`."""

    @abstractmethod
    def levels(self, totals: Floats, exposures: Floats) -> Floats:
        """The level, above 0, that each pool of readings suggests."""

    @abstractmethod
    def noise_of(self, samples: Samples, distances_m: Singles) -> Noise:
        """The likelihood of these samples, which lie so far from each other."""
