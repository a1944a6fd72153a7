"""The planner on the ground: it keeps the COP, and sends each UAV its route until that has arrived."""

from collections.abc import Callable

import numpy as np

from coop_search.core.figures import figures_of
from coop_search.core.messages import Author, Finished, Inbox, Message
from coop_search.core.orders import StandingOrders
from coop_search.rescue.briefing import FindBriefing
from coop_search.rescue.dispatcher import Dispatcher
from coop_search.rescue.messages import SearchCop, SearchRoutes, SearchUpdate, Sighting
from coop_search.rescue.strategy import FindStrategy
from coop_search.rescue.verdicts import standing_finds

ROLL_CALL_S = 10.0  # for which the first plan waits to hear the whole team


class FindPlanner:
    """After a find it plans no more, and it ends the mission once the UAVs that it hears are home."""

    def __init__(self, briefing: FindBriefing, build: Callable[[FindBriefing], FindStrategy]) -> None:
        self.state = "starting"
        self._briefing, self._cop, self._author = briefing, SearchCop(), Author("planner")
        self._orders = StandingOrders()
        self._dispatcher = Dispatcher(briefing, build, self._cop, self._orders)
        self._finds: dict[str, Sighting] = {}
        self._first_heard_s = np.inf

    def plan(self, now_s: float, inbox: Inbox) -> list[Message]:
        team, latest, header = self._briefing.team, self._cop.latest, self._author.header(now_s)
        for update in inbox.of(SearchUpdate):
            self._cop.merge(update)
            self._finds |= {each.name: each for each in update.sightings if each.confirmed}
            self._first_heard_s = min(self._first_heard_s, now_s)
        self._orders.hear(inbox)
        self._finds = standing_finds(self._orders, self._finds.values())
        if self._finds:
            self.state = "found: recalling the team"
            is_over = all(latest[name].is_home or not team[name].base for name in team.keys() & latest)
            return [SearchRoutes(header, (), tuple(self._finds.values())), *[Finished(header)] * is_over]
        if not latest.keys() >= team.keys() and now_s < self._first_heard_s + ROLL_CALL_S:
            self.state = "waiting for the team"
            return [SearchRoutes(header, (), ())] if latest else []
        self.state = "searching"
        routes = SearchRoutes(header, tuple(self._dispatcher.routes(now_s)), ())
        return [routes, *figures_of(self._dispatcher.strategy, header)]
