"""The settings that every job with UAVs has."""

from typing import Any, Self

from pydantic import Field, model_validator

from coop_search.core.errors import SettingError
from coop_search.core.scenario import Scenario
from coop_search.core.settings import Point, Settings, departures_from
from coop_search.models.settings import AircraftSettings, SensorModelSettings, SensorSettings
from coop_search.models.site.settings import AreaSettings, TerrainSettings

MAX_STEPS = 1_000_000
MAX_UAVS = 128
MAX_WINDY_STEP_S = 2


class TrueAircraftSettings(departures_from(AircraftSettings)):  # type: ignore[misc]
    """Where the simulated aircraft differ from what the searchers assume."""


class TrueSensorSettings(departures_from(SensorModelSettings)):  # type: ignore[misc]
    """Where the simulated sensors differ from what the searchers assume."""


class AerialWorldSettings(Settings):
    """The truth, which searchers are not told."""

    kind: str
    wind_mps: Point = Field((0.0, 0.0), description="Steady wind, as its velocity east and north")
    team: TrueAircraftSettings = TrueAircraftSettings()
    sensor: TrueSensorSettings = TrueSensorSettings()


class GridSettings(Settings):
    """The map's cells."""

    cell_m: float | None = Field(
        None,
        ge=1,
        le=1e5,
        description="Side of a map cell; by default chosen from the job, the sensor and the area",
    )


class FlownAircraftSettings(AircraftSettings):
    """What the team and a single UAV may both set."""

    min_clearance_m: float | None = Field(
        None,
        gt=0,
        le=20_000,
        description="Minimum height above the ground in flight; by default 30, or half the altitude if "
        "that is less",
    )
    home_m: Point | None = Field(
        None, description="Where UAVs start, unless they have a start_m, and where they change batteries"
    )


class VehicleSettings(FlownAircraftSettings):
    """One UAV's departures from the team's settings: only the keys that are written count."""

    sensor: SensorSettings = SensorSettings()
    altitude_m: float | None = Field(None, gt=0, le=20_000, description="Height above the ground")
    start_m: Point | None = Field(None, description="Start, east and north; by default the seed picks it")
    heading_deg: float | None = Field(None, description="Heading at the start, anticlockwise from east")


class TeamSettings(FlownAircraftSettings):
    """The UAVs: what they share, and where single ones differ."""

    count: int | None = Field(
        None, ge=1, le=MAX_UAVS, description="Number of UAVs; by default 2, or the length of team.vehicles"
    )
    altitude_m: float = Field(100.0, gt=0, le=20_000, description="Height of the lowest UAV above the ground")
    separation_m: float = Field(
        15.0,
        ge=0,
        le=1000,
        description="Minimum distance between two UAVs, either vertically or horizontally",
    )
    vehicles: tuple[VehicleSettings, ...] = Field(
        (), max_length=MAX_UAVS, description="Settings of single UAVs, in order from uav_0"
    )


class AerialScenario(Scenario):
    """The place, the team and the clock."""

    duration_s: float | None
    step_s: float = Field(1.0, ge=0.01, le=10, description="Time between scans")
    world: AerialWorldSettings
    area: AreaSettings = AreaSettings()
    terrain: TerrainSettings = TerrainSettings()
    grid: GridSettings = GridSettings()
    team: TeamSettings = TeamSettings()
    sensor: SensorSettings = SensorSettings()

    @model_validator(mode="after")
    def _check_agreement(self) -> Self:
        if (self.duration_s or 0) / self.step_s > MAX_STEPS:
            raise SettingError("duration_s", f"is over {MAX_STEPS:,} steps; shorten it or raise step_s")
        if (self.duration_s or self.step_s) < self.step_s:
            raise SettingError("duration_s", f"is under one step; make it at least {self.step_s:g}")
        if self.team.count is not None and self.team.count < len(self.team.vehicles):
            raise SettingError("team.count", "is less than the length of team.vehicles; raise it or drop it")
        if self.step_s > MAX_WINDY_STEP_S and (any(self.world.wind_mps) or self.world.kind == "real"):
            raise SettingError(
                "step_s",
                f"is too long to keep UAVs inside the area in a wind; use {MAX_WINDY_STEP_S} or less",
            )
        return self

    def kinds(self) -> list[dict[str, Any]]:
        """The settings of one UAV for each pairing of an aircraft and a sensor in the team."""
        written = [{}, *(vehicle.model_dump(exclude_unset=True) for vehicle in self.team.vehicles)]
        kinds = {
            (own.get("kind", self.team.kind), own.get("sensor", {}).get("kind", self.sensor.kind))
            for own in written
        }
        return [{"kind": kind, "sensor": {"kind": sensor}} for kind, sensor in sorted(kinds)]
