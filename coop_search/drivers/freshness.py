"""Rejecting messages that are late, repeated or out of order."""

import math
from collections import deque
from collections.abc import Callable
from typing import Generic

from coop_search.core.duty import GRACE_S
from coop_search.core.messages import AnyMessage

CLOCK_MEMORY_S = 10.0
REBOOT_S = 2.0  # after this long with only older stamps, the sender's clock has been set back


class RemoteClock:
    """Turns one stream's stamps into our time, taking its quickest recent message to have had no delay."""

    def __init__(self) -> None:
        self._remote_s = self._heard_s = -math.inf
        self._offsets: deque[tuple[float, float]] = deque()  # when heard, and the offset; both rise

    @property
    def offset_s(self) -> float:
        """Our time minus the sender's."""
        return self._offsets[0][1] if self._offsets else 0.0

    def local_s(self, remote_s: float, now_s: float) -> float | None:
        """None for a message that is repeated, out of order or stale."""
        if remote_s < self._remote_s and now_s - self._heard_s > REBOOT_S:
            self._offsets.clear()
        elif remote_s <= self._remote_s:
            return None
        self._remote_s, self._heard_s = remote_s, now_s
        while self._offsets and self._offsets[-1][1] >= now_s - remote_s:
            self._offsets.pop()
        self._offsets.append((now_s, now_s - remote_s))
        while self._offsets[0][0] < now_s - CLOCK_MEMORY_S:
            self._offsets.popleft()
        stamp_s = remote_s + self.offset_s
        return stamp_s if now_s - stamp_s <= GRACE_S else None


class CommandGate(Generic[AnyMessage]):
    """Keeps the newest command that may reach an actuator, until a second after the next was due."""

    def __init__(self, step_s: float, is_in_range: Callable[[AnyMessage], bool]) -> None:
        self._life_s, self._is_in_range = step_s + GRACE_S, is_in_range
        self._command: AnyMessage | None = None

    def admit(self, command: AnyMessage, now_s: float) -> bool:
        stamp_s = command.header.stamp_s
        is_newest = self._command is None or stamp_s > self._command.header.stamp_s
        # A clock that was set back leaves the last command in the future.
        is_news = (is_newest or self.current(now_s) is None) and abs(now_s - stamp_s) <= GRACE_S
        admitted = is_news and command.is_sound() and self._is_in_range(command)
        if admitted:
            self._command = command
        return admitted

    def current(self, now_s: float) -> AnyMessage | None:
        if self._command and -GRACE_S <= now_s - self._command.header.stamp_s <= self._life_s:
            return self._command
        return None
