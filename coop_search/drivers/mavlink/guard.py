"""The fence once more, for an aircraft that is clumsier than the search's model of it."""

import math

from coop_search.core.briefing import Uav
from coop_search.core.fence import safe_bank_rad
from coop_search.core.flight import Airframe
from coop_search.core.messages import Odometry
from coop_search.targets.navigation import Navigation

DELAY_S = 0.5  # from a command to the start of the roll
STEP_S = 0.5
ROLL_RATE_RADPS = math.radians(15)
TURN_SHARE = 0.9  # of a coordinated turn's rate


def clumsy_airframe(airframe: Airframe, airspeed_mps: float) -> Airframe:
    bank_rad = math.atan(TURN_SHARE * math.tan(airframe.max_bank_rad))
    return Airframe(airspeed_mps, bank_rad, min(airframe.roll_rate_radps, ROLL_RATE_RADPS))


def guarded_bank_rad(
    uav: Uav, state: Odometry, airspeed_mps: float, wish_rad: float, hold_s: float, now_s: float
) -> float:
    """The wish, unless it would end at the fence, even if the autopilot had to keep it for `hold_s`."""
    full_rad, clumsy = uav.airframe.max_bank_rad, clumsy_airframe(uav.airframe, airspeed_mps)
    navigation = Navigation(clumsy)
    navigation.note(state)
    flight = navigation.at(max(now_s, state.header.stamp_s) + DELAY_S, math.inf)
    assert flight is not None
    bank_rad = wish_rad / full_rad * clumsy.max_bank_rad
    for duration_s in (hold_s, STEP_S):
        bank_rad = safe_bank_rad(flight, clumsy, uav.fence, bank_rad, duration_s)
    return bank_rad / clumsy.max_bank_rad * full_rad
