"""The parts of messages that any UAV team sends."""

from typing import NamedTuple

from coop_search.core.arrays import Floats
from coop_search.core.messages import Points


class Plan(NamedTuple):
    """Commands to hold for `step_s` each, from the message's stamp on, and where each one ends."""

    vehicle: str
    step_s: float
    commands: Floats  # the numbers of each in turn; for a fixed wing, banks
    path_m: Points
    blind: bool = False  # nothing learned later would change it, so it never goes stale
