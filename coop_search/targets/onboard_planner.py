"""A reward map and a planner aboard one UAV, working from its own COP."""

from collections import deque
from functools import cached_property

from coop_search.core.figures import StrategyFigures, figures_of
from coop_search.core.messages import Header
from coop_search.core.orders import StandingOrders
from coop_search.flying.messages import Plan
from coop_search.targets.briefing import Briefing
from coop_search.targets.messages import CopUpdate, Maps, Rewards, TargetCop
from coop_search.targets.planner import ZonedPlanner
from coop_search.targets.reward_map import RewardMap
from coop_search.targets.strategy import UavStrategy

BACKLOG_STEPS = 30


class OnboardPlanner:
    """A UAV's own reward map and planner. They are built only when they are first needed."""

    def __init__(
        self, briefing: Briefing, strategy: UavStrategy, name: str, cop: TargetCop, orders: StandingOrders
    ) -> None:
        self._orders = orders
        self._briefing, self._strategy, self._name, self._cop = briefing, strategy, name, cop
        self._backlog: deque[CopUpdate] = deque(maxlen=BACKLOG_STEPS * len(briefing.team))
        self.note = self._backlog.append

    @cached_property
    def _reward_map(self) -> RewardMap:
        return RewardMap(
            self._briefing, self._strategy.reward_model(self._briefing), self._orders, self._name
        )

    @cached_property
    def _planner(self) -> ZonedPlanner:
        return ZonedPlanner(self._briefing, self._strategy.planner, self._orders)

    def plan(self, now_s: float) -> Plan | None:
        """Plans for every teammate that it hears, as they would, and keeps its own part."""
        rewards = self._catch_up(now_s)
        plans = self._planner.plan(now_s, rewards) if rewards.team else ()
        return next((plan for plan in plans if plan.vehicle == self._name), None)

    def figures(self, header: Header) -> list[StrategyFigures]:
        return figures_of(self._reward_map.model, header) + self._planner.figures(header)

    def maps(self, now_s: float) -> list[Maps]:
        if self._backlog:
            self._catch_up(now_s)
        return self._reward_map.maps(now_s)

    def _catch_up(self, now_s: float) -> Rewards:
        overflowed = len(self._backlog) == self._backlog.maxlen
        updates = sorted(self._backlog, key=lambda update: update.header)
        self._backlog.clear()
        return self._reward_map.rewards(now_s, updates, self._cop.patches.values() if overflowed else ())
