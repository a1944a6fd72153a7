"""When `rescue` plans, and for whom."""

import math
from collections.abc import Sequence

import numpy as np

from coop_search.models.motion.route import Route
from coop_search.models.site.routes import Router
from coop_search.rescue.briefing import FindBriefing
from coop_search.rescue.planning.schedule import Schedule
from coop_search.rescue.planning.team_routes import TeamRouter
from coop_search.rescue.settings import RescueSettings
from coop_search.rescue.strategy import Course, FindStrategy, Searcher, Situation, groups_of

MOST_STOPS = 6000  # in one plan, which sets how far ahead it looks
LEAST_PERIOD_S = 20.0
WALKER_PERIOD_S = 600.0
LOST_S = 600.0  # of silence, after which a UAV's route is given to the others
SOON_S = 400.0  # a flight that starts within this time gets its route now
FULL_SHARE = 0.8  # of its budget: after a shorter route, a UAV waits for another instead of landing


class Rescue(FindStrategy):
    """Plans all the flights that the team's batteries allow, to find the subject as early as possible.

    It plans again when a UAV has no route, when one drops out or comes back, and now and then for a walker.
    """

    settings_type = RescueSettings

    def __init__(self, briefing: FindBriefing, settings: RescueSettings) -> None:
        super().__init__(briefing, settings)
        self._schedules = {name: Schedule(briefing, name) for name in briefing.team}
        self._routers: dict[Router, TeamRouter] = {}
        self._waiting: dict[tuple[str, int], Course] = {}  # by UAV and battery
        self._planned_s, self._dropped_out = -math.inf, set[str]()

    def plan(self, situation: Situation) -> dict[str, Course]:
        now_s, team = situation.now_s, situation.team
        dropped_out = {each.name for each in team if self._has_dropped_out(each)}
        is_due = (
            any(each.needs_route and (each.name, each.battery) not in self._waiting for each in team)
            or dropped_out != self._dropped_out
            or (self.briefing.subject.speed_mps > 0 and now_s - self._planned_s >= WALKER_PERIOD_S)
        )
        if is_due and now_s - self._planned_s >= LEAST_PERIOD_S:
            self._planned_s, self._dropped_out, self._waiting = now_s, dropped_out, {}
            for router, group in groups_of(
                self.briefing, [each for each in team if each.name not in dropped_out]
            ):
                self._plan_group(situation, router, group)
        ready = [(each.name, each.battery) for each in team if each.is_out]
        return {key[0]: self._waiting.pop(key) for key in ready if key in self._waiting}

    def _has_dropped_out(self, searcher: Searcher) -> bool:
        return searcher.silent_s > LOST_S or not (searcher.is_out or self.briefing.team[searcher.name].base)

    def _plan_group(self, situation: Situation, router: Router, team: Sequence[Searcher]) -> None:
        """A UAV that is not heard is taken to be flying its route."""
        if router not in self._routers:
            names = [each.name for each in team]
            self._routers[router] = TeamRouter(self.briefing, names, router, self.settings.effort)
        planner, heard = self._routers[router], [each for each in team if each.is_heard]
        team_speed_mps = sum(self.briefing.team[each.name].motion.speed_mps for each in team)
        horizon_s = MOST_STOPS * 2 * planner.map.radius_m / team_speed_mps
        flights = [
            planned
            for each in heard
            for planned in self._schedules[each.name].flights(situation.now_s, each, horizon_s)
            if planned.duration_s >= self.briefing.step_s
        ]
        # Too near the end of its battery to be given more, a UAV goes home.
        for each in heard:
            if each.is_out and (base := self.briefing.team[each.name].base):
                self._waiting[each.name, each.battery] = Course(np.array([base.home_m]), lands=True)
        if not (wanted := [index for index, planned in enumerate(flights) if planned.start_s < SOON_S]):
            return
        rewards = planner.map.rewards(situation.unfound())
        for each in team:
            if not each.is_heard:
                planner.map.deduct(rewards, each.unflown_m, self.briefing.sensors[each.name].radius_m)
        for index, corners_m in zip(wanted, planner.routes_m(rewards, flights, wanted), strict=True):
            planned = flights[index]
            spare_m = planned.budget_m - Route.through(corners_m).length_m
            is_full = spare_m < max((1 - FULL_SHARE) * planned.budget_m, LEAST_PERIOD_S * planned.speed_mps)
            self._waiting[planned.name, planned.battery] = Course(
                corners_m, lands=bool(planned.home_m) and is_full
            )
