"""Flying one route, which may be left and taken up again."""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.flying.follower import RouteFollower
from coop_search.flying.moves import MoveGenerator
from coop_search.models.motion.flight import Flight
from coop_search.models.motion.motion import Command
from coop_search.models.motion.route import Route
from coop_search.rescue.briefing import FindBriefing


class RouteFlight:
    """Follows a route. After any break in its commands, it takes the shortest way to where it left off."""

    def __init__(self, briefing: FindBriefing, name: str, corners_m: Floats) -> None:
        self._briefing, self._uav = briefing, briefing.team[name]
        self._route = Route.through(corners_m)
        self.left_m = self._route.length_m
        self.is_done = False
        self._flown = self._route  # with the way to it
        self._follower: RouteFollower | None = None
        self._commanded_s = 0.0

    def rebrief(self, briefing: FindBriefing) -> None:
        self._briefing, self._uav, self._follower = briefing, briefing.team[self._uav.name], None

    def command(self, now_s: float, flight: Flight) -> Command:
        briefing, motion = self._briefing, self._uav.motion
        if self._follower is None or now_s - self._commanded_s > 2.5 * briefing.step_s:
            router, rest_m = briefing.router_of(self._uav.name, flight), self._route.last_m(self.left_m)
            self._flown = Route.through(
                np.vstack([flight[:2], router.within_m(np.vstack([flight[:2], rest_m]))])
            )
            self._follower = RouteFollower(self._uav.name, MoveGenerator.of(self._uav, briefing), self._flown)
        self._commanded_s = now_s
        plan = self._follower.plan(now_s, flight, 1 if motion.hovers else 2 * briefing.steps_per_plan)
        to_go_m = self._flown.length_m - self._follower.progress_m
        self.left_m, self.is_done = max(min(self.left_m, to_go_m), 0.0), to_go_m < motion.lead_m()
        return tuple(plan.commands[: len(motion.idle)].tolist())
