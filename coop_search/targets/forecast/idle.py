"""The longest time that a cell may go unseen, as a worth of exploring that climbs toward each deadline."""

import math

import numpy as np
import scipy
import shapely

from coop_search.core.arrays import Floats
from coop_search.core.errors import SettingError
from coop_search.models.site.area import Area
from coop_search.targets.briefing import Briefing
from coop_search.targets.forecast.layout import Layout

SWEEP_SHARE = 0.7  # of what a footprint sweeps is new, on a good tour
LEAST_ROUND_HOPS = 20  # a tour may put a visit off until its end
LEAST_ROUNDS, LEAST_TURNS = 2, 5  # the shortest limit that can be kept is so many rounds and full turns
NOTICE_ROUNDS = 1.5
STEEPNESS = 10.0  # a block's worth grows by e so many times in a round
MOST_GROWTH = 20.0
CROWD_BLOCKS = 7  # about a footprint's width


def round_s(layout: Layout) -> float:
    """About how long the team takes to get to every part of the area."""
    team = layout.briefing.team.values()
    swaths_m2ps = sum(2 * uav.sensor.radius_m * uav.motion.speed_mps for uav in team)
    hop_s = 2 * layout.blocks.cell_m / min(uav.motion.speed_mps for uav in team)
    return max(layout.briefing.area.shape.area / (SWEEP_SHARE * swaths_m2ps), LEAST_ROUND_HOPS * hop_s)


def shortest_limit_s(briefing: Briefing) -> int:
    turn_s = max(
        math.tau * uav.motion.turn_radius_m() / uav.motion.speed_mps for uav in briefing.team.values()
    )
    return math.ceil(LEAST_ROUNDS * round_s(Layout.of(briefing)) + LEAST_TURNS * turn_s)


def check_idle_limit(briefing: Briefing, limit_s: float) -> None:
    if limit_s < min(least_s := shortest_limit_s(briefing), briefing.duration_s):
        raise SettingError(
            "forecast.max_idle_s",
            f"is shorter than this team can achieve; use {least_s} or more, add UAVs, or fly `lawnmower`",
        )


class Deadlines:
    """When each cell must be seen again, and how urgent that makes each block."""

    def __init__(self, layout: Layout, limit_s: float) -> None:
        self._layout, self._limit_s, briefing = layout, limit_s, layout.briefing
        self._round_s = max(round_s(layout), limit_s / 4)
        kinds = {(uav.motion, uav.sensor.radius_m): uav for uav in briefing.team.values()}
        sights = [
            airspace.region.buffer(uav.sensor.radius_m)
            for uav in kinds.values()
            for airspace in briefing.airspace_of(uav)
        ]
        in_sight = Area(shapely.union_all(sights)).contains(briefing.grid.centres_m())
        self._owed = (briefing.inside & in_sight).reshape(briefing.grid.shape)

    def urgency(self, now_s: float, seen_s: Floats, rows: slice, columns: slice) -> Floats:
        """For the blocks of these cells: 1 when it is time to set out, and 0 if the mission ends first.

        A lone block costs as much of a detour as a footprint full of them, so it is worth as much.
        """
        due_s = np.maximum(seen_s.reshape(self._owed.shape)[rows, columns], 0.0) + self._limit_s
        due_s[~self._owed[rows, columns] | (due_s >= self._layout.briefing.duration_s)] = np.inf
        slack = (self._layout.by_block(np.minimum, due_s) - now_s) / self._round_s
        urgency = np.exp(np.minimum(STEEPNESS * (NOTICE_ROUNDS - slack), MOST_GROWTH))
        around = scipy.ndimage.convolve(
            urgency, np.full((CROWD_BLOCKS,) * 2, CROWD_BLOCKS**-2.0), mode="constant"
        )
        return urgency**2 / (around + 1e-100)
