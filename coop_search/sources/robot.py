"""A ground robot: it places its readings on the map, shares them, and drives to its goal."""

import math

from coop_search.core.messages import Author, Inbox, Message, Odometry
from coop_search.core.source_briefing import SourceBriefing
from coop_search.core.source_messages import DriveCommand, Illuminance, Orders, Reading, RobotUpdate
from coop_search.sources.driving import drive

REPEATED_RECENT = 2  # readings that are sent again at once, for a short gap
REPEATED_OLD = 3  # and in rotation, for a long one


class Robot:
    def __init__(self, briefing: SourceBriefing, name: str) -> None:
        self._briefing = briefing
        self._name = name
        self._author = Author(name)
        self._state: Odometry | None = None
        self._log: list[Reading] = []
        self._rotation = 0
        self._orders: Orders | None = None
        self._peers: dict[str, RobotUpdate] = {}

    def sense(self, now_s: float, inbox: Inbox) -> list[Message]:
        states = inbox.of(Odometry)
        if not states:
            return []
        self._state = states[-1]
        first_recent = max(len(self._log) - REPEATED_RECENT, 0)
        for light in inbox.of(Illuminance):
            if 0 < light.illuminance < math.inf:
                stamp_s = light.header.stamp_s
                nearest = min(states, key=lambda state: abs(state.header.stamp_s - stamp_s))
                self._log.append(Reading(stamp_s, *nearest.position_m[:2], light.illuminance))
        if self._rotation >= first_recent:
            self._rotation = 0
        old = self._log[self._rotation : min(self._rotation + REPEATED_OLD, first_recent)]
        self._rotation += REPEATED_OLD
        readings = (*old, *self._log[first_recent:])
        return [RobotUpdate(self._author.header(now_s), *self._state.position_m[:2], readings)]

    def steer(self, now_s: float, inbox: Inbox) -> list[Message]:
        for orders in inbox.of(Orders):
            if self._orders is None or orders.header > self._orders.header:
                self._orders = orders
        for update in inbox.of(RobotUpdate):
            peer = update.header.source
            if peer != self._name and update.header >= self._peers.get(peer, update).header:
                self._peers[peer] = update
        return [DriveCommand(self._author.header(now_s), *self._command(now_s))]

    def _command(self, now_s: float) -> tuple[float, float]:
        """A stop, unless both the order and the robot's own position are fresh."""
        state, orders = self._state, self._orders
        if state is None or orders is None:
            return 0.0, 0.0
        goal = next((goal for goal in orders.goals if goal.robot == self._name), None)
        if (
            goal is None
            or now_s - min(state.header.stamp_s, orders.header.stamp_s) >= self._briefing.order_timeout_s
        ):
            return 0.0, 0.0
        peers_m = [(peer.x_m, peer.y_m) for _, peer in sorted(self._peers.items())]
        return drive(self._briefing, state.position_m[:2], state.heading_rad, (goal.x_m, goal.y_m), peers_m)
