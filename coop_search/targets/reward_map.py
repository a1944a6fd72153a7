"""The reward-map component: it merges the team's COP updates and hands them to a strategy's reward model."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from coop_search.core.figures import figures_of
from coop_search.core.messages import Author, Inbox, Message
from coop_search.core.orders import MARKS, StandingOrders
from coop_search.flying.zones import ZonedBriefing
from coop_search.models.site.grid import distinct_cells
from coop_search.targets.briefing import Briefing
from coop_search.targets.checkpoints import CheckpointSender
from coop_search.targets.heat_map import HeatMap
from coop_search.targets.messages import (
    CopUpdate,
    HeatPatch,
    Maps,
    MapState,
    Recovery,
    Rewards,
    SparseArray,
    TargetCop,
    VehicleFlight,
    patches_newest_first,
)
from coop_search.targets.priority import PriorityMap
from coop_search.targets.strategy import News, Rebriefable, Restorable, RewardModel

MAP_PERIOD_S = 3.0  # at the least
MAP_CELLS_PER_PLAN = 2500  # larger grids are sent whole less often, so that a step costs the same
LOST_AFTER_STEPS = 10
CHECKPOINT_PERIOD_S = 30.0  # or that of the whole maps, if longer


class RewardMap:
    """The team's heat map, and the reward model that learns from it."""

    def __init__(
        self, briefing: Briefing, model: RewardModel, orders: StandingOrders, name: str = "reward_map"
    ) -> None:
        self._orders, self._zoned, self._marks = orders, ZonedBriefing(briefing), 0
        self._priority = PriorityMap(briefing)
        self.model = model
        self.cop = TargetCop()
        self.heat = HeatMap(briefing.grid)
        self._briefing = briefing
        self._author = Author(name)
        self._maps_period_s = max(briefing.plan_period_s, MAP_PERIOD_S) * math.ceil(
            briefing.grid.size / MAP_CELLS_PER_PLAN
        )
        self._maps_due_s = 0.0
        self._checkpoints = CheckpointSender(name, max(CHECKPOINT_PERIOD_S, self._maps_period_s))

    def update(self, now_s: float, inbox: Inbox) -> list[Message]:
        self._orders.hear(inbox)
        state = self._checkpoints.recovered(inbox.of(Recovery))
        patches = self._restore(state) if state and state.patches else ()
        rewards = self.rewards(now_s, inbox.of(CopUpdate), patches)
        figures = figures_of(self.model, rewards.header)
        return [rewards, *self.maps(now_s), *figures, *self._checkpoints.send(now_s, self._state)]

    def rewards(
        self, now_s: float, updates: Sequence[CopUpdate], patches: Iterable[HeatPatch] = ()
    ) -> Rewards:
        if self._orders.orders:
            self._follow_orders()
        changed = self.heat.replace(self.cop.merge_patches([*patches, *patches_newest_first(updates)]))
        fresh = []
        for update in updates:
            if self.cop.is_newest(update) and update.header.source in self._briefing.team:
                fresh.append(update)
            self.cop.merge(update)
        self.model.learn(now_s, News(self.heat, distinct_cells(changed), fresh))
        team = self._searchers(now_s)
        return Rewards(self._author.header(now_s), team, tuple(self.model.windows(team)))

    def maps(self, now_s: float) -> list[Maps]:
        """The whole maps, when they are due and at the end."""
        if now_s + self._briefing.step_s / 2 < min(self._maps_due_s, self._briefing.duration_s):
            return []
        self._maps_due_s = now_s + self._maps_period_s
        density, reward = self.model.density(self.heat), self.model.reward().astype(np.float32)
        # UAVs that do not hear each other both count a cell that they share, which doubles its seconds.
        in_view_s = np.minimum(self.heat.in_view_s, max(now_s, self._briefing.step_s)).astype(np.float32)
        return [Maps(self._author.header(now_s), density, reward, in_view_s)]

    def _follow_orders(self) -> None:
        marks = self._orders.of(*MARKS)
        is_news = self._zoned.follow(self._orders.zones) or len(marks) > self._marks
        if is_news and isinstance(self.model, Rebriefable):
            self._marks = len(marks)
            self.model.rebrief(replace(self._zoned.present, priority=self._priority.under(marks)))

    def _state(self) -> MapState:
        saved = self.model.save() if isinstance(self.model, Restorable) else {}
        arrays = tuple(SparseArray.of(name, array) for name, array in saved.items())
        return MapState(tuple(self.cop.patches.values()), arrays)

    def _restore(self, state: MapState) -> list[HeatPatch]:
        """Go back to a checkpoint. Returns its patches and those heard since, to be merged afresh."""
        if isinstance(self.model, Restorable):
            self.model.restore({array.name: array.dense() for array in state.model})
        patches = [*state.patches, *self.cop.patches.values()]
        self.cop.patches.clear()
        self.heat = HeatMap(self._briefing.grid)
        self._maps_due_s = 0.0
        return patches

    def _searchers(self, now_s: float) -> tuple[VehicleFlight, ...]:
        """The UAVs that are on duty and were heard lately, where they should be by now."""
        team = []
        for name, uav in self._briefing.team.items():
            update = self.cop.latest.get(name)
            age_s = now_s - update.header.stamp_s if update and update.searching else math.inf
            if update and age_s <= LOST_AFTER_STEPS * self._briefing.step_s:
                team.append(VehicleFlight(name, uav.motion.coast(update.flight, age_s)))
        return tuple(team)
