"""Which bank a UAV wishes for: the planner's, its own when the planner is silent, or a loiter."""

import math
from collections.abc import Iterable

from coop_search.core.briefing import Briefing, Uav
from coop_search.core.duty import GRACE_S
from coop_search.core.fence import circling_bank_rad
from coop_search.core.flight import Flight
from coop_search.core.uav_messages import Plan, Plans
from coop_search.targets.autonomy import Autonomy


class Pilot:
    def __init__(self, briefing: Briefing, uav: Uav, autonomy: Autonomy) -> None:
        self.state = "starting"
        self._uav, self._autonomy = uav, autonomy
        self._period_s = briefing.plan_period_s
        self._grace_s = 0.0 if briefing.planner.aboard else GRACE_S
        self._half_step_s = briefing.step_s / 2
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
                    life_s = len(plan.banks_rad) * plan.step_s
                    fresh_s = math.inf if plan.blind else now_s + self._period_s + self._grace_s
                    self._stale_s = min(fresh_s, self._plan_s + life_s)

    def search_bank_rad(self, now_s: float, flight: Flight) -> float:
        if now_s + self._half_step_s > self._stale_s:
            self._plan, self._plan_s, self._own_plan = self._autonomy.plan(now_s), now_s, True
            self._stale_s = now_s + self._period_s
        plan = self._plan
        move = int(max(now_s - self._plan_s, 0.0) / plan.step_s + 1e-6) if plan else 0
        if plan is None or move >= len(plan.banks_rad):
            self.state = "loitering: no plan"
            return self.loiter_bank_rad(flight)
        self.state = "searching on its own plans" if self._own_plan and self._grace_s else "searching"
        return float(plan.banks_rad[move])

    def loiter_bank_rad(self, flight: Flight) -> float:
        """A circle to the side that it leans to."""
        side = math.copysign(1.0, flight.bank_rad)
        return circling_bank_rad(flight, self._uav.airframe, side, self._half_step_s)
