"""The longest time that a cell may go unseen, as a worth of exploring that climbs toward each deadline."""

import numpy as np
import shapely

from coop_search.core.area import Area
from coop_search.core.arrays import Floats
from coop_search.core.briefing import Briefing
from coop_search.core.errors import SettingError
from coop_search.targets.planning.airspace import Airspace

SWEEP_SHARE = 0.7  # of what a footprint sweeps is new, on a good tour
NOTICE_SWEEPS = 1.0
STEEPNESS = 6.0  # a block's worth grows by e so many times in the time that a sweep takes
MOST_GROWTH = 10.0


def sweep_time_s(briefing: Briefing) -> float:
    """About how long the team takes to see the whole area."""
    swaths_m2ps = sum(2 * uav.sensor.radius_m * uav.airframe.speed_mps for uav in briefing.team.values())
    return briefing.area.shape.area / (SWEEP_SHARE * swaths_m2ps)


def check_idle_limit(briefing: Briefing) -> None:
    limit_s, least_s = briefing.forecast.max_idle_s, 1.5 * sweep_time_s(briefing)
    if limit_s is not None and limit_s < least_s:
        raise SettingError(
            "forecast.max_idle_s",
            f"is too short for this team to come round in; use {np.ceil(least_s):g} or more, or add UAVs",
        )


class Deadlines:
    def __init__(self, briefing: Briefing, limit_s: float) -> None:
        self._briefing, self._limit_s = briefing, limit_s
        self._sweep_s = max(sweep_time_s(briefing), limit_s / 4)
        kinds = {(uav.airframe, uav.sensor.radius_m): uav for uav in briefing.team.values()}
        sights = [
            airspace.region.buffer(uav.sensor.radius_m)
            for uav in kinds.values()
            for airspace in Airspace.regions(briefing.area, uav)
        ]
        in_sight = Area(shapely.union_all(sights)).contains(briefing.grid.centres_m())
        self._owed = (briefing.inside & in_sight).reshape(briefing.grid.shape)

    def urgency(self, now_s: float, seen_s: Floats, rows: slice, columns: slice) -> Floats:
        """For each of these cells, 1 when it is time to set out, and 0 if the mission ends before it is due."""
        due_s = np.maximum(seen_s.reshape(self._owed.shape)[rows, columns], 0.0) + self._limit_s
        growth = np.minimum(STEEPNESS * (NOTICE_SWEEPS - (due_s - now_s) / self._sweep_s), MOST_GROWTH)
        return np.exp(growth) * (self._owed[rows, columns] & (due_s < self._briefing.duration_s))
