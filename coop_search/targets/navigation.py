"""Where a UAV is, or was when it scanned, from odometry that may come late, twice or out of order."""

import math
from collections import deque

from coop_search.core.flight import Airframe, Flight, fly
from coop_search.core.messages import Odometry

KEPT_STATES = 200
MAX_WIND_SHARE = 0.7  # of the airspeed; more is taken for an error in the odometry
HOVERING_SHARE = 0.2  # of the airspeed; no such wind slows a flying wing to this over the ground


class Navigation:
    """A UAV's recent states, and dead reckoning from them."""

    def __init__(self, airframe: Airframe) -> None:
        self.is_hovering = False
        self._airframe = airframe
        self._states: deque[tuple[float, Flight]] = deque(maxlen=KEPT_STATES)

    def note(self, state: Odometry) -> None:
        """The wind is what the ground velocity has beyond the airspeed along the nose."""
        if self._states and state.header.stamp_s <= self._states[-1][0]:
            return
        self.is_hovering = is_hovering(state, self._airframe.speed_mps)
        heading_rad, speed_mps = state.heading_rad, self._airframe.speed_mps
        east_mps, north_mps = state.ground_velocity_mps
        east_mps -= speed_mps * math.cos(heading_rad)
        north_mps -= speed_mps * math.sin(heading_rad)
        share = 1 / max(math.hypot(east_mps, north_mps) / (MAX_WIND_SHARE * speed_mps), 1.0)
        bank_rad = min(max(state.bank_rad, -self._airframe.max_bank_rad), self._airframe.max_bank_rad)
        flight = Flight(*state.position_m[:2], heading_rad, bank_rad, share * east_mps, share * north_mps)
        self._states.append((state.header.stamp_s, flight))

    def at(self, time_s: float, max_age_s: float) -> Flight | None:
        """Dead reckoning from the last state before that time, if it is recent enough."""
        for stamp_s, flight in reversed(self._states):
            if stamp_s <= time_s:
                return (
                    coast(flight, self._airframe, time_s - stamp_s) if time_s - stamp_s <= max_age_s else None
                )
        return None


def is_hovering(state: Odometry, airspeed_mps: float) -> bool:
    """Whether it is too slow to be flying as a fixed wing. So is one that stands on the ground."""
    return math.hypot(*state.ground_velocity_mps) < HOVERING_SHARE * airspeed_mps


def coast(flight: Flight, airframe: Airframe, duration_s: float) -> Flight:
    """Where the UAV gets to if it holds its bank."""
    return fly(flight, airframe, flight.bank_rad, duration_s) if duration_s > 0 else flight
