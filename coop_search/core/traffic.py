"""Recorded traffic, whatever file it came from."""

from dataclasses import dataclass

from coop_search.core.arrays import Floats, Ints


@dataclass(frozen=True)
class Traffic:
    """Fixes sorted by vehicle and then by time. Vehicles are numbered from 0, and time starts at 0."""

    vehicles: Ints
    times_s: Floats
    positions_m: Floats
    roads_m: tuple[Floats, ...] = ()

    @property
    def span_s(self) -> float:
        return float(self.times_s.max())
