"""What any UAV team is told before it flies: the place and the aircraft, but not the world or the seed."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from shapely.geometry.base import BaseGeometry

from coop_search.core.arrays import Bools
from coop_search.core.scenario import FailsafeSettings
from coop_search.core.settings import Point
from coop_search.models.motion.aircraft import Aircraft
from coop_search.models.motion.fence import Fence
from coop_search.models.motion.flight import Flight
from coop_search.models.sensors.sensor import Sensor
from coop_search.models.site.area import Area
from coop_search.models.site.grid import Grid
from coop_search.models.site.routes import Router, regions_of
from coop_search.models.site.settings import Origin
from coop_search.models.site.site import Site
from coop_search.models.site.terrain import Raster, value_at


class Base(NamedTuple):
    """Where a UAV changes its battery, how long one lasts, and how long the change takes."""

    home_m: Point
    endurance_s: float
    turnaround_s: float


@dataclass(frozen=True)
class Uav:
    """One aircraft: how it moves and sees, and where it flies.

    It keeps `altitude_m` above its floor: the ground, with the hollows filled that are too steep to follow.
    """

    name: str
    motion: Aircraft
    sensor: Sensor
    altitude_m: float
    fence: Fence
    airspace: Area  # what the fence is around
    floor: Raster
    min_clearance_m: float
    base: Base | None  # None if it flies for ever

    def height_at_m(self, x_m: float, y_m: float) -> float:
        """The z at which it flies over a place."""
        return value_at(self.floor, x_m, y_m) + self.altitude_m

    def is_grounded(self, flight: Flight) -> bool:
        """Whether it is on its pad or just above, where it sees nothing."""
        if self.base is None or not self.motion.hovers:
            return False
        return (
            flight.z_m - value_at(self.sensor.terrain.ground, flight.x_m, flight.y_m) < self.min_clearance_m
        )


@dataclass(frozen=True, kw_only=True)
class FlightBriefing:
    """The place, the team and the shared settings. Its models are the assumed ones, which may not be true."""

    site: Site
    origin: Origin | None
    grid: Grid
    team: dict[str, Uav]
    step_s: float
    last_step: int
    steps_per_plan: int
    failsafe: FailsafeSettings
    transit: bool = False  # UAVs may fly over ground that is not to be searched
    _regions: dict[tuple[Area, float, float], list[Router]] = field(default_factory=dict, init=False)

    @property
    def area(self) -> Area:
        return self.site.area

    @property
    def bounds_m(self) -> tuple[float, float, float, float]:
        return self.area.bounds_m

    @property
    def airspace(self) -> BaseGeometry:
        """The widest of any UAV's."""
        return max((uav.airspace.shape for uav in self.team.values()), key=lambda each: each.area)

    @property
    def duration_s(self) -> float:
        return self.last_step * self.step_s

    @property
    def plan_period_s(self) -> float:
        return self.steps_per_plan * self.step_s

    def airspace_of(self, uav: Uav) -> list[Router]:
        """The connected regions about whose every point the UAV can turn within its fence."""
        kind = uav.airspace, uav.motion.turn_radius_m(), uav.fence.margin_m
        if kind not in self._regions:
            self._regions[kind] = regions_of(*kind)
        return self._regions[kind]

    @cached_property
    def inside(self) -> Bools:
        """For each cell, whether its centre is in the area. Only those cells are searched and scored."""
        return self.area.contains(self.grid.centres_m())
