"""Where a UAV is, or was when it scanned, from odometry that may come late, twice or out of order."""

import math
from collections import deque
from collections.abc import Iterable, Iterator

from coop_search.core.duty import GRACE_S
from coop_search.core.messages import AnyMessage, Inbox, Odometry
from coop_search.models.motion.aircraft import Aircraft
from coop_search.models.motion.flight import Flight

KEPT_STATES = 200
DEAD_RECKONING_S = 2.0


class Navigation:
    """A UAV's recent states, and dead reckoning from them."""

    def __init__(self, motion: Aircraft) -> None:
        self.is_flying = True
        self._motion = motion
        self._states: deque[tuple[float, Flight]] = deque(maxlen=KEPT_STATES)
        self._scanned_s = -math.inf

    def hear(self, inbox: Inbox) -> None:
        for state in inbox.of(Odometry):
            self.note(state)

    def now(self, now_s: float, step_s: float) -> Flight | None:
        """None if the odometry has stopped."""
        return self.at(now_s, step_s + DEAD_RECKONING_S)

    def new_scans(self, scans: Iterable[AnyMessage]) -> Iterator[tuple[AnyMessage, Flight]]:
        """Each scan once, with the state at its stamp. Those that cannot be placed are left out."""
        for scan in scans if self.is_flying else ():
            stamp_s = scan.header.stamp_s
            if stamp_s > self._scanned_s and (flight := self.at(stamp_s, GRACE_S)):
                self._scanned_s = stamp_s
                yield scan, flight

    def note(self, state: Odometry) -> None:
        if not self._states or state.header.stamp_s > self._states[-1][0]:
            self.is_flying = self._motion.fits(state)
            stamp_s, flight = state.header.stamp_s, self._motion.flight_of(state)
            if self._states:
                flight = self._motion.smoothed(self._states[-1][1], flight, stamp_s - self._states[-1][0])
            self._states.append((stamp_s, flight))

    def at(self, time_s: float, max_age_s: float) -> Flight | None:
        """Dead reckoning from the last state before that time, if it is recent enough."""
        for stamp_s, flight in reversed(self._states):
            if stamp_s <= time_s:
                return self._motion.coast(flight, time_s - stamp_s) if time_s - stamp_s <= max_age_s else None
        return None
