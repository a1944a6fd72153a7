"""The search area: polygons with holes, in metres east and north."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from coop_search.core.arrays import Bools, Floats
from coop_search.core.errors import SettingError
from coop_search.models.site.settings import AreaSettings, Ring

PRECISION_M = 0.01  # of corners read from a file


class Area:
    """The ground to search, and the no-fly zones in and around it."""

    def __init__(self, shape: BaseGeometry, zones: Sequence[BaseGeometry] = ()) -> None:
        self.shape = shape
        self._zones = zones
        shapely.prepare(shape)

    @classmethod
    def of(cls, settings: AreaSettings) -> "Area":
        """The area of resolved settings."""
        if settings.polygons_m is None:
            half_m = np.broadcast_to(np.array(settings.size_m), 2) / 2
            centre_m = np.array(settings.centre_m)
            shape = shapely.box(*(centre_m - half_m), *(centre_m + half_m))
        else:
            shape = _valid_shape(settings.polygons_m, "area.polygons_m")
        zones = [_valid_shape([[ring]], "area.no_fly_m") for ring in settings.no_fly_m]
        # A file's zones are already cut out, to within rounding; cutting again would only add slivers.
        if zones and shapely.intersects(shape.buffer(-2 * PRECISION_M), zones).any():
            shape = shape.difference(shapely.union_all(zones))
        if shape.is_empty:
            raise SettingError("area.no_fly_m", "covers the whole area; move the zones or the area")
        return cls(shape, zones)

    @cached_property
    def no_fly(self) -> BaseGeometry:
        """Every zone and every hole in the area, as one shape, which may be empty."""
        filled = shapely.polygons(shapely.get_exterior_ring(shapely.get_parts(self.shape)))
        return shapely.union_all([shapely.union_all(filled).difference(self.shape), *self._zones])

    @property
    def bounds_m(self) -> tuple[float, float, float, float]:
        """West, south, east, north."""
        return self.shape.bounds

    @property
    def rings_m(self) -> list[Floats]:
        """Every outline and hole, closed."""
        return [shapely.get_coordinates(ring) for ring in shapely.get_rings(shapely.get_parts(self.shape))]

    @property
    def polygons_m(self) -> tuple[tuple[Ring, ...], ...]:
        """As the setting of that name holds them."""
        return tuple(
            tuple(tuple((x_m, y_m) for x_m, y_m in ring.coords[:-1]) for ring in shapely.get_rings(part))
            for part in shapely.get_parts(self.shape)
        )

    @property
    def no_fly_m(self) -> tuple[Ring, ...]:
        """As the setting of that name holds them. It has no holes, so a zone with one becomes triangles."""
        parts = shapely.get_parts(shapely.union_all(self._zones))
        holed = shapely.get_num_interior_rings(parts) > 0
        triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(parts[holed]))
        return tuple(Area(part).polygons_m[0][0] for part in (*parts[~holed], *triangles))

    def contains(self, points_m: Floats) -> Bools:
        x_m, y_m = points_m[:, 0], points_m[:, 1]
        if self._box_m is None:
            return shapely.intersects_xy(self.shape, x_m, y_m)
        west_m, south_m, east_m, north_m = self._box_m
        return (west_m <= x_m) & (x_m <= east_m) & (south_m <= y_m) & (y_m <= north_m)

    @cached_property
    def _box_m(self) -> tuple[float, float, float, float] | None:
        """The bounds, if the area fills them."""
        return self.bounds_m if self.shape.covers(self.shape.envelope) else None

    def shrunk(self, distance_m: float) -> "Area":
        """The points at least so far from every edge, which may be none."""
        return Area(self.shape.buffer(-distance_m))

    def depth_m(self) -> float:
        """How far inside the deepest point lies."""
        return float(shapely.maximum_inscribed_circle([self.shape])[0].length)

    def sample(self, count: int, random: np.random.Generator) -> Floats:
        """Uniformly random points."""
        triangles = shapely.get_parts(shapely.constrained_delaunay_triangles(self.shape))
        sizes_m2 = shapely.area(triangles)
        chosen = triangles[random.choice(len(triangles), count, p=sizes_m2 / sizes_m2.sum())]
        corners_m = shapely.get_coordinates(chosen).reshape(count, 4, 2)[:, :3]
        return np.einsum("nc,ncd->nd", random.dirichlet(np.ones(3), count), corners_m)


def _valid_shape(polygons_m: Sequence[Sequence[Ring]], key: str) -> BaseGeometry:
    try:
        shape = shapely.MultiPolygon([(outline, holes) for outline, *holes in polygons_m])
    except ValueError as error:
        raise SettingError(key, "each ring needs at least three corners") from error
    if shape.is_empty or not shape.is_valid:
        reason = "no polygon" if shape.is_empty else shapely.is_valid_reason(shape)
        raise SettingError(key, f"is not an area ({reason}); redraw it")
    return shape
