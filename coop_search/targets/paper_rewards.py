"""The paper's three reward models (its algorithm 1). They differ only in what a cell is worth."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.models.site.grid import distinct_cells
from coop_search.targets.briefing import Briefing
from coop_search.targets.gp.kernel import Kernel
from coop_search.targets.gp.pooling import PooledRegression, regression_over
from coop_search.targets.gp.settings import GpSettings
from coop_search.targets.heat_map import HeatMap
from coop_search.targets.messages import RewardWindow, VehicleFlight
from coop_search.targets.reward_field import RewardField
from coop_search.targets.strategy import News

FIT_LENGTH_SCALES, MOST_FIT_M = 0.25, 150.0  # flown between two fits of a pooled GP


class GrowingRewards(ABC):
    """A cell's reward drops to 0 when it is seen, and regrows toward its normalised worth."""

    def __init__(self, briefing: Briefing, settings: Any = None) -> None:
        self.briefing, self.settings = briefing, settings
        self._priority: Floats | None = None
        self._numbers = np.arange(briefing.grid.size).reshape(briefing.grid.shape)
        worth = np.zeros(briefing.grid.size)
        cells, values = self._worth_inside(HeatMap(briefing.grid), self._numbers.ravel())
        worth[cells] = values
        self._field = RewardField(worth, briefing.reward)

    @abstractmethod
    def worth(self, heat: HeatMap, changed_cells: Ints) -> tuple[Ints, Floats]:
        """The cells whose worth (the paper's Y) follows from this change, and their new worth."""

    def learn(self, now_s: float, news: News) -> None:
        self._field.advance(now_s, *self._worth_inside(news.heat, news.changed_cells))
        self._field.collect(news.changed_cells, news.heat.seen_s[news.changed_cells])

    def rebrief(self, briefing: Briefing) -> None:
        self._priority = briefing.priority

    def windows(self, team: Sequence[VehicleFlight]) -> list[RewardWindow]:
        """For each UAV, the ceilings and rewards of the cells that it could see within the horizon."""
        briefing, windows = self.briefing, []
        for name, flight in team:
            rows, columns = briefing.grid.around(
                flight.x_m, flight.y_m, briefing.horizon_reach_m(name, flight)
            )
            windows.append(RewardWindow.of(rows.start, columns.start, self._layers(rows, columns)))
        return windows

    def density(self, heat: HeatMap) -> Floats:
        return heat.density()

    def reward(self) -> Floats:
        return self._layers(slice(None), slice(None))[1].ravel()

    def _layers(self, rows: slice, columns: slice) -> Floats:
        """Ceilings and rewards. A likely mark adds in units of the best cell, whatever was counted."""
        cells = self._numbers[rows, columns]
        layers = self._field.at(cells.ravel()).reshape(2, *cells.shape)
        if self._priority is None:
            return layers
        priority, ceilings = self._priority[rows, columns], np.maximum(layers[0], 1e-300)
        added = np.maximum(priority - 1, 0) * self.briefing.reward.maximum
        return layers / ceilings * (np.minimum(priority, 1) * ceilings + added)

    def _worth_inside(self, heat: HeatMap, changed_cells: Ints) -> tuple[Ints, Floats]:
        inside = self.briefing.inside
        cells, values = self.worth(heat, changed_cells[inside[changed_cells]])
        return cells, values * inside[cells]


class UniformRewards(GrowingRewards):
    """UMSR: every cell is worth the same."""

    def worth(self, heat: HeatMap, changed_cells: Ints) -> tuple[Ints, Floats]:
        return changed_cells, np.ones(len(changed_cells))


class HeatMapRewards(GrowingRewards):
    """HMMSR: a cell is worth its mean count."""

    def worth(self, heat: HeatMap, changed_cells: Ints) -> tuple[Ints, Floats]:
        return changed_cells, heat.moments(changed_cells, self.briefing.reward.initial_counts)[0]


class GpRewards(GrowingRewards):
    """A cell is worth the GP's mean plus one standard deviation. It trains on the cells that were counted."""

    def __init__(self, briefing: Briefing, settings: GpSettings) -> None:
        grid = briefing.grid
        kernel = Kernel.of(settings, grid.cell_m)
        self.regression = regression_over(grid, kernel)
        stride_m = max(uav.motion.speed_mps for uav in briefing.team.values()) * briefing.plan_period_s
        is_pooled = isinstance(self.regression, PooledRegression)
        fit_m = FIT_LENGTH_SCALES * kernel.length_cells * grid.cell_m * is_pooled
        self._plans_per_fit = max(int(min(fit_m, MOST_FIT_M) / stride_m), 1)
        self._waiting: list[Ints] = [np.empty(0, np.int64)] * self._plans_per_fit
        super().__init__(briefing, settings)

    def worth(self, heat: HeatMap, changed_cells: Ints) -> tuple[Ints, Floats]:
        """Where cells are so fine that the GP pools them, a slow team does not refit it for every plan."""
        if self._plans_per_fit > 1:
            self._waiting.append(changed_cells)
            if len(self._waiting) < self._plans_per_fit:
                return changed_cells[:0], np.empty(0)
            changed_cells, self._waiting = distinct_cells(self._waiting), []
        measured = changed_cells[heat.looks[changed_cells] > 0]
        cells = changed_cells
        if len(measured):
            data = training_data(heat, measured, self.briefing.reward.initial_counts, self.settings)
            cells = self.regression.observe(measured, *data)
        return cells, self.regression.mean.take(cells) + self.regression.deviation.take(cells)


def training_data(
    heat: HeatMap, cells: Ints, initial_counts: tuple[float, ...], settings: GpSettings
) -> tuple[Floats, Floats]:
    """The mean counts of these cells, and the noise of each.

    Equation 4 needs the initial counts to give a cell a variance. The variance of the mean does without them.
    """
    as_printed = settings.noise == "counts"
    means, variances = heat.moments(cells, initial_counts if as_printed else ())
    return means, np.maximum(variances, settings.noise_floor) / (1 if as_printed else heat.looks[cells])
