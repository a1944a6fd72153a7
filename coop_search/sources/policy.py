"""A learned policy as a source strategy."""

import math
from typing import ClassVar

import numpy as np

from coop_search.core.arrays import Floats, Singles
from coop_search.core.policy import Policy, PolicySizes, checked_action
from coop_search.models.site.grid import Grid, cells_at
from coop_search.models.site.local_view import PATCHES, LocalView
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.strategy import Decision, Picture, SourceStrategy

SIZES = PolicySizes(observation=7 + 4 * PATCHES, action=3)
CELLS = 40  # along the longer side, of the map of readings
STOP_ABOVE = 0.5
LOG_SPAN = math.log(100)  # a level so far under the team's highest is observed as 0


class PolicySearch(SourceStrategy):
    """An action is the way to the robot's goal, in sides, and a vote to stop. A stop takes all votes."""

    policy: ClassVar[Policy]

    def __init__(self, briefing: SourceBriefing, random: np.random.Generator) -> None:
        super().__init__(briefing, random)
        width, height = briefing.extent
        self._grid = Grid(0.0, 0.0, 1 / CELLS, math.ceil(height * CELLS), math.ceil(width * CELLS))
        centres_m, floor = briefing.to_metres(self._grid.centres_m()), briefing.floor
        self._free = floor.is_free(centres_m) if floor else np.ones(self._grid.size, bool)
        self._totals, self._exposures = np.zeros((2, self._grid.size))
        self._taken = 0

    def decide(self, picture: Picture) -> Decision:
        log_levels = self._take_in(picture)
        observations = {
            name: self._observe(picture, row, log_levels) for row, name in enumerate(picture.robots)
        }
        chosen = self.policy.actions(observations)
        actions = np.array([checked_action(chosen, name, SIZES.action) for name in picture.robots])
        return Decision(picture.positions + actions[:, :2], bool((actions[:, 2] > STOP_ABOVE).all()))

    def _take_in(self, picture: Picture) -> Floats:
        """Returns the log of each cell's level, or minus infinity."""
        field, new = self.briefing.field, picture.log.after(self._taken)
        self._taken, cells = len(picture.readings), self._cells(new.places)
        for sums, values in zip(
            (self._totals, self._exposures), field.poolable(new.values, new.exposures_s), strict=True
        ):
            np.add.at(sums, cells, values)
        read, log_levels = self._exposures > 0, np.full(self._grid.size, -np.inf)
        log_levels[read] = np.log(field.levels(self._totals[read], self._exposures[read]))
        return log_levels

    def _cells(self, places: Floats) -> np.ndarray:
        return cells_at(self._grid, np.clip(places, 0, np.subtract(self.briefing.extent, 1e-9)))

    def _observe(self, picture: Picture, row: int, log_levels: Floats) -> Singles:
        position, highest = picture.positions[row], log_levels.argmax()
        view = LocalView(self._grid, position[0], position[1], 0.0, 2 / CELLS)
        loudness = np.maximum(1 + (log_levels - log_levels[highest]) / LOG_SPAN, 0)
        to_highest = (np.array(divmod(highest, self._grid.columns))[::-1] + 0.5) / CELLS - position
        own = (
            *view.pose()[:2],
            *to_highest,
            loudness[self._cells(position[None])[0]],
            self.briefing.stop_radius,
            picture.steps_left / self.briefing.last_step,
        )
        samples = self._free[view.cells], self._exposures[view.cells] > 0, loudness[view.cells]
        free, read, loud = view.means(np.array(samples))
        parts = (
            own,
            free,
            read,
            loud / np.maximum(read, 1e-9),
            view.counts(np.delete(picture.positions, row, 0)),
        )
        return np.clip(np.concatenate(parts), -1, 1).astype(np.float32)


def strategy_of(policy: Policy) -> type[SourceStrategy]:
    return type("PolicySearch", (PolicySearch,), {"policy": policy})
