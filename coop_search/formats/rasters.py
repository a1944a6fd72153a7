"""Opening users' rasters, and placing them in a run's metres."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import SettingError
from coop_search.models.site.earth import proj_string, projected_m
from coop_search.models.site.settings import Origin

# Formats that hold their own values. Others, such as VRT and WMS, can name any file or host.
DRIVERS = (
    *("GTiff", "AAIGrid", "SRTMHGT", "DTED", "USGSDEM", "HFA", "EHdr", "ENVI", "netCDF", "XYZ", "GPKG"),
    *("JP2OpenJPEG", "PNG", "GSAG", "GSBG", "GS7BG", "SAGA", "BT", "RST", "AIG", "GRASSASCIIGrid"),
)
QUANTITY_TAG = "coop_search_quantity"  # in the rasters that we write
PLAIN_METRES = "EPSG:3857"  # any will do where both sides have the same


def raster_corners_deg(key: str, path: Path) -> Floats | None:
    """Longitude and latitude of the south-west and north-east, or None if it is in the run's metres."""
    from rasterio.warp import transform_bounds

    with opened(key, path) as dataset:
        return (
            np.reshape(transform_bounds(dataset.crs, "OGC:CRS84", *dataset.bounds), (2, 2))
            if dataset.crs
            else None
        )


@contextmanager
def opened(key: str, path: Path) -> Iterator[Any]:
    from rasterio import Env, errors, io

    if not path.exists():
        raise SettingError(key, f"there is no file {path}; check the path")
    try:
        with (
            Env(),
            warnings.catch_warnings(action="error", category=errors.NotGeoreferencedWarning),
            io.DatasetReader(path.resolve(), driver=list(DRIVERS)) as dataset,
        ):
            if dataset.count != 1:
                raise SettingError(
                    key, f"has {dataset.count} bands, like a picture; use a raster of one number"
                )
            yield dataset
    except errors.NotGeoreferencedWarning:
        raise SettingError(key, "has no coordinates; export it as a GeoTIFF") from None
    except (errors.RasterioError, errors.CRSError) as error:
        raise SettingError(key, f"cannot be read as a raster ({error}); export it as a GeoTIFF") from error


def frames_of(key: str, dataset: Any, origin: Origin | None) -> tuple[Any, str, Floats]:
    """The raster's coordinate system, the run's, and where in that the run's (0, 0) lies."""
    if not dataset.crs:
        return PLAIN_METRES, PLAIN_METRES, np.zeros(2)
    if origin is None:
        raise SettingError(key, "is georeferenced, but the area is not; set area.origin")
    return dataset.crs, proj_string(origin), projected_m(origin)
