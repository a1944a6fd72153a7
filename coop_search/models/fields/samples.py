"""Readings, reduced to what a likelihood needs."""

from typing import NamedTuple

from coop_search.core.arrays import Bools, Floats, Ints


class Samples(NamedTuple):
    """Each sample pools the readings that one sensor took near one place."""

    x: Floats
    y: Floats
    sensor: Ints
    total: Floats  # of the readings, as `Field.poolable` gives them
    exposure: Floats  # their live time in seconds, or their number
    saturated: Bools  # so the true level may be higher

    @property
    def mean(self) -> Floats:
        return self.total / self.exposure

    def take(self, rows: Ints) -> "Samples":
        return Samples._make(column[rows] for column in self)
