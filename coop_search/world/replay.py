"""Targets that follow a recording."""

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.traffic import Traffic


class Replay:
    def __init__(self, traffic: Traffic, start_s: float) -> None:
        order = np.argsort(traffic.times_s, kind="stable")
        self._times_s = traffic.times_s[order] - start_s
        self._vehicles = traffic.vehicles[order]
        self._positions_m = traffic.positions_m[order]

    def at(self, now_s: float) -> tuple[Ints, Floats]:
        first, end = self._times_s.searchsorted((now_s - 1e-6, now_s + 1e-6))
        return self._vehicles[first:end], self._positions_m[first:end]
