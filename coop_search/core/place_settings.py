"""Settings that say where a UAV search happens: its area and its traffic."""

from pathlib import Path
from typing import Annotated, Literal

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
    file: Path | None = Field(None, description="Instead of a size: a GeoJSON or QGroundControl .plan file")
    origin: Origin | None = Field(None, description="Place on Earth; by default what the files say")
    margin_m: float = Field(25.0, ge=0, le=1e4, description="Distance that UAVs keep from the area's edge")


class ColumnSettings(Settings):
    """Names of a table's columns, where the usual names do not settle them."""

    id: str | None = Field(None, description="Column that names the vehicle, or none for a single track")
    time: str | None = Field(None, description="Column of times")
    x: str | None = Field(None, description="Column of metres east, or of longitudes")
    y: str | None = Field(None, description="Column of metres north, or of latitudes")


class TrafficSettings(Settings):
    file: Path | None = Field(None, description="Recorded traffic to search for")
    start_s: float | None = Field(
        None, ge=0, description="Time into the recording at which to start; by default the seed picks it"
    )
    max_gap_s: float | None = Field(
        None,
        gt=0,
        description="Longest time between fixes that a vehicle is carried across; "
        "by default five of its usual intervals, within 30 to 120 s",
    )
    coordinates: Literal["metres", "degrees"] | None = Field(
        None, description="What x and y hold; by default what the file says"
    )
    columns: ColumnSettings = ColumnSettings()
    time_unit: Literal["ns", "us", "ms", "s", "min", "h", "d"] | None = Field(
        None, description="Unit of times that are numbers; by default the header's, the epoch's, or seconds"
    )
    date_order: Literal["dmy", "mdy", "ymd"] | None = Field(
        None, description="Order of day, month and year, where the dates leave it open"
    )
    decimal_mark: Literal["point", "comma"] | None = Field(
        None, description="Decimal mark, where the numbers leave it open"
    )
    network: Path | None = Field(
        None, description="SUMO network that gives the roads and the place; by default the one the file names"
    )
