"""The messages of the search for a lost person. The files in msg/ explain each field."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.messages import MAX_DISTANCE_M, Message, Points
from coop_search.flying.cop import Cop
from coop_search.models.motion.flight import Flight

LOOKS_PER_PATCH = 32


class LookPatch(NamedTuple):
    """A stretch of one observer's log of looks. A later patch of the same stretch replaces an earlier one."""

    observer: str
    tile: int
    stamp_s: float
    vehicle: str
    looks: Annotated[Floats, (-1, 7)]  # the stamp, and the fields of a View

    def is_sound_at(self, time_s: float) -> bool:
        return bool(
            self.tile >= 0
            and 0 < len(self.looks) <= LOOKS_PER_PATCH
            and self.looks[:, 0].max() <= self.stamp_s <= time_s + 1
            and np.abs(self.looks).max() < MAX_DISTANCE_M
        )


class Sighting(NamedTuple):
    """A place where the subject may have been detected."""

    name: str
    stamp_s: float
    x_m: float
    y_m: float
    radius_m: float
    probability: float
    confirmed: bool

    @property
    def place_m(self) -> tuple[float, float]:
        return self.x_m, self.y_m


@dataclass(frozen=True, slots=True)
class SearchUpdate(Message):
    """A UAV's part of the common operating picture."""

    topic = "search_updates"

    flight: Flight
    patches: tuple[LookPatch, ...]
    sightings: tuple[Sighting, ...]
    is_out: bool
    is_home: bool
    battery: int
    left_s: float
    route_s: float
    route_left_m: float

    def is_sound(self) -> bool:
        return (
            Message.is_sound(self)
            and all(patch.is_sound_at(self.header.stamp_s) for patch in self.patches)
            and all(each.radius_m > 0 and 0 < each.probability < 1 for each in self.sightings)
        )


SearchCop = Cop[SearchUpdate, LookPatch]


class SearchRoute(NamedTuple):
    """Corners for one UAV to fly through."""

    vehicle: str
    stamp_s: float
    corners_m: Points
    lasts: bool  # it is taken up again after a change of battery
    lands: bool  # at its end the UAV changes its battery


@dataclass(frozen=True, slots=True)
class SearchRoutes(Message):
    """The routes that have yet to reach their UAVs, and any find. It also shows that the link is up."""

    topic = "search_routes"

    routes: tuple[SearchRoute, ...]
    finds: tuple[Sighting, ...]

    def is_sound(self) -> bool:
        return Message.is_sound(self) and all(len(route.corners_m) for route in self.routes)


@dataclass(frozen=True, slots=True)
class SubjectTruth(Message):
    """Where the subject really is. Only the recorder reads it."""

    topic = "truth/subject"

    positions_m: Points  # none for a subject who is off the map
