"""What a pass over each place would find, on cells that suit the team's swath."""

from collections.abc import Sequence

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.models.site.blocks import blocks_of, merge_blocks
from coop_search.models.site.terrain import values_at
from coop_search.rescue.briefing import FindBriefing
from coop_search.rescue.swath import cover_route

CELLS_PER_RADIUS = 3
DOUBT = 1e-3  # of the prior is always worth a look, so that a team whose sensors seem perfect searches on


class RewardMap:
    """The reward of each cell, for a UAV with the team's mean swath and mean chance of detection."""

    def __init__(self, briefing: FindBriefing, names: Sequence[str]) -> None:
        fine, team = briefing.grid, [briefing.team[name] for name in names]
        self.radius_m = float(np.mean([briefing.sensors[name].radius_m for name in names]))
        self._factor = max(round(self.radius_m / CELLS_PER_RADIUS / fine.cell_m), 1)
        self.grid = blocks_of(fine, self._factor)
        self._inside = briefing.inside.reshape(fine.shape)
        self._doubt = DOUBT * briefing.subject.chances.reshape(fine.shape)
        centres_m = self.grid.centres_m()
        ground_m = values_at(briefing.site.terrain.ground, centres_m)
        chances = [
            uav.sensor.chance_over(centres_m, uav.altitude_m + values_at(uav.floor, centres_m) - ground_m)
            for uav in team
        ]
        self.misses = 1 - np.mean(chances, axis=0).reshape(self.grid.shape)

    def rewards(self, unfound: Floats) -> Floats:
        """As [row, column]. Ground that is not to be searched has none."""
        summed = (unfound + self._doubt) * self._inside
        if self._factor > 1:
            summed = merge_blocks(np.add, summed, self._factor)
        return summed * (1 - self.misses)

    def deduct(self, rewards: Floats, corners_m: Floats, radius_m: float) -> None:
        """Take from the rewards what a route will collect."""
        cover_route(self.grid, rewards, self.misses, np.ascontiguousarray(corners_m), radius_m)
