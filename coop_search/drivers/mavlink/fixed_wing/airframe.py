"""The limits of an aircraft that this driver flies."""

from coop_search.flying.briefing import Uav
from coop_search.models.motion.fixed_wing.model import FixedWing


def wing_of(uav: Uav) -> FixedWing:
    """The launch has checked that it takes bank commands."""
    assert isinstance(uav.motion, FixedWing)
    return uav.motion
