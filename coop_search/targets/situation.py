"""What a function that chooses waypoints is shown."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.models.motion.flight import Flight
from coop_search.targets.briefing import Briefing
from coop_search.targets.heat_map import HeatMap
from coop_search.targets.tracking.team import TeamTracks


class Member(NamedTuple):
    """One UAV that is searching."""

    name: str
    position_m: Floats
    flight: Flight
    sensor_radius_m: float
    waypoint_m: Floats  # its latest; at first, where it started


@dataclass(frozen=True)
class Situation:
    """What the team knows when it is one UAV's turn. A map has a value for each row of `cells_m`."""

    now_s: float
    uav: Member
    teammates: tuple[Member, ...]
    tracks: TeamTracks
    cells_m: Floats  # the centres of the area's cells
    heat: HeatMap
    briefing: Briefing
    memory: dict[Any, Any]  # the function's own, for the whole run
    figures: dict[str, float]  # for the results

    def density(self) -> Floats:
        """The mean count so far, corrected for misses and false alarms."""
        return self.heat.density()[self.briefing.inside]

    def in_view_s(self) -> Floats:
        """For how long each cell has been counted."""
        return self.heat.in_view_s[self.briefing.inside]

    def unseen_s(self) -> Floats:
        """The time since each cell was seen; infinite if it never was."""
        seen_s = self.heat.seen_s[self.briefing.inside]
        seen_s[seen_s < 0] = -np.inf
        return np.subtract(self.now_s, seen_s, out=seen_s)
