"""The reward model of strategies that learn nothing beyond the heat map."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.targets.briefing import Briefing
from coop_search.targets.heat_map import HeatMap
from coop_search.targets.messages import CopUpdate, RewardWindow, VehicleFlight, newest_of_each
from coop_search.targets.strategy import News


class CountingModel(ABC):
    """Keeps the heat map, and the newest update of each UAV that was heard since the last plan."""

    heat: HeatMap

    def __init__(self, briefing: Briefing) -> None:
        self.briefing, self.now_s = briefing, 0.0
        self.updates: list[CopUpdate] = []

    def rebrief(self, briefing: Briefing) -> None:
        self.briefing = briefing

    def learn(self, now_s: float, news: News) -> None:
        self.now_s, self.heat = now_s, news.heat
        self.updates = newest_of_each(news.updates)

    @abstractmethod
    def windows(self, team: Sequence[VehicleFlight]) -> Sequence[RewardWindow]:
        """What the planner needs."""

    def density(self, heat: HeatMap) -> Floats:
        return heat.density()

    def reward(self) -> Floats:
        return np.zeros(self.briefing.grid.size)
