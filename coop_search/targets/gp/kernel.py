"""The Laplacian kernel (equation 3), with distances in cells."""

import math
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.targets.gp.settings import GpSettings


class Kernel(NamedTuple):
    """k(d) = variance exp(-d / length)."""

    variance: float
    length_cells: float

    @classmethod
    def of(cls, settings: GpSettings, cell_m: float) -> "Kernel":
        return cls(settings.signal_variance, settings.length_cells(cell_m))

    def at(self, row_offsets: Floats, column_offsets: Floats) -> Floats:
        return self.variance * np.exp(-np.hypot(row_offsets, column_offsets) / self.length_cells)


@compiled
def screening_cells(kernel: Kernel, noise: float) -> float:
    """How far a cell's influence carries through a field of observations with this noise.

    It is 1 / k at the wavenumber where the tail of the kernel's spectrum, 2 pi variance / (length k^3), falls
    to the noise; and never more than the length scale.
    """
    return (math.tau * kernel.variance / (kernel.length_cells * noise) + kernel.length_cells**-3) ** (-1 / 3)
