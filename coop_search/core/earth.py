"""Between longitude and latitude (WGS 84) and metres east and north of an origin."""

from functools import lru_cache
from typing import Any

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import SettingError
from coop_search.core.place_settings import Origin

METRES_PER_DEGREE = 111_320.0  # of latitude, roughly
MAX_METRES = 1e8  # no projection's coordinates are larger
MAX_REACH_M = 500_000.0  # a flat map is 0.3% too large this far from its origin


def to_metres(origin: Origin, lonlat_deg: Floats) -> Floats:
    project = _projection_of(origin)
    points_m = np.column_stack(project(lonlat_deg[:, 0], lonlat_deg[:, 1]))
    return points_m - project(origin.longitude_deg, origin.latitude_deg)


def to_degrees(origin: Origin, points_m: Floats) -> Floats:
    project = _projection_of(origin)
    east_m, north_m = project(origin.longitude_deg, origin.latitude_deg)
    return np.column_stack(project(points_m[:, 0] + east_m, points_m[:, 1] + north_m, inverse=True))


def moved(points_m: Floats, source: Origin | None, target: Origin | None) -> Floats:
    """From one origin's metres to another's. Metres with no origin are taken as they are."""
    if source is None or target is None or source == target:
        return points_m
    return to_metres(target, to_degrees(source, points_m))


def are_degrees(points: Floats) -> Any:
    """For each point, whether it could be a longitude and a latitude."""
    return (np.abs(points[:, 0]) <= 180) & (np.abs(points[:, 1]) <= 90)


def origin_amid(lonlat_deg: Floats) -> Origin:
    """The middle of some points to a thousandth of a degree, also where they straddle the date line."""
    longitudes, latitudes = lonlat_deg.T
    if np.ptp(longitudes) > 180:
        longitudes = longitudes % 360
    longitude, latitude = (float(values.min() + values.max()) / 2 for values in (longitudes, latitudes))
    return Origin(latitude_deg=round(latitude, 3), longitude_deg=round((longitude + 180) % 360 - 180, 3))


def origin_of_offset(projection: str, offset_m: tuple[float, float]) -> Origin:
    """The origin of metres that are a projection's plus an offset."""
    longitude, latitude = _projection(projection)(-offset_m[0], -offset_m[1], inverse=True)
    origin = Origin(latitude_deg=round(latitude, 9), longitude_deg=round(longitude, 9))
    return (
        origin if proj_string(origin) == projection else origin.model_copy(update={"projection": projection})
    )


def proj_string(origin: Origin) -> str:
    return origin.projection or (
        f"+proj=tmerc +lat_0={origin.latitude_deg} +lon_0={origin.longitude_deg} +datum=WGS84 +units=m"
    )


def _projection_of(origin: Origin) -> Any:
    return _projection(proj_string(origin))


@lru_cache(maxsize=16)
def _projection(definition: str) -> Any:
    """A function from longitudes and latitudes to metres, or back with `inverse`."""
    import pyproj

    try:
        system = pyproj.CRS(definition)
        transform = pyproj.Transformer.from_crs("OGC:CRS84", system, always_xy=True).transform
    except pyproj.exceptions.ProjError:
        system = None
    if system is None or not system.is_projected or system.axis_info[0].unit_name != "metre":
        raise SettingError(
            "area.origin.projection",
            f"{definition!r} is not a projection in metres; use one such as EPSG:32611",
        )
    return lambda x, y, inverse=False: transform(x, y, direction="INVERSE" if inverse else "FORWARD")
