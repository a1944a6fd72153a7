"""Normalisation (equation 6) and reward growth (equation 7), without visiting every cell at every step.

With Y a cell's worth and s = Jmax / max(Y), equation 7 is J <- Y s - (Y s - J) exp(-dt / growth). Let S be s
passed through the same filter. While Y stays the same, J - Y S merely decays, so a cell needs attention
only when its worth changes or it is seen.
"""

import math

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.targets.settings import RewardSettings

BLOCK = 64  # cells that share one entry in the search for max(Y)


class RewardField:
    """Each cell's reward, which starts at its ceiling and grows back toward it after a look."""

    def __init__(self, worth: Floats, settings: RewardSettings) -> None:
        self._settings = settings
        self._worth = np.maximum(worth, 0.0)
        self._block_peaks = np.maximum.reduceat(self._worth, np.arange(0, len(worth), BLOCK))
        self._excess, self._excess_s = np.zeros(len(worth)), np.zeros(len(worth))  # J - Y S, and when
        self._filtered_scale = self._scale = self._normalising_scale()
        self._time_s = 0.0

    def advance(self, now_s: float, cells: Ints, worth: Floats) -> None:
        """Give some cells a new worth, and grow every reward toward its ceiling until now."""
        _set_worth(self._worth, self._block_peaks, self._excess, self._excess_s, cells, worth, *self._clock())
        self._scale = self._normalising_scale()
        decay = math.exp((self._time_s - now_s) / self._settings.growth_s)
        self._filtered_scale = self._scale - (self._scale - self._filtered_scale) * decay
        self._time_s = now_s

    def collect(self, cells: Ints, seen_s: Floats) -> None:
        """These cells were seen at those times, and have grown from nothing since."""
        grown = -np.expm1((seen_s - self._time_s) / self._settings.growth_s)
        self._excess[cells] = self._worth[cells] * (self._scale * grown - self._filtered_scale)
        self._excess_s[cells] = self._time_s

    def at(self, cells: Ints) -> Floats:
        """Two rows: the cells' ceilings, and their rewards now."""
        return _read(self._worth, self._excess, self._excess_s, cells, self._scale, *self._clock())

    def _clock(self) -> tuple[float, float, float]:
        return self._filtered_scale, self._time_s, self._settings.growth_s

    def _normalising_scale(self) -> float:
        peak = float(self._block_peaks.max())
        return self._settings.maximum / peak if peak > 0 else 0.0


@compiled
def _set_worth(
    worth: Floats,
    block_peaks: Floats,
    excess: Floats,
    excess_s: Floats,
    cells: Ints,
    new_worth: Floats,
    filtered_scale: float,
    time_s: float,
    growth_s: float,
) -> None:
    for index in range(len(cells)):
        cell, new = cells[index], max(new_worth[index], 0.0)
        excess[cell] *= math.exp((excess_s[cell] - time_s) / growth_s)
        excess[cell] += (worth[cell] - new) * filtered_scale
        worth[cell], excess_s[cell] = new, time_s
    block = -1
    for cell in cells:
        if cell // BLOCK != block:
            block, peak = cell // BLOCK, 0.0
            for member in range(block * BLOCK, min((block + 1) * BLOCK, len(worth))):
                peak = max(peak, worth[member])
            block_peaks[block] = peak


@compiled
def _read(
    worth: Floats,
    excess: Floats,
    excess_s: Floats,
    cells: Ints,
    scale: float,
    filtered_scale: float,
    time_s: float,
    growth_s: float,
) -> Floats:
    layers = np.empty((2, len(cells)))
    for index in range(len(cells)):
        cell = cells[index]
        layers[0, index] = worth[cell] * scale
        reward = worth[cell] * filtered_scale + excess[cell] * math.exp((excess_s[cell] - time_s) / growth_s)
        layers[1, index] = max(reward, 0.0)
    return layers
