"""Settings that say how to read recorded traffic."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from coop_search.core.errors import SettingError
from coop_search.core.settings import Settings


class ColumnSettings(Settings):
    """Names of a table's columns, where the usual names do not settle them."""

    id: str | None = Field(None, description="Column that names the vehicle, or none for a single track")
    time: str | None = Field(None, description="Column of times")
    x: str | None = Field(None, description="Column of metres east, or of longitudes")
    y: str | None = Field(None, description="Column of metres north, or of latitudes")


class TrafficSettings(Settings):
    """A file of recorded traffic, and the answers to what it leaves open."""

    file: Path | None = Field(None, description="A file of recorded traffic to use as the targets")
    start_s: float | None = Field(
        None, ge=0, description="Time into the recording at which to start; by default the seed picks it"
    )
    max_gap_s: float | None = Field(
        None,
        gt=0,
        description="Longest gap between fixes that is interpolated; by default five of the vehicle's "
        "usual intervals, within 30 to 120 s",
    )
    coordinates: Literal["metres", "degrees"] | None = Field(
        None, description="Whether x and y are metres or degrees; by default detected from the file"
    )
    length_unit: Literal["m", "km", "cm", "mm", "ft", "usft", "yd", "mi"] | None = Field(
        None, description="Unit of x and y; by default the header's, the projection's, or metres"
    )
    projection: str | None = Field(
        None, description="EPSG code or PROJ string of x and y, which are then converted to true metres"
    )
    columns: ColumnSettings = ColumnSettings()
    time_unit: Literal["ns", "us", "ms", "s", "min", "h", "d", "hhmmss", "hhmm"] | None = Field(
        None,
        description="Unit of numeric times; by default taken from the header or the size of epoch times, "
        "or seconds",
    )
    frame_rate_hz: float | None = Field(
        None, gt=0, description="Frames in a second, where the time column counts frames or steps"
    )
    date_order: Literal["dmy", "mdy", "ymd"] | None = Field(
        None, description="Order of day, month and year, if the dates are ambiguous"
    )
    decimal_mark: Literal["point", "comma"] | None = Field(
        None, description="Decimal mark, if the numbers are ambiguous"
    )
    network: Path | None = Field(
        None,
        description="SUMO network that gives the roads and the georeference; by default the one that the "
        "file names",
    )

    @property
    def stated_coordinates(self) -> str | None:
        """`coordinates`, or metres where another setting implies that x and y are lengths."""
        return "metres" if self.length_unit or self.projection else self.coordinates

    def check_agreement(self) -> None:
        if self.frame_rate_hz and self.time_unit:
            raise SettingError("traffic.frame_rate_hz", "and traffic.time_unit both give the unit; keep one")
        if self.coordinates == "degrees" and (self.length_unit or self.projection):
            raise SettingError(
                "traffic.coordinates", "degrees have no traffic.length_unit or traffic.projection; keep one"
            )
