"""The settings of a UAV search."""

from typing import Literal, Self

from pydantic import Field, model_validator

from coop_search.core.errors import SettingError
from coop_search.core.forecast_settings import ForecastSettings
from coop_search.core.place_settings import AreaSettings
from coop_search.core.scenario import Scenario
from coop_search.core.settings import Point, Settings
from coop_search.core.traffic_settings import TrafficSettings

PAPER_DURATION_S = 550.0
MAX_STEPS = 1_000_000
MAX_UAVS = 128
MAX_WINDY_STEP_S = 2


class CampSettings(Settings):
    count: int = Field(2, ge=1, le=100, description="Number of camps")
    targets: int = Field(10, ge=1, le=10_000, description="Targets in each camp")
    radius_m: float = Field(400.0, gt=0, le=1e6, description="How far targets wander from their camp")
    max_speed_mps: float = Field(8.0, ge=0, le=100, description="Top speed of a target")
    separation_m: float = Field(
        2500.0, ge=0, description="Least distance between camps, or as near to it as the area allows"
    )


class WorldSettings(Settings):
    kind: Literal["chatsworth", "camps", "traffic", "real"] = Field(
        "chatsworth",
        description="chatsworth (bundled), camps, traffic (traffic.file), or real (with drivers)",
    )
    camps: CampSettings = CampSettings()
    wind_mps: Point = Field((0.0, 0.0), description="Steady wind, as its velocity east and north")


class GridSettings(Settings):
    cell_m: float | None = Field(
        None, ge=1, le=1e5, description="Side of a map cell; 100 m, or a third of the sensor's radius if less"
    )


class SensorSettings(Settings):
    radius_m: float = Field(650.0, ge=3, le=1e5, description="Radius of the footprint on the ground")
    range_noise_m: float = Field(5.0, ge=0, le=1e3, description="Standard deviation of range")
    azimuth_noise_deg: float = Field(1.0, ge=0, le=20, description="Standard deviation of azimuth")
    detection_probability: float = Field(1.0, gt=0, le=1, description="Chance to detect a target in view")
    false_alarms: float = Field(0.0, ge=0, le=1000, description="Mean number of false detections per scan")


class AircraftSettings(Settings):
    speed_mps: float = Field(30.0, ge=1, le=300, description="Airspeed")
    max_bank_deg: float = Field(30.0, ge=1, le=80, description="Bank limit")
    roll_rate_dps: float = Field(45.0, ge=1, le=720, description="Roll-rate limit, in degrees per second")


class VehicleSettings(AircraftSettings):
    """One UAV's departures from the team's settings: only the keys that are written count."""

    sensor: SensorSettings = SensorSettings()
    altitude_m: float | None = Field(None, gt=0, le=20_000, description="Height above the ground")
    start_m: Point | None = Field(None, description="Start, east and north; by default the seed picks it")
    heading_deg: float | None = Field(None, description="Heading at the start, anticlockwise from east")


class TeamSettings(AircraftSettings):
    count: int | None = Field(
        None, ge=1, le=MAX_UAVS, description="Number of UAVs; 2, or the length of team.vehicles"
    )
    altitude_m: float = Field(100.0, gt=0, le=20_000, description="Height of the lowest UAV")
    separation_m: float = Field(15.0, ge=0, le=1000, description="Least height between any two UAVs")
    vehicles: tuple[VehicleSettings, ...] = Field(
        (), max_length=MAX_UAVS, description="Settings of single UAVs, in order from uav_0"
    )


class TrackerSettings(Settings):
    acceleration_noise: float = Field(
        6.0, gt=0, le=1e4, description="Spectral density of targets' acceleration, in m^2/s^3"
    )
    speed_spread_mps: float = Field(
        12.0, gt=0, le=300, description="Standard deviation of each part of a new target's velocity"
    )
    gate_probability: float = Field(0.9995, ge=0.5, lt=1, description="Share of true detections in the gate")
    confirm_hits: int = Field(2, ge=1, le=100, description="Least detections that confirm a track")
    coast_s: float = Field(5.0, ge=0, le=3600, description="How long a track outlives its last detection")


class RewardSettings(Settings):
    initial_counts: tuple[float, ...] = Field(
        (0.0, 1.0), min_length=1, max_length=100, description="Counts that each cell starts with"
    )
    growth_s: float = Field(200.0, ge=0.1, le=1e6, description="Time constant of a cell's regrowth")
    maximum: float = Field(1.0, ge=1e-6, le=1e6, description="Reward ceiling of the best cell")


class GpSettings(Settings):
    length_scale_m: float = Field(500.0, ge=1, le=1e5, description="Length scale of the Laplacian kernel")
    signal_variance: float = Field(0.1, ge=1e-4, le=1e3, description="Variance of the kernel")
    noise_floor: float = Field(0.01, ge=1e-4, le=1e3, description="Least variance of a cell's counts")


class PlannerSettings(Settings):
    period_s: float = Field(3.0, gt=0, le=60, description="Time between plans, and of one look-ahead step")
    lookahead_steps: int = Field(10, ge=1, le=20, description="Steps in the horizon")
    separation_m: float = Field(
        300.0, ge=0, description="Spread of candidate paths at which the rollout turns greedy"
    )
    aboard: bool = Field(False, description="Each UAV maps and plans for itself, with no ground nodes")


class UavScenario(Scenario):
    job: Literal["uav"] = Field("uav", description="uav or source")
    strategy: str = Field("gp", description="How the team searches")
    duration_s: float | None = Field(
        None, gt=0, le=7 * 86_400, description="Length of the mission; 550 s, or the traffic's if less"
    )
    step_s: float = Field(1.0, ge=0.01, le=10, description="Time between scans")
    world: WorldSettings = WorldSettings()
    traffic: TrafficSettings = TrafficSettings()
    area: AreaSettings = AreaSettings()
    grid: GridSettings = GridSettings()
    team: TeamSettings = TeamSettings()
    sensor: SensorSettings = SensorSettings()
    tracker: TrackerSettings = TrackerSettings()
    reward: RewardSettings = RewardSettings()
    gp: GpSettings = GpSettings()
    forecast: ForecastSettings = ForecastSettings()
    planner: PlannerSettings = PlannerSettings()

    @model_validator(mode="after")
    def _check_agreement(self) -> Self:
        if (self.duration_s or 0) / self.step_s > MAX_STEPS:
            raise SettingError("duration_s", f"is over {MAX_STEPS:,} steps; shorten it or raise step_s")
        if (self.duration_s or self.step_s) < self.step_s:
            raise SettingError("duration_s", f"is under one step; make it at least {self.step_s:g}")
        if self.team.count is not None and self.team.count < len(self.team.vehicles):
            raise SettingError("team.count", "is less than the length of team.vehicles; raise it or drop it")
        if min(self.reward.initial_counts) < 0:
            raise SettingError("reward.initial_counts", "holds a negative count; use counts of 0 or more")
        if self.step_s > MAX_WINDY_STEP_S and (any(self.world.wind_mps) or self.world.kind == "real"):
            raise SettingError(
                "step_s", f"is too long to hold the fence in a wind; use {MAX_WINDY_STEP_S} or less"
            )
        if self.world.kind == "traffic" and self.traffic.file is None:
            raise SettingError("world.kind", "is traffic, but there is no file; give --traffic FILE")
        return self
