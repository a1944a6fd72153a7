"""A gas plume in a steady wind."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from coop_search.models.fields.counts import CountField
from coop_search.models.fields.field import Bounds, Typical

# Where a scenario is silent, the plume is that of Loisy and Heinonen (2023), whose area is 80 cells long.
CELLS, DIFFUSIVITY_CELLS_MPS, LIFETIME_CELLS_S_PER_M, STRENGTH_CELLS = 80, 1.0, 37.5, 2.5


@dataclass(frozen=True)
class Gas(CountField):
    """A sensor meets rare puffs of gas, or hits (Vergassola, Villermaux and Shraiman, 2007).

    At a distance d, of which x is downwind, with a wind V, a diffusivity D and a lifetime T:

    rate = background + (I / d) exp(V x / 2D - d / L),   L^2 = D T / (1 + V^2 T / 4D)
    """

    quantity, unit = "Hits a second", "hits/s"

    wind_mps: tuple[float, float] = (2.0, 0.0)  # east and north, the way that the air moves
    diffusivity_m2ps: float = 1.0
    lifetime_s: float = 37.5

    def in_air(
        self,
        side_m: float,
        wind_mps: tuple[float, float] | None = None,
        diffusivity_m2ps: float | None = None,
        lifetime_s: float | None = None,
    ) -> "Gas":
        """What is not given is set so that the plume has the same shape in an area of any size."""
        cell_m = side_m / CELLS
        return replace(
            self,
            wind_mps=wind_mps or self.wind_mps,
            diffusivity_m2ps=diffusivity_m2ps or DIFFUSIVITY_CELLS_MPS * cell_m,
            lifetime_s=lifetime_s or LIFETIME_CELLS_S_PER_M * cell_m,
        )

    @property
    def tilt_per_m(self) -> float:
        """V / 2D"""
        return math.hypot(*self.wind_mps) / (2 * self.diffusivity_m2ps)

    @property
    def decay_per_m(self) -> float:
        """1 / L"""
        return math.sqrt(self.tilt_per_m**2 + 1 / (self.diffusivity_m2ps * self.lifetime_s))

    def law(self, east_m: Any, north_m: Any, altitude_m: Any, falloff: Any) -> Any:
        distance_m = np.sqrt(east_m * east_m + north_m * north_m + altitude_m * altitude_m)
        east, north = (part / (2 * self.diffusivity_m2ps) for part in self.wind_mps)
        exponent = east * east_m + north * north_m - self.decay_per_m * distance_m
        return np.exp(np.maximum(exponent, -40)) / distance_m

    def typical(self, side_m: float) -> Typical:
        cell_m = side_m / CELLS
        return Typical(1, STRENGTH_CELLS * cell_m, cell_m / 2, background=1e-3, wall_loss_db=15.0)

    def bounds(self, side_m: float) -> Bounds:
        cell_m = side_m / CELLS
        return Bounds(
            max_sources=1,
            altitude_m=(cell_m / 4, 1.5 * cell_m),
            falloff=(2.0, 2.0),
            background=(3e-4, 3.0),
            wall_loss_db=(5.0, 30.0),
            scatter=(0.2, 0.7),
            strength_span=300,
            min_strength=cell_m,
            absence=0.1,
        )
