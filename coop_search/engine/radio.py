"""A simulated radio link: range, loss, delay and outages."""

import math
from bisect import bisect_right
from collections import deque
from collections.abc import Iterable
from hashlib import blake2b

from coop_search.core.messages import Message, Odometry
from coop_search.core.scenario import LinkSettings
from coop_search.core.settings import Point

KEPT_POSITIONS = 256


class Radio:
    """One node's receiver. A message's fate is a hash of what it is, so both hosts lose the same ones."""

    def __init__(self, settings: LinkSettings, seed: int, node: str) -> None:
        self._settings, self._seed, self._node = settings, seed, node
        self._base_m = settings.base_m
        self._trails: dict[str, deque[tuple[float, Point]]] = {}
        self._in_the_air: list[Message] = []

    def receive(self, now_s: float, sent: Iterable[Message]) -> list[Message]:
        """What arrives by now. Other vehicles' odometry only tells the radio where they are."""
        arrived, over_the_air = [], []
        for message in sent:
            if isinstance(message, Odometry):
                trail = self._trails.setdefault(message.header.source, deque(maxlen=KEPT_POSITIONS))
                trail.append((message.header.stamp_s, message.position_m[:2]))
            if message.header.source == self._node:
                arrived.append(message)
            elif not message.onboard:
                over_the_air.append(message)
        if self._base_m is None and self._trails:
            x_m, y_m = zip(*(trail[0][1] for trail in self._trails.values()), strict=True)
            self._base_m = (math.fsum(x_m) / len(x_m), math.fsum(y_m) / len(y_m))

        in_the_air = self._in_the_air + list(filter(self._gets_through, over_the_air))
        due_s = now_s - self._settings.delay_s + 1e-9 if self._settings.delay_s else math.inf
        self._in_the_air = [message for message in in_the_air if message.header.stamp_s > due_s]
        return arrived + [message for message in in_the_air if message.header.stamp_s <= due_s]

    def _gets_through(self, message: Message) -> bool:
        settings, (stamp_s, source, sequence) = self._settings, message.header
        for outage in settings.outages:
            if outage.start_s <= stamp_s < outage.end_s and (source in outage.nodes) != (
                self._node in outage.nodes
            ):
                return False
        if (
            settings.range_m
            and math.dist(*(self._place_m(end, stamp_s) for end in (source, self._node))) > settings.range_m
        ):
            return False
        name = f"{self._seed} {source} {self._node} {message.topic} {sequence}"
        return int.from_bytes(blake2b(name.encode(), digest_size=8).digest()) >= settings.loss * 2**64

    def _place_m(self, node: str, time_s: float) -> Point:
        trail = self._trails.get(node)
        if trail is None:
            return self._base_m or (0.0, 0.0)
        return trail[max(bisect_right(trail, time_s, key=lambda fix: fix[0]) - 1, 0)][1]
