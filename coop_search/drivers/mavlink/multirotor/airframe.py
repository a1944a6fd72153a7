"""The limits of a multirotor that this driver flies."""

from coop_search.flying.briefing import Uav
from coop_search.models.motion.multirotor.model import Multirotor


def rotors_of(uav: Uav) -> Multirotor:
    """The launch has checked that it takes velocity commands."""
    assert isinstance(uav.motion, Multirotor)
    return uav.motion
