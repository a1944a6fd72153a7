"""What a plan must know of an autopilot: where its legs may lie, and how it flies them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.geometry.base import BaseGeometry

from coop_search.core.arrays import Floats
from coop_search.flying.briefing import Uav
from coop_search.models.motion.flight import Flight
from coop_search.models.site.routes import Router

TICK_S = 0.5


class Track:
    """A flight in time, from 0 s. Most are tried only for their duration, so states are made when read."""

    def __init__(self, times_s: Floats, make_states: Callable[[], ArrayLike]) -> None:
        self.times_s, self._make_states = times_s, make_states

    @classmethod
    def of_ticks(cls, count: int, make_states: Callable[[], ArrayLike]) -> "Track":
        return cls(np.linspace(0, (count - 1) * TICK_S, count), make_states)

    @cached_property
    def states(self) -> Floats:
        """Rows of the fields of a Flight."""
        return np.array(self._make_states())

    @property
    def duration_s(self) -> float:
        return float(self.times_s[-1])


class Autopilot(ABC):
    """One UAV in AUTO or Mission mode, with the default tuning of ArduPilot or PX4."""

    def __init__(
        self, uav: Uav, allowed: BaseGeometry, takeoff_m: Floats, wind_mps: tuple[float, float]
    ) -> None:
        """`allowed` is what both the fence and the UAV's airspace allow. `takeoff_m` has a z."""
        self.uav, self.allowed, self.takeoff_m = uav, allowed, takeoff_m
        self._in_wind = Flight(0.0, 0.0, 0.0, 0.0, *wind_mps)

    @property
    def home_m(self) -> Floats:
        """Where its missions begin and end."""
        return self.takeoff_m[:2]

    @property
    def loiter_radius_m(self) -> float:
        return 0.0

    @abstractmethod
    def routers(self) -> Iterator[Router]:
        """The regions for its legs, from the widest to the safest."""

    @abstractmethod
    def tolerance_m(self) -> float:
        """How far its legs may lie from the simulated path."""

    @abstractmethod
    def acceptance_m(self, waypoints_m: Floats) -> Floats:
        """How far before each waypoint it turns to the next."""

    @abstractmethod
    def fly(self, waypoints_m: Floats) -> Track:
        """From home to home. The waypoints are rows of x, y and z."""

    @abstractmethod
    def resting(self) -> Floats:
        """A state at home."""

    @abstractmethod
    def wait(self, before: Floats, after: Floats, duration_s: float) -> Track:
        """At home, from the last state of one flight to the first of the next."""

    @abstractmethod
    def extra_s(self, waypoints_m: Floats) -> float:
        """The flight time that `fly` leaves out."""

    def is_clear(self, track: Track) -> bool:
        """Whether the flight keeps clear of the edges, as its legs do."""
        return True

    def trimmed_m(self, corners_m: Floats) -> Floats:
        """Without the corners at either end that it would not fly to from home."""
        return corners_m

    def _inside(self, distance_m: float, near_m: Floats) -> Router | None:
        """The part nearest to a place of what lies so far inside the edges."""
        inner = self.allowed.buffer(-distance_m, quad_segs=3).simplify(distance_m / 100)
        parts = shapely.get_parts(inner)
        return None if inner.is_empty else Router(min(parts, key=shapely.Point(near_m[:2]).distance))
