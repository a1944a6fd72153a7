"""What a UAV team is told before it flies: everything but the world and the seed."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from coop_search.core.area import Area
from coop_search.core.arrays import Bools
from coop_search.core.errors import SettingError
from coop_search.core.fence import Fence
from coop_search.core.flight import Airframe, Flight
from coop_search.core.forecast_settings import ForecastSettings, Prior
from coop_search.core.grid import Grid
from coop_search.core.scenario import FailsafeSettings
from coop_search.core.uav_scenario import (
    GpSettings,
    PlannerSettings,
    RewardSettings,
    SensorSettings,
    TrackerSettings,
    UavScenario,
    VehicleSettings,
)


@dataclass(frozen=True)
class Uav:
    name: str
    airframe: Airframe
    sensor: SensorSettings
    altitude_m: float
    fence: Fence


@dataclass(frozen=True)
class Briefing:
    area: Area
    grid: Grid
    team: dict[str, Uav]
    step_s: float
    last_step: int
    steps_per_plan: int
    tracker: TrackerSettings
    reward: RewardSettings
    gp: GpSettings
    planner: PlannerSettings
    failsafe: FailsafeSettings
    forecast: ForecastSettings
    prior: Prior | None = None

    @classmethod
    def of(cls, scenario: UavScenario, prior: Prior | None = None) -> "Briefing":
        """The briefing of a resolved scenario."""
        assert scenario.duration_s is not None
        assert scenario.grid.cell_m is not None
        area = Area.of(scenario.area)
        team = {}
        for index, vehicle in enumerate(team_members(scenario)):
            assert vehicle.altitude_m is not None
            airframe = airframe_of(vehicle)
            fence = Fence.around(area, scenario.area.margin_m, airframe, scenario.step_s)
            team[f"uav_{index}"] = Uav(f"uav_{index}", airframe, vehicle.sensor, vehicle.altitude_m, fence)
        return cls(
            area=area,
            grid=Grid.covering(area, scenario.grid.cell_m),
            team=team,
            step_s=scenario.step_s,
            last_step=math.floor(scenario.duration_s / scenario.step_s + 1e-9),
            steps_per_plan=max(1, round(scenario.planner.period_s / scenario.step_s)),
            tracker=scenario.tracker,
            reward=scenario.reward,
            gp=scenario.gp,
            planner=scenario.planner,
            failsafe=scenario.failsafe,
            forecast=scenario.forecast,
            prior=prior,
        )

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
        top_speed_mps = uav.airframe.speed_mps + math.hypot(flight.wind_east_mps, flight.wind_north_mps)
        return uav.sensor.radius_m + top_speed_mps * self.planner.lookahead_steps * self.plan_period_s

    @cached_property
    def inside(self) -> Bools:
        """For each cell, whether its centre is in the area. Only those cells are searched and scored."""
        return self.area.contains(self.grid.centres_m())


def airframe_of(vehicle: VehicleSettings) -> Airframe:
    return Airframe(
        vehicle.speed_mps, math.radians(vehicle.max_bank_deg), math.radians(vehicle.roll_rate_dps)
    )


def team_members(scenario: UavScenario) -> list[VehicleSettings]:
    """Every UAV's settings in full: its own where written, the team's elsewhere, and a height to itself."""
    team = scenario.team
    written = [vehicle.model_dump(exclude_unset=True, exclude_none=True) for vehicle in team.vehicles]
    written += [{} for _ in range((team.count or len(written) or 2) - len(written))]
    taken_m = [own["altitude_m"] for own in written if "altitude_m" in own]
    if any(higher_m - lower_m < team.separation_m for lower_m, higher_m in pairwise(sorted(taken_m))):
        raise SettingError(
            "team.vehicles", f"two altitudes are within {team.separation_m:g} m (team.separation_m); move one"
        )
    shared = team.model_dump(include={"speed_mps", "max_bank_deg", "roll_rate_dps"})
    members = []
    for own in written:
        if "altitude_m" not in own:
            own["altitude_m"] = _lowest_free_m(team.altitude_m, team.separation_m, taken_m)
            taken_m.append(own["altitude_m"])
        sensor = scenario.sensor.model_copy(update=own.pop("sensor", {}))
        members.append(VehicleSettings.model_construct(**{**shared, **own, "sensor": sensor}))
    return members


def _lowest_free_m(floor_m: float, separation_m: float, taken_m: list[float]) -> float:
    for altitude_m in sorted(taken_m):
        if abs(altitude_m - floor_m) < separation_m:
            floor_m = altitude_m + separation_m
    return floor_m
