"""Which command a UAV wishes for: the planner's, its own when the planner is silent, or a loiter."""

import math
from collections.abc import Iterable

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.duty import GRACE_S
from coop_search.flying.briefing import Uav
from coop_search.flying.messages import Plan
from coop_search.models.motion.flight import Flight
from coop_search.models.motion.motion import Command
from coop_search.targets.briefing import Briefing
from coop_search.targets.messages import Plans
from coop_search.targets.onboard_planner import OnboardPlanner


class Guidance:
    """Follows the newest plan while it is fresh, and asks for one of its own when it is not."""

    def __init__(self, briefing: Briefing, uav: Uav, onboard: OnboardPlanner) -> None:
        self.state = "starting"
        self._uav, self._onboard = uav, onboard
        self._period_s = briefing.plan_period_s
        self._grace_s = 0.0 if briefing.planner.aboard else GRACE_S
        self._step_s = briefing.step_s
        self._plan: Plan | None = None
        self._plan_s = 0.0
        self._own_plan = False
        self._heard_s = -math.inf
        self._stale_s = self._grace_s

    def hear(self, messages: Iterable[Plans], now_s: float) -> None:
        for plans in messages:
            for plan in plans.plans:
                if plan.vehicle == self._uav.name and plans.header.stamp_s > self._heard_s:
                    self._heard_s = self._plan_s = plans.header.stamp_s
                    self._plan, self._own_plan = plan, False
                    life_s = len(self._commands(plan)) * plan.step_s
                    fresh_s = math.inf if plan.blind else now_s + self._period_s + self._grace_s
                    self._stale_s = min(fresh_s, self._plan_s + life_s)

    def search_command(self, now_s: float, flight: Flight) -> Command:
        if now_s + self._step_s / 2 > self._stale_s:
            self._plan, self._plan_s, self._own_plan = self._onboard.plan(now_s), now_s, True
            self._stale_s = now_s + self._period_s
        plan = self._plan
        move = int(max(now_s - self._plan_s, 0.0) / plan.step_s + 1e-6) if plan else 0
        if plan is None or move >= len(self._commands(plan)):
            self.state = "loitering: no plan"
            return self._uav.motion.hold(flight, self._step_s)
        self.state = "searching on its own plans" if self._own_plan and self._grace_s else "searching"
        return tuple(self._commands(plan)[move].tolist())

    def _commands(self, plan: Plan) -> Floats:
        """A row for each."""
        return np.asarray(plan.commands, float).reshape(-1, len(self._uav.motion.idle))
