"""Settings that say where a UAV search happens."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from coop_search.core.settings import Point, Settings

Side = Annotated[float, Field(ge=10, le=1e7)]
Ring = tuple[Point, ...]
Role = Literal["search", "no_fly", "fence", "ignore"]
Names = Annotated[
    tuple[str, ...],
    BeforeValidator(lambda given: list(map(str, given if isinstance(given, list | tuple) else [given]))),
]


class Origin(Settings):
    """Where on Earth the point (0, 0) lies."""

    latitude_deg: float = Field(ge=-90, le=90, description="WGS 84 latitude of the point (0, 0)")
    longitude_deg: float = Field(ge=-180, le=180, description="WGS 84 longitude of the point (0, 0)")
    projection: str | None = Field(
        None,
        description="Map projection, as a PROJ string or EPSG code; by default transverse Mercator at the "
        "origin",
    )


class Roles(Settings):
    """What the shapes in an area file are, whatever the file says. Each lists names or numbers."""

    search: Names = Field((), description="Shapes to search, by name or number, such as [Meadow, 3]")
    no_fly: Names = Field((), description="Shapes that are no-fly zones")
    fence: Names = Field((), description="Shapes that UAVs must stay inside")
    ignore: Names = Field((), description="Shapes to ignore")


class AreaSettings(Settings):
    """The ground to search, its no-fly zones, and its place on Earth."""

    size_m: Side | tuple[Side, Side] | None = Field(
        None,
        description="Side of a square, or [width, height]; by default 5000, or fitted to the traffic or "
        "the prior",
    )
    centre_m: Point | None = Field(
        None, description="Centre, east and north; by default [0, 0], or fitted to the traffic or the prior"
    )
    polygons_m: tuple[tuple[Ring, ...], ...] | None = Field(
        None, description="Instead of a size: polygons, each an outline followed by its no-fly zones"
    )
    no_fly_m: tuple[Ring, ...] = Field(
        (), description="No-fly zones, inside the area or not, each a list of corners; area.file adds its own"
    )
    file: Path | None = Field(
        None, description="Instead of a size: a GeoJSON, KML, KMZ, shapefile, GeoPackage, .plan or .poly file"
    )
    roles: Roles | None = Field(None, description="Roles of the file's shapes; by default what the file says")
    origin: Origin | None = Field(
        None, description="Where the point (0, 0) is on Earth; by default taken from the input files"
    )
    margin_m: float = Field(25.0, ge=0, le=1e4, description="Distance that UAVs keep from the area's edge")
    transit: bool = Field(
        False, description="UAVs may cross between the area's parts, but never a no-fly zone"
    )


class TerrainSettings(Settings):
    """The ground's heights, and what covers it."""

    file: Path | None = Field(None, description="A raster of ground heights; with none the ground is flat")
    unit: Literal["m", "ft"] | None = Field(
        None, description="Unit of the file's heights; by default what the file says, or metres"
    )
    cover: float = Field(
        0.0, ge=0, le=0.9, description="Share of the ground hidden from a camera straight above"
    )
    cover_file: Path | None = Field(
        None, description="Instead of terrain.cover: a raster of it, from 0 to 1 or in percent"
    )
