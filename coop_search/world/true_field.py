"""The field as it really is, and the sensors as they really read it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.models.fields.field import DECIBEL, Field, Sources
from coop_search.models.site.cell_mask import CellMask

WAVES = 200  # that add up to the shadowing


class Shadowing:
    """A fixed random pattern of gain and loss, with the correlation exp(-distance / `correlation_m`)."""

    def __init__(self, deviation_db: float, correlation_m: float, random: np.random.Generator) -> None:
        # That correlation's spectrum is Cauchy's distribution.
        self._wavenumbers = (
            random.standard_normal((2, WAVES)) / abs(random.standard_normal(WAVES)) / correlation_m
        )
        self._phases = random.uniform(0, 2 * np.pi, WAVES)
        self._amplitude = DECIBEL * deviation_db * np.sqrt(2 / WAVES)

    def factors(self, points_m: Floats) -> Floats:
        return np.exp(self._amplitude * np.cos(points_m @ self._wavenumbers + self._phases).sum(-1))


@dataclass(frozen=True)
class TrueField:
    """The sources with their law, the walls, and any shadowing."""

    field: Field
    sources: Sources
    walls: CellMask
    shadowing: Shadowing | None = None

    def levels(self, points_m: Floats) -> Floats:
        levels, background = self.field.expected(self.sources, points_m, self.walls), self.sources.background
        return (
            background + (levels - background) * self.shadowing.factors(points_m)
            if self.shadowing
            else levels
        )


@dataclass(frozen=True)
class Sensors:
    """The team's sensors, with their faults."""

    truth: TrueField
    gains: Floats
    exposure_s: float
    ceiling: float | None  # the level at which they saturate
    outliers: float  # the share of readings that are up to ten times too high or too low

    @cached_property
    def _highest(self) -> float:
        return self.truth.field.reading_of(self.ceiling, self.exposure_s) if self.ceiling else np.inf

    def read(self, places_m: Floats, random: np.random.Generator) -> Floats:
        levels = self.gains * self.truth.levels(places_m)
        if self.outliers:
            levels *= 10 ** (
                random.uniform(-1, 1, len(levels)) * (random.random(len(levels)) < self.outliers)
            )
        return np.minimum(self.truth.field.measure(levels, self.exposure_s, random), self._highest)
