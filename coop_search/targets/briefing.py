"""What a UAV team is told before it flies: everything but the world and the seed."""

import math
from dataclasses import dataclass
from functools import cached_property

from coop_search.core.arrays import Bools
from coop_search.core.scenario import FailsafeSettings
from coop_search.models.motion.aircraft import Aircraft
from coop_search.models.motion.fence import Fence
from coop_search.models.motion.flight import Flight
from coop_search.models.sensors.sensor import Sensor
from coop_search.models.site.area import Area
from coop_search.models.site.grid import Grid
from coop_search.models.site.routes import Router
from coop_search.models.site.settings import Origin
from coop_search.models.site.site import Site
from coop_search.targets.settings import PlannerSettings, RewardSettings, TrackerSettings


@dataclass(frozen=True)
class Uav:
    """One aircraft: how it moves and sees, its height above the ground, and the fence around it."""

    name: str
    motion: Aircraft
    sensor: Sensor
    altitude_m: float
    fence: Fence


@dataclass(frozen=True)
class Briefing:
    """The place, the team and the shared settings. Its models are the assumed ones, which may not be true."""

    site: Site
    origin: Origin | None
    grid: Grid
    team: dict[str, Uav]
    step_s: float
    last_step: int
    steps_per_plan: int
    tracker: TrackerSettings
    reward: RewardSettings
    planner: PlannerSettings
    failsafe: FailsafeSettings

    @property
    def area(self) -> Area:
        return self.site.area

    @property
    def bounds_m(self) -> tuple[float, float, float, float]:
        return self.area.bounds_m

    @property
    def duration_s(self) -> float:
        return self.last_step * self.step_s

    @property
    def plan_period_s(self) -> float:
        return self.steps_per_plan * self.step_s

    def horizon_reach_m(self, name: str, flight: Flight) -> float:
        """How far from where it is a UAV could see within the planner's horizon."""
        uav = self.team[name]
        top_speed_mps = uav.motion.speed_mps + math.hypot(flight.wind_east_mps, flight.wind_north_mps)
        return uav.sensor.radius_m + top_speed_mps * self.planner.lookahead_steps * self.plan_period_s

    def airspace_of(self, uav: Uav) -> list[Router]:
        """The connected regions about whose every point the UAV can turn within its fence."""
        return self.site.regions(uav.motion.turn_radius_m(), uav.fence.margin_m)

    @cached_property
    def inside(self) -> Bools:
        """For each cell, whether its centre is in the area. Only those cells are searched and scored."""
        return self.area.contains(self.grid.centres_m())
