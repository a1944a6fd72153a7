"""The reward-map component: it merges the team's COP updates and hands them to a strategy's reward model."""

import math

import numpy as np

from coop_search.core.arrays import Ints
from coop_search.core.briefing import Briefing
from coop_search.core.messages import Author, Inbox, Message
from coop_search.core.uav_messages import CopUpdate, Maps, Rewards, VehicleFlight
from coop_search.targets.cop import Cop
from coop_search.targets.heat_map import HeatMap
from coop_search.targets.strategy import News, RewardModel

MAP_CELLS_PER_PLAN = 2500  # larger grids are sent whole less often, so that a step costs the same


class RewardMap:
    def __init__(self, briefing: Briefing, model: RewardModel) -> None:
        self.model = model
        self.cop = Cop()
        self.heat = HeatMap(briefing.grid)
        self._briefing = briefing
        self._author = Author("reward_map")
        self._maps_period_s = briefing.plan_period_s * math.ceil(briefing.grid.size / MAP_CELLS_PER_PLAN)
        self._maps_due_s = 0.0

    def update(self, now_s: float, inbox: Inbox) -> list[Message]:
        changed, fresh = [np.empty(0, np.int64)], []
        for update in inbox.of(CopUpdate):
            known = self.cop.latest.get(update.header.source)
            if known is None or update.header > known.header:
                fresh.append(update)
            changed += self.heat.replace(self.cop.merge(update))
        self.model.learn(now_s, News(self.heat, _distinct(np.concatenate(changed)), fresh))

        team = tuple(
            VehicleFlight(name, self.cop.latest[name].flight)
            for name in self._briefing.team
            if name in self.cop.latest
        )
        messages: list[Message] = [Rewards(self._author.header(now_s), team, tuple(self.model.windows(team)))]
        half_step_s = self._briefing.step_s / 2
        if now_s + half_step_s >= min(self._maps_due_s, self._briefing.duration_s):
            self._maps_due_s = now_s + self._maps_period_s
            density, reward = self.model.density(self.heat), self.model.reward().astype(np.float32)
            messages.append(Maps(self._author.header(now_s), density, reward))
        return messages


def _distinct(cells: Ints) -> Ints:
    cells.sort()
    return cells[np.diff(cells, prepend=-1) > 0]
