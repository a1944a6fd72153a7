"""From a strategy's courses to the routes that UAVs fly, on the ground or aboard."""

from collections.abc import Callable, Mapping
from functools import cached_property

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import CoopSearchError
from coop_search.core.orders import MARKS, StandingOrders
from coop_search.core.scene import NO_POINTS
from coop_search.flying.zones import ZonedBriefing
from coop_search.models.motion.route import Route
from coop_search.rescue.belief import Belief
from coop_search.rescue.briefing import FindBriefing
from coop_search.rescue.messages import SearchCop, SearchRoute, SearchUpdate
from coop_search.rescue.strategy import Course, FindStrategy, Searcher, Situation


class Dispatcher:
    """Turns a strategy's courses into routes that keep to each UAV's airspace.

    After a new zone, mark or recall it starts the strategy afresh, and replaces routes that do not last.
    """

    def __init__(
        self,
        briefing: FindBriefing,
        build: Callable[[FindBriefing], FindStrategy],
        cop: SearchCop,
        orders: StandingOrders,
    ) -> None:
        self.strategy = build(briefing)
        self._briefing, self._build, self._cop, self._orders = ZonedBriefing(briefing), build, cop, orders
        self._followed: tuple[int, set[str]] = 0, set()  # the count of marks, and who is recalled
        self._outdated: set[str] = set()  # the UAVs whose routes are to be replaced
        self._routes: dict[str, tuple[SearchRoute, Route]] = {}

    @cached_property
    def belief(self) -> Belief:
        return Belief(self._briefing.first, self._cop, self._orders)

    def routes(self, now_s: float) -> list[SearchRoute]:
        """Those that their UAVs have yet to report."""
        recalled = self._follow_orders()
        heard = (name for name in self._briefing.first.team if name in self._cop.latest)
        latest = {name: self._cop.latest[name] for name in heard}
        for name, (route, _) in list(self._routes.items()):
            if not (route.lasts or latest[name].is_out):
                del self._routes[name]

        def unfound() -> Floats:
            self.belief.catch_up(now_s)
            return self.belief.unfound

        team = [self._searcher(now_s, update) for name, update in latest.items() if name not in recalled]
        self._issue(now_s, self.strategy.plan(Situation(now_s, team, unfound)) if team else {}, latest)
        return [route for name, (route, _) in self._routes.items() if latest[name].route_s < route.stamp_s]

    def _follow_orders(self) -> set[str]:
        """Returns the UAVs that are recalled."""
        followed = len(self._orders.of(*MARKS)), self._orders.recalled
        if self._briefing.follow(self._orders.zones) or followed != self._followed:
            self.strategy, self._followed = self._build(self._briefing.present), followed
            self._routes = {name: sent for name, sent in self._routes.items() if sent[0].lasts}
            self._outdated = self._briefing.first.team.keys() - self._routes.keys()
        return followed[1]

    def _searcher(self, now_s: float, update: SearchUpdate) -> Searcher:
        name, silent_s = update.header.source, now_s - update.header.stamp_s
        has_route, unflown_m = update.route_left_m > 0 and name not in self._outdated, NO_POINTS
        if name in self._routes:
            sent, route = self._routes[name]
            if update.route_s < sent.stamp_s:
                has_route, unflown_m = True, sent.corners_m
            elif has_route and update.route_s == sent.stamp_s:
                unflown_m = route.last_m(update.route_left_m)
        left_s = update.left_s - silent_s
        return Searcher(
            name, update.flight, silent_s, update.is_out, update.battery, left_s, has_route, unflown_m
        )

    def _issue(self, now_s: float, courses: Mapping[str, Course], latest: Mapping[str, SearchUpdate]) -> None:
        for name, (corners_m, lasts, lands) in courses.items():
            corners_m = np.array(corners_m, float)
            is_route = corners_m.shape[1:] == (2,) and len(corners_m) > 0 and np.isfinite(corners_m).all()
            if name not in latest or not is_route:
                raise CoopSearchError(
                    f"{type(self.strategy).__name__}.plan must give finite x and y, for UAVs of the team"
                )
            self._outdated.discard(name)
            corners_m = self._briefing.present.router_of(name, latest[name].flight).within_m(corners_m)
            self._routes[name] = SearchRoute(name, now_s, corners_m, lasts, lands), Route.through(corners_m)
