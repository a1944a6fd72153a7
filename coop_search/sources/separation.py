"""What robots know of each other's places, over a link that delays and loses messages.

A robot takes each peer to be anywhere that the peer could have driven since it was last known to stand.
Two rules keep that doubt small. The controller stops ordering a robot that it does not hear, and tells the
others so. And robots that are close together stand until their places have crossed the link, and then
all drive one step.
"""

import math

from coop_search.core.settings import Point
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.driving import Peer
from coop_search.sources.messages import RobotPlace, RobotUpdate

MISSED_UPDATES = 1  # in a row, that a robot's orders outlast


def _place_in(update: RobotUpdate) -> RobotPlace:
    stamp_s, robot, _ = update.header
    return RobotPlace(robot, update.x_m, update.y_m, max(stamp_s, update.still_until_s))


class Peers:
    """One robot's knowledge of the others, and the time until which it has told them that it stands."""

    def __init__(self, briefing: SourceBriefing, name: str) -> None:
        self.still_until_s = 0.0
        self._briefing = briefing
        self._names = sorted(set(briefing.robots) - {name}) if briefing.separation_m else []
        self._places: dict[str, RobotPlace] = {}
        self._round: int | None = None

    def hear(self, update: RobotUpdate) -> None:
        self.learn(_place_in(update))

    def learn(self, place: RobotPlace) -> None:
        if place.still_until_s >= self._places.get(place.robot, place).still_until_s:
            self._places[place.robot] = place

    def renew_promise(self, now_s: float, here_m: Point) -> None:
        """A round is the link's delay and then one step. A robot near a peer stands through the delay."""
        briefing = self._briefing
        round_steps = briefing.delay_steps + 1
        this_round = briefing.step_at(now_s) // round_steps
        if this_round == self._round:
            return
        self._round = this_round
        near_m = briefing.separation_m + round_steps * briefing.stride_m
        if any(
            name not in self._places or math.dist(here_m, self._places[name][1:3]) < near_m
            for name in self._names
        ):
            self.still_until_s = (this_round * round_steps + briefing.delay_steps) * briefing.step_s

    def must_stand(self, now_s: float) -> bool:
        return self._briefing.step_at(now_s) < self._briefing.step_at(self.still_until_s)

    def unplaced(self, now_s: float, here_m: Point) -> str | None:
        """A peer that could be on any side of this robot."""
        for name in self._names:
            if name not in self._places:
                return name
            peer = self._peer(name, now_s)
            if math.dist(here_m, peer.place_m) < peer.doubt_m:
                return name
        return None

    def at(self, now_s: float) -> list[Peer]:
        """Only once none is unplaced."""
        return [self._peer(name, now_s) for name in self._names]

    def _peer(self, name: str, now_s: float) -> Peer:
        place, briefing = self._places[name], self._briefing
        steps = max(briefing.step_at(now_s) - briefing.step_at(place.still_until_s), 0)
        return Peer((place.x_m, place.y_m), steps * briefing.stride_m)


class Dispatcher:
    """The controller's knowledge of the robots: none can have moved while it had no valid order."""

    def __init__(self, briefing: SourceBriefing) -> None:
        self._briefing = briefing
        self._updates: dict[str, RobotUpdate] = {}
        self._ordered_s: dict[str, float] = {}

    def hear(self, update: RobotUpdate, now_s: float) -> None:
        robot = update.header.source
        if self._briefing.separation_m and update.header >= self._updates.get(robot, update).header:
            self._updates[robot] = update
            self._ordered_s.setdefault(robot, now_s)  # perhaps by a controller that ran before this one

    def admit_order(self, robot: str, now_s: float) -> bool:
        """Whether the robot may be given a goal now. If so, it is taken to have one."""
        briefing = self._briefing
        if not briefing.separation_m:
            return True
        age = briefing.step_at(now_s) - briefing.step_at(self._updates[robot].header.stamp_s)
        if age > briefing.delay_steps + MISSED_UPDATES:
            return False
        self._ordered_s[robot] = now_s
        return True

    def places(self, now_s: float) -> tuple[RobotPlace, ...]:
        """The time that a robot has spent without orders is added to the time for which it stood."""
        briefing, places = self._briefing, []
        for robot, update in sorted(self._updates.items()):
            place = _place_in(update)
            still_until = briefing.step_at(place.still_until_s)
            stopped = briefing.step_at(self._ordered_s[robot]) + briefing.order_steps
            still_until += max(briefing.step_at(now_s) - max(stopped, still_until), 0)
            places.append(place._replace(still_until_s=still_until * briefing.step_s))
        return tuple(places)
