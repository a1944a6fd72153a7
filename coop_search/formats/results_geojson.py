"""A UAV search's results on the map of the Earth (RFC 7946), for QGIS and the like."""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from numpy.typing import ArrayLike

from coop_search.core.arrays import Floats, Ints
from coop_search.core.settings import Point
from coop_search.formats.results import RESULTS_FORMAT
from coop_search.models.site.area import Area
from coop_search.models.site.earth import to_degrees
from coop_search.models.site.grid import Grid
from coop_search.models.site.settings import Origin

DECIMALS = 7  # about a centimetre
MAX_CELLS_IN_FULL = 100_000  # past this, cells never searched are left out
CELLS_AT_ONCE = 10_000
CELL_RING = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)])


def write_results_geojson(
    path: Path,
    name: str,
    origin: Origin,
    area: Area,
    poses: Mapping[str, ArrayLike],
    grid: Grid,
    cells: Ints,
    density: Floats,
    seen_s: Floats,
) -> None:
    """Features of kind area, cell and path."""
    _write(
        path, name, origin, area, chain(_cells(origin, grid, cells, density, seen_s), _paths(origin, poses))
    )


def write_points_geojson(
    path: Path,
    name: str,
    origin: Origin,
    area: Area,
    poses: Mapping[str, ArrayLike],
    points: Iterable[tuple[Point, Mapping[str, Any]]],
) -> None:
    """Features of kind area and path, and points in metres with their own properties."""
    marks = (_feature("Point", _degrees(origin, np.array(point_m)), **about) for point_m, about in points)
    _write(path, name, origin, area, chain(_paths(origin, poses), marks))


def _write(path: Path, name: str, origin: Origin, area: Area, features: Iterable[str]) -> None:
    about = {"type": "FeatureCollection", "name": name, "format": RESULTS_FORMAT}
    with path.open("w", encoding="utf-8") as file:
        file.write(json.dumps(about)[:-1] + ', "features": [\n' + _area(origin, area))
        file.writelines(f",\n{feature}" for feature in features)
        file.write("\n]}\n")


def _feature(shape: str, coordinates: Any, **properties: Any) -> str:
    geometry = {"type": shape, "coordinates": coordinates}
    return json.dumps({"type": "Feature", "properties": properties, "geometry": geometry}, allow_nan=False)


def _degrees(origin: Origin, points_m: Floats) -> Any:
    return to_degrees(origin, points_m.reshape(-1, 2)).round(DECIMALS).reshape(points_m.shape).tolist()


def _area(origin: Origin, area: Area) -> str:
    parts = shapely.get_parts(shapely.orient_polygons(area.shape))
    polygons = [[_degrees(origin, ring_m) for ring_m in Area(part).rings_m] for part in parts]
    return _feature("MultiPolygon", polygons, kind="area")


def _cells(origin: Origin, grid: Grid, cells: Ints, density: Floats, seen_s: Floats) -> Iterator[str]:
    if len(cells) > MAX_CELLS_IN_FULL:
        cells, density, seen_s = cells[seen_s > 0], density[seen_s > 0], seen_s[seen_s > 0]
    for first in range(0, len(cells), CELLS_AT_ONCE):
        part = slice(first, first + CELLS_AT_ONCE)
        corners = np.column_stack(np.divmod(cells[part], grid.columns)[::-1])[:, None] + CELL_RING
        rings = _degrees(origin, corners * grid.cell_m + (grid.west_m, grid.south_m))
        for ring, value, seconds in zip(rings, density[part].round(6), seen_s[part], strict=True):
            yield _feature("Polygon", [ring], kind="cell", density=value, seen_s=seconds)


def _paths(origin: Origin, poses: Mapping[str, ArrayLike]) -> Iterator[str]:
    for name, rows in poses.items():
        table = np.reshape(rows, (-1, 4))
        if len(table) > 1:
            times = {"start_s": float(table[0, 0]), "end_s": float(table[-1, 0])}
            yield _feature("LineString", _degrees(origin, table[:, 1:3]), kind="path", vehicle=name, **times)
