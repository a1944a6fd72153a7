"""Rasters of probability: a user's prior, and a search's pod.tif and remaining.tif."""

from pathlib import Path
from typing import Any

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import SettingError
from coop_search.formats.rasters import QUANTITY_TAG, frames_of, opened
from coop_search.formats.results import RESULTS_FORMAT
from coop_search.models.site.earth import proj_string, projected_m
from coop_search.models.site.grid import Grid
from coop_search.models.site.settings import Origin

KEY = "subject.map"
MAX_PIXELS = 50_000_000
POD, REMAINING = "probability of detection", "probability that the subject is in the cell"


def map_bounds_m(path: Path, origin: Origin | None) -> Floats:
    """The south-west and north-east corners of the raster."""
    from rasterio.warp import transform_bounds

    with opened(KEY, path) as dataset:
        source, target, offset_m = frames_of(KEY, dataset, origin)
        return np.sort(
            np.reshape(transform_bounds(source, target, *dataset.bounds), (2, 2)) - offset_m, axis=0
        )


def is_of_a_search(path: Path) -> bool:
    """Whether it is a remaining.tif."""
    with opened(KEY, path) as dataset:
        return bool(dataset.tags().get(QUANTITY_TAG) == REMAINING)


def read_chances(path: Path, grid: Grid, origin: Origin | None) -> Floats:
    """Each cell's probability. Values that sum to more than 1 are weights, and are scaled to sum to 1."""
    from rasterio.warp import Resampling, reproject

    with opened(KEY, path) as dataset:
        source, target, offset_m = frames_of(KEY, dataset, origin)
        values, transform = (
            np.pad(_values_of(dataset), 1),
            _one_pixel_wider(dataset),
        )
    pixel_m2 = _pixel_m2(transform, source, target, np.reshape(grid.extent_m, (2, 2)).mean(axis=1) + offset_m)
    if not np.isfinite(pixel_m2):  # the grid lies where the raster's projection does not reach
        return np.zeros(grid.size)
    means = np.zeros(grid.shape)
    reproject(
        values,
        means,
        src_crs=source,
        src_transform=transform,
        dst_crs=target,
        dst_transform=_transform_of(grid, offset_m),
        resampling=Resampling.average,
    )
    chances = means[::-1].ravel() * grid.cell_m**2 / pixel_m2
    return chances / max(values.sum(), chances.sum(), 1.0)


def write_probabilities(path: Path, values: Floats, quantity: str, grid: Grid, origin: Origin | None) -> None:
    """A GeoTIFF of [row, column] from the south-west. With no origin it is in the run's metres."""
    import rasterio

    with rasterio.open(
        path,
        "w",
        driver="GTiff",
        width=grid.columns,
        height=grid.rows,
        count=1,
        dtype="float32",
        crs=proj_string(origin) if origin else None,
        transform=_transform_of(grid, projected_m(origin) if origin else np.zeros(2)),
        compress="deflate",
        zlevel=1,
    ) as file:
        file.write(values[::-1].astype(np.float32), 1)
        file.update_tags(**{QUANTITY_TAG: quantity, "format": RESULTS_FORMAT})


def _pixel_m2(transform: Any, source: Any, target: str, point_m: Floats) -> float:
    """The area of a pixel at a point of the target's system. It varies across a wide raster."""
    import pyproj

    project = pyproj.Transformer.from_crs(source, target, always_xy=True).transform
    x, y = project(point_m[0], point_m[1], direction="INVERSE")
    a, b, _, d, e, _ = transform[:6]
    corners_m = np.transpose(project([x, x + a, x + b], [y, y + d, y + e]))
    return abs(np.linalg.det(corners_m[1:] - corners_m[0])) if np.isfinite(corners_m).all() else np.inf


def _one_pixel_wider(dataset: Any) -> Any:
    """The transform with a border of zeros, so that a cell across the raster's edge gets only its share."""
    import rasterio

    (a, b, _, d, e, _), (x, y) = dataset.transform[:6], dataset.xy(-1, -1, offset="ul")
    return rasterio.Affine(a, b, x, d, e, y)


def _values_of(dataset: Any) -> Floats:
    """With 0 where it has no data."""
    if dataset.width * dataset.height > MAX_PIXELS:
        raise SettingError(KEY, f"has over {MAX_PIXELS:,} pixels, which is the limit; export a coarser one")
    if dataset.tags().get(QUANTITY_TAG) == POD:
        raise SettingError(
            KEY, "shows where a search has looked, not where the subject is; use remaining.tif"
        )
    values = dataset.read(1, masked=True, out_dtype=float) * dataset.scales[0] + dataset.offsets[0]
    values = np.nan_to_num(values.filled(0.0), nan=0.0, posinf=-np.inf, neginf=-np.inf)
    if values.min() < 0:
        raise SettingError(
            KEY,
            "has values that are negative or infinite; correct them, or declare them as its no-data value",
        )
    if not values.any():
        raise SettingError(KEY, "is 0 everywhere; use a raster of probabilities or weights")
    return values


def _transform_of(grid: Grid, offset_m: Floats) -> Any:
    import rasterio

    west_m, _, _, north_m = grid.extent_m
    return rasterio.Affine(grid.cell_m, 0, west_m + offset_m[0], 0, -grid.cell_m, north_m + offset_m[1])
