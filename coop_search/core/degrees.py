"""A place on Earth, as a setting."""

import re
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

from coop_search.core.settings import Point

# A sign, or else a letter for the hemisphere.
PLACE = re.compile(r"(?!.*-.*[NSEW])(-?[\d.]+)°? ?([NS])?[,; ]+(-?[\d.]+)°? ?([EW])?", re.IGNORECASE)


def _as_maps_write_it(place: object) -> object:
    """Such as "47.25, 8.5" or "33.4° S 70.6° W"."""
    text = " ".join(map(str, place)) if isinstance(place, list | tuple) else str(place)
    if not (found := PLACE.fullmatch(text.strip())):
        return place
    latitude, north, longitude, east = found.groups("")
    return float(latitude) * (-1 if north.upper() == "S" else 1), float(longitude) * (
        -1 if east.upper() == "W" else 1
    )


def _on_earth(place_deg: Point) -> Point:
    if abs(place_deg[0]) > 90 or abs(place_deg[1]) > 180:
        raise ValueError("is not a valid position; write [latitude, longitude] in degrees")
    return place_deg


LatitudeLongitude = Annotated[Point, BeforeValidator(_as_maps_write_it), AfterValidator(_on_earth)]
