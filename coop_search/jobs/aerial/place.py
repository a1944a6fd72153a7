"""From an area file to the polygons of a scenario."""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import SettingError
from coop_search.formats.area_file import AreaFile
from coop_search.models.site.earth import to_degrees
from coop_search.models.site.settings import AreaSettings, Origin


def read_area_file(area: AreaSettings) -> AreaFile | None:
    """If there is one. It also refuses settings of the area that contradict each other."""
    shapes = [key for key in ("size_m", "polygons_m", "file") if getattr(area, key) is not None]
    if len(shapes) > 1:
        raise SettingError(f"area.{shapes[0]}", f"and area.{shapes[1]} both give the area; keep one")
    if area.origin:
        to_degrees(area.origin, np.zeros((1, 2)))
    if area.roles and not area.file:
        raise SettingError(
            "area.roles", "names shapes in an area file, but there is none; give one with --area"
        )
    return AreaFile.read(area.file, area.roles) if area.file else None


def check_belongs(drawn: AreaFile, origin: Origin | None, middle_m: Floats, what: str) -> None:
    """Refuses an area that is not at the same place as something else in the scenario."""
    if origin and not drawn.in_degrees:
        raise SettingError(
            "area.file", "is not in degrees and names no crs; export it in WGS 84 (EPSG:4326) or add its crs"
        )
    if origin and not drawn.is_near(origin, middle_m):
        longitude, latitude = to_degrees(origin, middle_m[None])[0]
        raise SettingError(
            "area.file",
            f"lies at latitude {drawn.middle.latitude_deg:g}, longitude {drawn.middle.longitude_deg:g}, "
            f"far from {what} at {latitude:.3f}, {longitude:.3f}; "
            "use an area of the same place, and check that latitude and longitude are not swapped",
        )


def with_polygons(area: AreaSettings, drawn: AreaFile, origin: Origin | None) -> AreaSettings:
    read = drawn.area(origin, fenced_off=area.transit)
    shapes = {"polygons_m": read.polygons_m, "no_fly_m": tuple(dict.fromkeys(area.no_fly_m + read.no_fly_m))}
    return area.model_copy(update={"file": None, "roles": None, "centre_m": None, "origin": origin, **shapes})
