"""The parts of a recording that missions can be flown over, and each seed's pick of them."""

from dataclasses import dataclass

import numpy as np

from coop_search.core.arrays import Bools, Floats
from coop_search.core.errors import SettingError
from coop_search.formats.traffic.recorded import Traffic
from coop_search.formats.traffic.settings import TrafficSettings
from coop_search.models.site.area import Area
from coop_search.world.replay import GAP_RANGE_S, Stretches, TrafficReplay

FIXES_SAMPLED = 50_000
QUIETEST_SHARE = 0.25  # of the usual window's fixes
GOLDEN_STRIDE = 0x9E3779B97F4A7C15  # 2**64 over the golden ratio: seeds in a row land far apart


@dataclass(frozen=True)
class TrafficWindows:
    """The stretches of a recording from which a seed picks its mission."""

    traffic: Traffic
    stretches: Stretches
    starts_s: Floats

    @classmethod
    def of(
        cls, traffic: Traffic, settings: TrafficSettings, area: Area, duration_s: float
    ) -> "TrafficWindows":
        """Those that open on a target in the area and are not nearly empty, or the one asked for."""
        stretches = Stretches.of(traffic, settings.max_gap_s)
        carried = np.ones(len(traffic.times_s), bool)
        carried[stretches.last] = False
        if (
            2 * carried.sum() < len(carried) - len(np.unique(traffic.vehicles[stretches.last]))
            or not carried.any()
        ):
            raise SettingError(
                "traffic.max_gap_s",
                f"most fixes are over {settings.max_gap_s or GAP_RANGE_S[1]:g} s or an impossible jump from "
                "their vehicle's next, so targets would keep disappearing; "
                "raise it, or check the id column and the times",
            )
        if settings.start_s is not None:
            carried &= traffic.times_s <= settings.start_s + duration_s
            carried[:-1] &= traffic.times_s[1:] >= settings.start_s
            if not len(_times_inside(traffic, carried, area)):
                raise SettingError(
                    "traffic.start_s", "gives a mission with no target in the area; change it or drop it"
                )
            return cls(traffic, stretches, np.array([settings.start_s]))
        times_s = _times_inside(traffic, carried, area)
        if not len(times_s):
            (west, south), (east, north) = traffic.bounds_m
            raise SettingError(
                "area",
                f"holds none of the traffic, which lies from {west:,.0f} to {east:,.0f} m east and from "
                f"{south:,.0f} to {north:,.0f} m north of the origin; move or enlarge it",
            )
        starts_s = np.unique(np.minimum(times_s, max(traffic.span_s - duration_s, 0)) // 1)
        fixes = times_s.searchsorted(starts_s + duration_s + 1) - times_s.searchsorted(starts_s)
        return cls(traffic, stretches, starts_s[fixes >= QUIETEST_SHARE * np.median(fixes)])

    def start_s(self, seed: int) -> float:
        return float(self.starts_s[(seed * GOLDEN_STRIDE % 2**64) * len(self.starts_s) >> 64])

    def replay(self, seed: int) -> TrafficReplay:
        return TrafficReplay(self.traffic, self.stretches, self.start_s(seed))


def _times_inside(traffic: Traffic, chosen: Bools, area: Area) -> Floats:
    """Sorted times of a sample of the chosen fixes in the area; of all, if the sample has none there."""
    for stride in (len(chosen) // FIXES_SAMPLED + 1, 1):
        fixes = np.flatnonzero(chosen[::stride]) * stride
        times_s = traffic.times_s[fixes[area.contains(traffic.positions_m[fixes])]]
        if len(times_s):
            break
    return np.sort(times_s)
