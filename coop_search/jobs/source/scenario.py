"""The settings of a source search."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from coop_search.core.scenario import JOB_CHOICES, Scenario
from coop_search.core.settings import Point, Settings

MAX_STEPS = 100_000
MAX_ROBOTS = 128
MAX_SOURCES = 100

Side = Annotated[float, Field(ge=0.01, le=1e6)]
Length = Annotated[float, Field(ge=1e-5, le=1e6)]
Ratio = Annotated[float, Field(ge=1e-3, le=1)]
Strength = Annotated[float, Field(ge=1e-12, le=1e12)]
Falloff = Annotated[float, Field(ge=1, le=6)]
Speed = Annotated[float, Field(ge=-100, le=100)]
Coordinate = Annotated[float, Field(ge=-1e7, le=1e7)]


class GroundSettings(Settings):
    """The rectangle or the floor plan that is searched."""

    size_m: Side | tuple[Side, Side] | None = Field(
        None, description="Side of a square, or [width, height]; by default 1"
    )
    corner_m: tuple[Coordinate, Coordinate] = Field(
        (0.0, 0.0), description="South-west corner of that rectangle"
    )
    file: Path | None = Field(None, description="Instead of a size: a floor plan, as a Nav2 map.yaml")
    keepout_file: Path | None = Field(None, description="A Nav2 keep-out mask for that floor plan")


class FieldSettings(Settings):
    """The true sources. Of these settings, searchers are told only the kind, and those of the air."""

    kind: str = Field(
        "light", description="light, radiation, radio, gas, or a kind from an installed package"
    )
    sources: int | None = Field(
        None,
        ge=0,
        le=MAX_SOURCES,
        description="Number of sources; by default the length of field.positions_m, or 4 for light, or "
        "else 1",
    )
    intensity: Strength | None = Field(
        None,
        description="Strongest source's level at 1 m, in lx, counts/s or mW; by default 1 for light, or "
        "else chosen for the area",
    )
    decoy_ratio: float = Field(
        0.3, ge=1e-3, lt=1, description="Intensity of each other source, as a share of the target's"
    )
    altitude_m: Length | None = Field(
        None,
        description="Height of the sources above the sensors; for light, by default 0.1 of the area's "
        "longer side",
    )
    falloff: Falloff = Field(
        2.0,
        description="Exponent of the fall-off with distance: 2 for a bare lamp, 3 for a lux meter that "
        "faces up",
    )
    background: float | None = Field(
        None,
        ge=0,
        le=100,
        description="Background level, as a share of the strongest source's peak; by default 0 lx, 2 "
        "counts/s or -100 dBm",
    )
    wall_loss_db: float | None = Field(
        None,
        ge=0,
        le=30,
        description="Loss at each wall; by default 15 for light, 3 for radiation, 5 for radio",
    )
    shadowing_db: float | None = Field(
        None,
        ge=0,
        le=20,
        description="Standard deviation of shadowing, a fixed spatial pattern of gain and loss; by "
        "default 4 for radio, or else 0",
    )
    wind_mps: tuple[Speed, Speed] | None = Field(
        None, description="For gas: the air's velocity, east and north; in simulation, by default [2, 0]"
    )
    diffusivity_m2ps: Length | None = Field(
        None, description="For gas: turbulent diffusivity; by default 1 for every 80 m of the area's length"
    )
    lifetime_s: Length | None = Field(
        None,
        description="For gas: how long a puff stays detectable; by default 37.5 for every 80 m of the "
        "area's length",
    )
    positions_m: tuple[Point, ...] = Field(
        (),
        max_length=MAX_SOURCES,
        description="Positions of sources, the strongest first; the seed picks the rest",
    )


class RobotSettings(Settings):
    """The robots, which are all alike."""

    count: int | None = Field(
        None,
        ge=1,
        le=MAX_ROBOTS,
        description="Number of robots; by default 4, or the length of team.starts_m",
    )
    speed_mps: Length | None = Field(
        None, description="Top speed; by default 0.02 of the area's longer side per second"
    )
    max_turn_dps: float | None = Field(
        None, ge=1, le=36_000, description="Turn limit, in degrees per second; by default there is none"
    )
    radius_m: float | None = Field(
        None,
        ge=0,
        le=1e3,
        description="Radius of a circle that encloses a robot; by default half the separation, or 0.2 in "
        "a floor plan",
    )
    margin_m: float = Field(0.05, ge=0, le=1e3, description="Clearance that a robot keeps outside its radius")
    separation_m: float | None = Field(
        None,
        ge=0,
        le=1e6,
        description="Minimum distance between robots' centres; with a radius, by default 2 x (radius + "
        "margin)",
    )
    starts_m: tuple[Point, ...] = Field(
        (), max_length=MAX_ROBOTS, description="Starts, in order from robot_0; the seed picks the rest"
    )
    order_timeout_s: float | None = Field(
        None,
        gt=0,
        le=3600,
        description="How long a robot follows one goal from the controller; by default until the next is "
        "1 s overdue",
    )


class RobotSensorSettings(Settings):
    """The robots' true sensors."""

    noise: float = Field(0.0, ge=0, le=0.3, description="Standard deviation of a reading, as a share of it")
    gain_spread: float = Field(0.0, ge=0, le=1, description="Standard deviation of each robot's gain")
    saturation: float | None = Field(
        None,
        gt=0,
        le=100,
        description="Highest reading above the background, as a share of the target's peak; by default none",
    )
    outliers: float = Field(
        0.0, ge=0, le=0.5, description="Share of readings that are up to ten times too high or low"
    )


class PriorSettings(Settings):
    """Bounds that the searchers are told. They never learn the values."""

    noise: float | None = Field(
        None, ge=0, le=0.3, description="Noise that the searchers assume; by default sensor.noise"
    )
    wind_mps: tuple[Speed, Speed] | None = Field(
        None, description="For gas: the wind that the searchers assume; by default field.wind_mps"
    )
    max_sources: int | None = Field(
        None,
        ge=1,
        le=16,
        description="Maximum number of sources assumed; by default 12 for light, 4 for radiation, 1 for "
        "radio and gas",
    )
    decoy_ratio: tuple[Ratio, Ratio] = Field(
        (0.1, 0.6), description="Assumed range of another source's intensity, as a share of the strongest's"
    )
    altitude_m: tuple[Length, Length] | None = Field(
        None,
        description="Assumed range of the sources' height; for light, by default 0.02 to 0.6 of the "
        "area's longer side",
    )
    falloff: tuple[Falloff, Falloff] | None = Field(
        None,
        description="Assumed range of the fall-off exponent; by default 2 to 4 for light, 2 for "
        "radiation, 1.6 to 4 for radio",
    )
    min_strength: Strength | None = Field(
        None,
        description="Weakest field.intensity to look for; by default one that doubles the background at "
        "stop.radius_m",
    )


class TrueRobotSettings(Settings):
    """Where the simulated robots differ from what the searchers assume."""

    speed_mps: Length | None = Field(
        None, description="True top speed in the simulator; by default team.speed_mps"
    )
    max_turn_dps: float | None = Field(
        None, ge=1, le=36_000, description="True turn limit in the simulator; by default team.max_turn_dps"
    )


class SourceWorldSettings(Settings):
    """The truth that neither `field` nor `sensor` gives."""

    team: TrueRobotSettings = TrueRobotSettings()


class StopSettings(Settings):
    """When the search ends, and what counts as success."""

    radius_m: Length | None = Field(
        None,
        description="How near the strongest source every robot must stop; by default 0.05 of the area's "
        "longer side, and at least 1 in a floor plan",
    )
    confidence: float = Field(
        0.95, ge=0.5, lt=1, description="The team stops once its estimate is right with this probability"
    )


class SourceScenario(Scenario):
    """Every setting of a source search, besides those of its strategies."""

    job: str = Field("source", description=JOB_CHOICES)
    strategy: str = Field("dhp", description="The search strategy: a name, or FILE.py:NAME for your own")
    duration_s: float = Field(
        400.0, gt=0, le=7 * 86_400, description="Time after which the search has failed"
    )
    step_s: float = Field(1.0, ge=0.01, le=600, description="Time between readings, and between decisions")
    world: SourceWorldSettings = SourceWorldSettings()
    area: GroundSettings = GroundSettings()
    field: FieldSettings = FieldSettings()
    team: RobotSettings = RobotSettings()
    sensor: RobotSensorSettings = RobotSensorSettings()
    prior: PriorSettings = PriorSettings()
    stop: StopSettings = StopSettings()
