"""How fast the aircraft really turns, as a share of a coordinated turn's rate, g tan(bank) / airspeed."""

import math

from coop_search.core.messages import Odometry
from coop_search.models.motion.flight import GRAVITY_MPS2

FIRST_SHARE = 0.6  # ArduPlane's stock model gives 0.74
TRUSTED_SHARE = 0.9  # of what is measured, and at most of the ideal
LEAST_SHARE = 0.2
STEEP_SHARE = 0.6  # of the bank limit: only turns like an escape from the fence are measured
SETTLE_S = 1.5
MEMORY_S = 10.0  # of turning
LONGEST_GAP_S = 1.0


class TurnRate:
    """A running mean for each side. It is of the bank that was asked, since an autopilot may give less."""

    def __init__(self, max_bank_rad: float) -> None:
        self._steep_rad = STEEP_SHARE * max_bank_rad
        self._shares = dict.fromkeys((-1, 1), FIRST_SHARE / TRUSTED_SHARE)
        self._last: Odometry | None = None
        self._side, self._banked_s = 0, 0.0

    @property
    def share(self) -> float:
        """What the fence can count on, to either side."""
        return max(TRUSTED_SHARE * min(*self._shares.values(), 1.0), LEAST_SHARE)

    def note(self, state: Odometry, bank_rad: float, airspeed_mps: float) -> None:
        last, self._last = self._last, state
        if last is None or (elapsed_s := state.header.stamp_s - last.header.stamp_s) == 0:
            return
        side = (bank_rad >= self._steep_rad) - (bank_rad <= -self._steep_rad)
        is_same_turn = side and side == self._side and 0 < elapsed_s <= LONGEST_GAP_S
        self._side, self._banked_s = side, self._banked_s + elapsed_s if is_same_turn else 0.0
        if self._banked_s > SETTLE_S:
            turned_rad = math.remainder(last.heading_rad - state.heading_rad, math.tau)
            ideal_rad = GRAVITY_MPS2 * math.tan(bank_rad) / airspeed_mps * elapsed_s
            self._shares[side] += (turned_rad / ideal_rad - self._shares[side]) * elapsed_s / MEMORY_S
