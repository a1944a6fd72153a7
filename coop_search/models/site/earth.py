"""Between longitude and latitude (WGS 84) and metres east and north of an origin."""

from functools import lru_cache
from typing import Any

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import SettingError
from coop_search.models.site.settings import Origin

METRES_PER_DEGREE = 111_320.0  # of latitude, roughly
MAX_METRES = 1e8  # no projection's coordinates are larger
MAX_REACH_M = 500_000.0  # a flat map is 0.3% too large this far from its origin
MAX_SCALE_ERROR = 0.02  # national grids stay within this; Web Mercator only near the equator


def to_metres(origin: Origin, lonlat_deg: Floats) -> Floats:
    project = _projection_of(origin)
    points_m = np.column_stack(project(lonlat_deg[:, 0], lonlat_deg[:, 1]))
    return points_m - projected_m(origin)


def to_degrees(origin: Origin, points_m: Floats) -> Floats:
    return np.column_stack(_projection_of(origin)(*(points_m + projected_m(origin)).T, inverse=True))


def projected_m(origin: Origin) -> Floats:
    """The origin in its projection's own coordinates."""
    return np.array(_projection_of(origin)(origin.longitude_deg, origin.latitude_deg))


def place_in_words(origin: Origin | None, point_m: Floats) -> str:
    words = f"[{point_m[0]:.0f}, {point_m[1]:.0f}] m"
    if origin is None:
        return words
    longitude, latitude = to_degrees(origin, point_m[None])[0]
    return f"{words} (latitude {latitude:.4f}, longitude {longitude:.4f})"


def moved(points_m: Floats, source: Origin | None, target: Origin | None) -> Floats:
    """From one origin's metres to another's. Metres with no origin are taken as they are."""
    if source is None or target is None or source == target:
        return points_m
    return to_metres(target, to_degrees(source, points_m))


def scale_error(origin: Origin, points_m: Floats) -> float:
    """The largest share by which one of the origin's metres, at these points, differs from a true one."""
    import pyproj

    here = to_degrees(origin, points_m)
    true_m = [
        pyproj.Geod(ellps="WGS84").inv(*here.T, *to_degrees(origin, points_m + step_m).T)[2]
        for step_m in np.array([(1, 0), (0, 1), (0.5**0.5, 0.5**0.5), (0.5**0.5, -(0.5**0.5))])
    ]
    return float(np.nan_to_num(np.abs(np.array(true_m) - 1), nan=np.inf).max())


def check_true_metres(origin: Origin | None, points_m: Floats) -> None:
    """Refuses an origin whose map would give wrong areas, speeds and turns at these points."""
    if origin and (error := scale_error(origin, points_m)) > MAX_SCALE_ERROR:
        wrong = f"are {error:.0%} off true metres" if error < 1 else "are not true metres"
        raise SettingError(
            "area.origin.projection" if origin.projection else "area.origin",
            f"its metres {wrong} where the search is; use an origin there with no projection, "
            "and name the projection of a traffic file's x and y in traffic.projection",
        )


def unprojected(projection: str, points_m: Floats) -> Floats:
    """Longitudes and latitudes of a projection's own coordinates."""
    east, north = points_m.T / metres_in_unit(projection)
    return np.column_stack(_transformer(projection).transform(east, north, direction="INVERSE"))


@lru_cache(maxsize=16)
def metres_in_unit(projection: str) -> float:
    import pyproj

    if _transformer(projection) is None:
        raise SettingError(
            "traffic.projection", f"{projection!r} is not a projection; use one such as EPSG:32611"
        )
    return pyproj.CRS(projection).axis_info[0].unit_conversion_factor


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


def _projection(definition: str) -> Any:
    """A function from longitudes and latitudes to metres, or back with `inverse`."""
    transformer = _transformer(definition)
    if transformer is None or metres_in_unit(definition) != 1:
        raise SettingError(
            "area.origin.projection",
            f"{definition!r} is not a projection in metres; use one such as EPSG:32611",
        )
    return lambda x, y, inverse=False: transformer.transform(
        x, y, direction="INVERSE" if inverse else "FORWARD"
    )


@lru_cache(maxsize=16)
def _transformer(definition: str) -> Any:
    """From longitudes and latitudes, or None if the definition is no projection."""
    import pyproj

    try:
        system = pyproj.CRS(definition)
        transformer = pyproj.Transformer.from_crs("OGC:CRS84", system, always_xy=True)
    except pyproj.exceptions.ProjError:
        return None
    return transformer if system.is_projected else None
