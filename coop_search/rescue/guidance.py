"""What a UAV that is free to search does: look again at a sighting, fly its route, or find a route itself."""

import math
from functools import cached_property, partial

from coop_search.core.orders import StandingOrders
from coop_search.models.motion.flight import Flight
from coop_search.models.motion.motion import Command
from coop_search.rescue.briefing import FindBriefing
from coop_search.rescue.dispatcher import Dispatcher
from coop_search.rescue.greedy import Greedy
from coop_search.rescue.messages import SearchCop, SearchRoute, SearchRoutes
from coop_search.rescue.route_flight import RouteFlight
from coop_search.rescue.second_look import SecondLook
from coop_search.rescue.sightings import Sightings

PLANNER_SILENT_S = 30.0
SWITCH_FACTOR = 5.0  # by which another sighting's odds must be higher
LOOKS_PER_STEP = 300  # that a UAV catches up on, so that it never stops commanding


class Guidance:
    """When the planner is silent and its route has run out, a UAV searches greedily from its own COP."""

    def __init__(
        self, briefing: FindBriefing, name: str, cop: SearchCop, sightings: Sightings, orders: StandingOrders
    ) -> None:
        self.state = "starting"
        self.route_s = -1.0  # the stamp of the last route from the planner
        self.wants_to_land = False
        self._briefing, self._name, self._cop, self._sightings = briefing, name, cop, sightings
        self._first_briefing, self._orders = briefing, orders
        self._route: SearchRoute | None = None
        self._flight: RouteFlight | None = None
        self._is_own_route = False
        self._second_look: SecondLook | None = None
        self._given_up: set[str] = set()
        self._heard_s = math.inf

    @property
    def route_left_m(self) -> float:
        """Of the planner's route. It is above 0 until the route is done."""
        return max(self._flight.left_m, 1e-3) if self._flight and not self._is_own_route else 0.0

    def hear(self, now_s: float, message: SearchRoutes) -> None:
        self._heard_s = now_s
        for route in message.routes:
            if route.vehicle == self._name and route.stamp_s > self.route_s:
                self.route_s = route.stamp_s
                self._take(route, is_own=False)

    def rebrief(self, briefing: FindBriefing) -> None:
        """What it is flying is led round any new no-fly zone."""
        if briefing is not self._briefing:
            self._briefing, self._second_look = briefing, None
            if self._flight:
                self._flight.rebrief(briefing)

    def end_sortie(self) -> None:
        self.wants_to_land = False
        if self._route and not self._route.lasts:
            self._route = self._flight = None

    def has_look_due(self) -> bool:
        return bool(self._sightings.candidates and self._due_look())

    def search_command(self, now_s: float, flight: Flight) -> Command:
        if self.has_look_due() and self._second_look:
            self.state = "searching: a second look"
            return self._second_look.command(now_s, flight)
        self._heard_s = min(self._heard_s, now_s)
        if self._flight is None and now_s - self._heard_s > PLANNER_SILENT_S:
            self._plan_aboard(now_s)
        if self._flight is None or self._route is None:
            self.state = "waiting for a route"
            return self._briefing.team[self._name].motion.hold(flight, self._briefing.step_s)
        self.state = "searching on its own plans" if self._is_own_route else "searching"
        command = self._flight.command(now_s, flight)
        if self._flight.is_done:
            self.wants_to_land, self._route, self._flight = self._route.lands, None, None
        return command

    def _due_look(self) -> SecondLook | None:
        """It keeps to one sighting until that is settled, unless another is much likelier."""
        look = self._second_look
        if look and look.is_hopeless:
            self._given_up.add(look.candidate.name)
        due = [
            each
            for each in self._sightings.candidates.values()
            if each.is_due and each.name not in self._given_up
        ]
        best = max(
            due,
            key=lambda each: each.odds * (SWITCH_FACTOR if look and each is look.candidate else 1),
            default=None,
        )
        if not (look and best is look.candidate):
            self._second_look = SecondLook(self._briefing, self._name, best) if best else None
        return self._second_look

    def _take(self, route: SearchRoute, is_own: bool) -> None:
        self._route, self._is_own_route = route, is_own
        self._flight = RouteFlight(self._briefing, self._name, route.corners_m)

    @cached_property
    def _aboard(self) -> Dispatcher:
        return Dispatcher(self._first_briefing, partial(Greedy, only=self._name), self._cop, self._orders)

    def _plan_aboard(self, now_s: float) -> None:
        if self._aboard.belief.catch_up(now_s, LOOKS_PER_STEP):
            for route in self._aboard.routes(now_s):
                self._take(route, is_own=True)
