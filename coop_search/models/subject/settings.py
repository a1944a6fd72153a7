"""The settings that say where a lost person may be."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from coop_search.core.degrees import LatitudeLongitude
from coop_search.core.settings import Point, Settings
from coop_search.models.site.settings import Ring

Distance = Annotated[float, Field(ge=0.001, le=1000)]


def _ascending(distances_km: tuple[float, ...]) -> tuple[float, ...]:
    if sorted(set(distances_km)) != list(distances_km):
        raise ValueError("each distance must be more than the one before")
    return distances_km


Distances = Annotated[tuple[Distance, Distance, Distance, Distance], AfterValidator(_ascending)]


class Segment(Settings):
    """A part of the area, with its share of the probability."""

    polygon_m: tuple[Ring, ...] = Field(min_length=1, description="Its outline, followed by any holes")
    weight: float = Field(ge=0, description="Its share, in proportion to those of the other segments")


class SubjectSettings(Settings):
    """What the searchers know of the lost person."""

    last_seen: LatitudeLongitude | None = Field(
        None, description="Last known position, as [latitude, longitude]"
    )
    last_seen_m: Point | None = Field(None, description="The same in metres east and north")
    country: Literal["flat-temperate", "flat-dry", "mountains-temperate", "mountains-dry"] = Field(
        "flat-temperate",
        description="Selects how far hikers go: flat-temperate, flat-dry, mountains-temperate or "
        "mountains-dry",
    )
    distances_km: Distances | None = Field(
        None,
        description="Instead of a country: the distances within which 25, 50, 75 and 95% of such people "
        "are found",
    )
    osm_file: Path | None = Field(
        None, description="An OpenStreetMap file, whose paths, roads, water and buildings are made likelier"
    )
    feature_share: float = Field(
        0.7,
        ge=0,
        le=0.95,
        description="Share of lost people who are found near paths, roads, water or buildings",
    )
    map: Path | None = Field(
        None, description="Instead of all the above: a raster of each cell's probability"
    )
    segments: tuple[Segment, ...] = Field(
        (), max_length=10_000, description="Parts of the area with weights; or give them in area.file"
    )
    in_area: float | None = Field(
        None,
        gt=0,
        le=1,
        description="Probability that the subject is in the area; by default computed from the prior",
    )
    speed_mps: float = Field(0.0, ge=0, le=5, description="Mean walking speed; 0 for a subject who stays put")
