"""The model of a lost person: where they are at the start, and how they walk on.

A walker goes in straight legs of one duration. Each ends at a place drawn from a normal distribution around
its start, weighted by the walker's preference for that ground. One who leaves the grid does not come back.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import ndimage

from coop_search.core.arrays import Floats
from coop_search.core.settings import Point
from coop_search.models.site.grid import Grid, cells_at

LEG_S = 120.0
ENDS_TRIED = 64


@dataclass(frozen=True, eq=False)
class Subject:
    """Its maps have a value for each cell of the grid."""

    grid: Grid
    chances: Floats  # what they lack of 1 is off the grid
    preferences: Floats
    speed_mps: float
    datum_m: Point  # the last known position, or else the likeliest place

    def drawn_m(self, random: np.random.Generator) -> Floats | None:
        """A place to start at, or None for one off the grid."""
        cell = int(np.searchsorted(self._cumulative, random.random(), side="right"))
        row, column = divmod(cell, self.grid.columns)
        place_m = np.add((column, row), random.random(2)) * self.grid.cell_m + np.array(self.grid[:2])
        return place_m if cell < self.grid.size else None

    def next_place_m(self, place_m: Floats, random: np.random.Generator) -> Floats | None:
        """Where a leg from this place ends."""
        ends_m = random.normal(place_m, self._sigma_m, (ENDS_TRIED, 2))
        cells = cells_at(self.grid, ends_m)
        weights = np.where(cells < 0, self._edge_preference, self.preferences[cells])
        chosen = random.choice(ENDS_TRIED, p=weights / weights.sum())
        return ends_m[chosen] if cells[chosen] >= 0 else None

    def spread(self, chances: Floats) -> Floats:
        """The chances of each cell one leg later."""
        return self.preferences * self._blurred(chances / self._preferences_around, 0.0)

    @property
    def _sigma_m(self) -> float:
        return self.speed_mps * LEG_S / math.sqrt(math.pi / 2)

    @cached_property
    def _cumulative(self) -> Floats:
        return self.chances.cumsum()

    @cached_property
    def _edge_preference(self) -> float:
        return float(self.preferences.mean())

    @cached_property
    def _preferences_around(self) -> Floats:
        return self._blurred(self.preferences, self._edge_preference)

    def _blurred(self, by_cell: Floats, beyond: float) -> Floats:
        sigma = self._sigma_m / self.grid.cell_m
        rows = by_cell.reshape(self.grid.shape)
        return ndimage.gaussian_filter(rows, sigma, mode="constant", cval=beyond, truncate=3).ravel()
