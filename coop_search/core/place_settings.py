"""Settings that say where a UAV search happens."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from coop_search.core.settings import Point, Settings

Side = Annotated[float, Field(ge=10, le=1e7)]
Ring = tuple[Point, ...]


class Origin(Settings):
    """Where on Earth the point (0, 0) lies."""

    latitude_deg: float = Field(ge=-90, le=90, description="WGS 84 latitude of the point (0, 0)")
    longitude_deg: float = Field(ge=-180, le=180, description="WGS 84 longitude of the point (0, 0)")
    projection: str | None = Field(
        None,
        description="PROJ string or EPSG code of the metres; by default transverse Mercator at the origin",
    )


class AreaSettings(Settings):
    size_m: Side | tuple[Side, Side] | None = Field(
        None, description="Side of a square, or [width, height]; 5000, or fitted to the traffic"
    )
    centre_m: Point | None = Field(
        None, description="Centre, east and north; [0, 0], or fitted to the traffic"
    )
    polygons_m: tuple[tuple[Ring, ...], ...] | None = Field(
        None, description="Instead of a size: polygons, each an outline followed by its no-fly zones"
    )
    no_fly_m: tuple[Ring, ...] = Field(
        (), description="No-fly zones, inside the area or not, each a list of corners; area.file adds its own"
    )
    file: Path | None = Field(None, description="Instead of a size: a GeoJSON or QGroundControl .plan file")
    origin: Origin | None = Field(None, description="Place on Earth; by default what the files say")
    margin_m: float = Field(25.0, ge=0, le=1e4, description="Distance that UAVs keep from the area's edge")
