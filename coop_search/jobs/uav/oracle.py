"""A yardstick for studies: the `forecast` planner, told the true mean density of its run."""

from collections.abc import Sequence
from functools import partial
from itertools import count

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.models.site.grid import cells_at
from coop_search.targets.briefing import Briefing
from coop_search.targets.forecast.layout import Layout
from coop_search.targets.forecast.planner import TourPlanner
from coop_search.targets.heat_map import HeatMap
from coop_search.targets.messages import RewardWindow, VehicleFlight
from coop_search.targets.strategy import News, UavStrategy
from coop_search.world.uav_simulator import Targets


class KnownDensity:
    """A reward model with the true density, which never explores. It reports the heat map, as `gp` does."""

    def __init__(self, density: Floats, briefing: Briefing) -> None:
        self._layout = Layout.of(briefing)
        self._density = (density * briefing.inside).reshape(briefing.grid.shape)
        watch = self._layout.by_block(np.add, self._density)
        self._wide = np.stack([watch, np.zeros_like(watch)])
        self._plans = count()

    def learn(self, now_s: float, news: News) -> None:
        pass

    def windows(self, team: Sequence[VehicleFlight]) -> list[RewardWindow]:
        spans = [self._layout.near(*member) for member in team]
        near = [
            RewardWindow.of(rows.start, columns.start, self._density[None, rows, columns])
            for rows, columns in spans
        ]
        spans = self._layout.wide_spans(team, next(self._plans))
        return near + [
            RewardWindow.of(rows.start, columns.start, self._wide[:, rows, columns])
            for rows, columns in spans
        ]

    def density(self, heat: HeatMap) -> Floats:
        return heat.density()

    def reward(self) -> Floats:
        return self._density.ravel()


def oracle(targets: Targets, briefing: Briefing) -> UavStrategy:
    return UavStrategy(partial(KnownDensity, true_density(targets, briefing)), TourPlanner)


def true_density(targets: Targets, briefing: Briefing) -> Floats:
    """Each cell's mean count over the run. This uses the targets up."""
    counts = np.zeros(briefing.grid.size)
    for step in range(briefing.last_step + 1):
        cells = cells_at(briefing.grid, targets.at(step * briefing.step_s)[1])
        np.add.at(counts, cells[cells >= 0], 1.0)
    return counts / (briefing.last_step + 1)
