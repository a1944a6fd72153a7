"""Texts for the pilot's ground station."""

from coop_search.drivers.mavlink.consent import CAUSE_S
from coop_search.drivers.mavlink.link import Link

SETTLE_S = CAUSE_S + 0.1


class Announcer:
    """Says each state once, when it has lasted a moment."""

    def __init__(self, link: Link, name: str) -> None:
        self._link, self._name = link, name
        self._state = self._said = ""
        self._since_s = 0.0

    def update(self, state: str, now_s: float) -> None:
        if state != self._state:
            self._state, self._since_s = state, now_s
        if abs(now_s - self._since_s) >= SETTLE_S:
            self.say(state)

    def say(self, text: str) -> None:
        if text != self._said:
            self._said = text
            self._link.tell_pilot(f"{self._name}: {text}")
