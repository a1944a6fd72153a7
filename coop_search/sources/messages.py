"""The messages of the source search. The files in msg/ explain each field."""

from dataclasses import dataclass
from typing import NamedTuple

from coop_search.core.messages import Message


class Reading(NamedTuple):
    """A reading placed on the map. Its robot and its stamp identify it."""

    stamp_s: float
    x_m: float
    y_m: float
    illuminance: float  # for other fields than light, counts or dBm
    exposure_s: float = 1.0


@dataclass(frozen=True, slots=True)
class RobotUpdate(Message):
    """A robot's part of the common operating picture: its place, new readings and some old ones again."""

    topic = "cop_updates/robots"

    x_m: float
    y_m: float
    readings: tuple[Reading, ...]
    still_until_s: float = 0.0


class RobotGoal(NamedTuple):
    """A place for one robot to drive to."""

    robot: str
    x_m: float
    y_m: float


class RobotPlace(NamedTuple):
    """A robot is here until that time, and after it no farther than its top speed takes it."""

    robot: str
    x_m: float
    y_m: float
    still_until_s: float


@dataclass(frozen=True, slots=True)
class Orders(Message):
    """Where each robot is to drive. One that is not listed stops."""

    topic = "orders"

    goals: tuple[RobotGoal, ...]
    places: tuple[RobotPlace, ...] = ()


class SourceEstimate(NamedTuple):
    """One source, as the controller believes it to be."""

    x_m: float
    y_m: float
    intensity: float
    radius_m: float  # holds the source with 95% probability; 0 if the strategy cannot say
    probability: float = 0.0


class Verdict:
    """What a team claims when it stops."""

    FOUND, NONE, UNSURE = "found", "none", "unsure"


@dataclass(frozen=True, slots=True)
class SourceEstimates(Message):
    """Where the controller believes the sources are, the target first."""

    topic = "estimates"

    sources: tuple[SourceEstimate, ...]
    verdict: str = Verdict.FOUND
    fits: bool = True
