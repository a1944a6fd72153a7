"""Rasters of ground heights and of cover, resampled to a run's metres."""

import math
import re
from typing import Any

import numpy as np
import scipy
import shapely
from shapely.geometry.base import BaseGeometry

from coop_search.core.arrays import Bools
from coop_search.core.errors import SettingError
from coop_search.formats.rasters import QUANTITY_TAG, frames_of, opened
from coop_search.models.site.earth import place_in_words
from coop_search.models.site.settings import Origin, TerrainSettings
from coop_search.models.site.terrain import FLAT, Raster, Terrain

MAX_POSTS = 1_000_000
SURROUNDINGS_M = 1500.0  # beyond the airspace, for what sensors see and for turns
ON_EARTH_M = (-450.0, 9000.0)  # other heights are marks for "no data" that the file does not declare
# Metres in a unit of height, by how files write it: "ft", "US survey feet", "ftUS", "sft" and so on
UNITS_M = {
    r"foot|feet|\b(s|us|i|int)?_?ft(us)?(\b|_)": 0.3048,
    r"^(m\b|met(er|re))": 1.0,
    r"^(dm\b|decimet)": 0.1,
    r"^(cm\b|centimet)": 0.01,
    r"^(mm\b|millimet)": 0.001,
}


def read_terrain(settings: TerrainSettings, origin: Origin | None, airspace: BaseGeometry) -> Terrain:
    ground, cover = FLAT.ground, Raster.level(settings.cover)
    if settings.file:
        with opened("terrain.file", settings.file) as dataset:
            ground = _resampled("terrain.file", dataset, origin, airspace)
            ground = ground._replace(values=ground.values * _unit_m(dataset, settings))
        ground = _filled("terrain.file", ground, ON_EARTH_M, origin, airspace)
        ground = ground._replace(max_slope=ground.steepest_slope())
    if settings.cover_file:
        with opened("terrain.cover_file", settings.cover_file) as dataset:
            cover = _resampled("terrain.cover_file", dataset, origin, airspace)
        cover = _filled("terrain.cover_file", cover, (0.0, 100.0), origin, airspace)
        cover = cover._replace(values=cover.values / (100 if cover.values.max() > 1 else 1))
    return Terrain(ground, cover)


def _unit_m(dataset: Any, settings: TerrainSettings) -> float:
    unit = settings.unit or (dataset.units[0] or "").lower()
    for pattern, unit_m in UNITS_M.items():
        if re.search(pattern, unit):
            return unit_m
    if dataset.crs and dataset.crs.is_projected and dataset.crs.linear_units_factor[1] != 1:
        raise SettingError("terrain.unit", "is needed, as the file's map is not in metres; set it to ft or m")
    return 1.0


def _resampled(key: str, dataset: Any, origin: Origin | None, airspace: BaseGeometry) -> Raster:
    """At the file's own spacing, with NaN where it has nothing. One too fine keeps its highest values."""
    import rasterio
    from rasterio.warp import Resampling, reproject, transform_bounds

    if quantity := dataset.tags().get(QUANTITY_TAG):
        raise SettingError(key, f"is a search's result, the {quantity}; use an elevation or cover raster")
    source, target, offset_m = frames_of(key, dataset, origin)
    has_m = np.reshape(transform_bounds(source, target, *dataset.bounds), (2, 2)) - offset_m
    has_m.sort(axis=0)
    needs_m = np.reshape(airspace.bounds, (2, 2))
    if dataset.crs and not ((needs_m[0] < has_m[1]) & (has_m[0] < needs_m[1])).all():
        raise SettingError(
            key,
            f"is of another place than the area at {place_in_words(origin, needs_m.mean(axis=0))}; use a "
            "raster of the area, and check that latitude and longitude are not swapped",
        )
    if (needs_m[0] < has_m[0] - 1e-6).any() or (needs_m[1] > has_m[1] + 1e-6).any():
        spans = [
            "x {:.0f} to {:.0f} m and y {:.0f} to {:.0f} m".format(*box.T.ravel()) for box in (has_m, needs_m)
        ]
        raise SettingError(
            key,
            f"misses part of the area: it covers {spans[0]}, and the area {spans[1]}; use a larger raster",
        )
    middle = np.array([dataset.xy(dataset.height // 2 + row, dataset.width // 2 + row) for row in (0, 1)])
    own_m = math.dist(*np.transpose(rasterio.warp.transform(source, target, *middle.T))) / math.sqrt(2)
    low_m, high_m = (
        np.maximum(needs_m[0] - SURROUNDINGS_M, has_m[0]),
        np.minimum(needs_m[1] + SURROUNDINGS_M, has_m[1]),
    )
    post_m = own_m * math.ceil(math.sqrt(np.prod(high_m - low_m) / MAX_POSTS) / own_m)
    # Posts fall on the file's own pixels, if it is in our metres.
    low_m = has_m[0] + (low_m - has_m[0]) // post_m * post_m
    columns, rows = np.maximum(np.ceil((high_m - low_m) / post_m - 1e-6), 2).astype(int).tolist()
    west_m, south_m = low_m + offset_m
    values = np.full((rows, columns), np.nan)
    reproject(
        rasterio.band(dataset, 1),
        values,
        src_crs=source,
        dst_crs=target,
        dst_transform=rasterio.Affine(post_m, 0, west_m, 0, -post_m, south_m + rows * post_m),
        dst_nodata=np.nan,
        resampling=Resampling.max if post_m > own_m else Resampling.bilinear,
    )
    values = np.ascontiguousarray(values[::-1]) * dataset.scales[0] + dataset.offsets[0]
    return Raster(float(low_m[0] + post_m / 2), float(low_m[1] + post_m / 2), post_m, values)


def _filled(
    key: str, raster: Raster, limits: tuple[float, float], origin: Origin | None, airspace: BaseGeometry
) -> Raster:
    """A void outside the airspace takes the nearest value. One inside is refused."""
    voids: Bools = ~((raster.values >= limits[0]) & (raster.values <= limits[1]))
    if not voids.any():
        return raster
    voids_m = np.argwhere(voids)[:, ::-1] * raster.post_m + (raster.west_m, raster.south_m)
    flown_m = voids_m[shapely.intersects_xy(airspace, voids_m)]
    if len(flown_m) or voids.all():
        where = place_in_words(origin, (flown_m if len(flown_m) else voids_m)[0])
        raise SettingError(
            key,
            f"has a void (no data) in the area at {where}, {len(flown_m) * raster.post_m**2:,.0f} m2 in all; "
            "fill it (gdal_fillnodata), use another raster, or make that ground a no-fly zone",
        )
    nearest = scipy.ndimage.distance_transform_edt(voids, return_distances=False, return_indices=True)
    return raster._replace(values=raster.values[tuple(nearest)])
