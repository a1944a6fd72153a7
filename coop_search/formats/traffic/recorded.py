"""Recorded traffic, whatever file it came from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from coop_search.core.arrays import Floats
from coop_search.models.site.settings import Origin

VehicleNumbers = NDArray[np.int32]
MAX_SPEED_MPS = 150.0  # nothing on the ground is faster


@dataclass(frozen=True)
class Traffic:
    """Fixes sorted by vehicle and then by time. Vehicles are numbered from 0, and time starts at 0."""

    vehicles: VehicleNumbers
    times_s: Floats
    positions_m: Floats
    roads_m: tuple[Floats, ...] = ()
    origin: Origin | None = None
    notes: tuple[str, ...] = ()  # what the reader left out, for the user

    @cached_property
    def span_s(self) -> float:
        return float(self.times_s.max())

    @cached_property
    def bounds_m(self) -> Floats:
        """The south-west and north-east corners."""
        return np.array([(axis.min(), axis.max()) for axis in self.positions_m.T]).T
