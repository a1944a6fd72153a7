"""Settings that say where a UAV search happens: its area and its traffic."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from coop_search.core.settings import Point, Settings

Side = Annotated[float, Field(ge=10, le=1e7)]
Ring = tuple[Point, ...]


class AreaSettings(Settings):
    size_m: Side | tuple[Side, Side] | None = Field(
        None, description="Side of a square, or [width, height]; 5000, or fitted to the traffic"
    )
    centre_m: Point | None = Field(None, description="Centre, east and north; [0, 0], or fitted to the traffic")
    polygons_m: tuple[tuple[Ring, ...], ...] | None = Field(
        None, description="Instead of a size: polygons, each an outline followed by its no-fly zones"
    )
    file: Path | None = Field(None, description="Instead of a size: a GeoJSON or QGroundControl .plan file")
    margin_m: float = Field(25.0, ge=0, le=1e4, description="Distance that UAVs keep from the area's edge")


class TrafficSettings(Settings):
    file: Path | None = Field(None, description="Recorded traffic to search for")
    start_s: float | None = Field(
        None, ge=0, description="Time into the recording at which to start; by default the seed picks it"
    )
