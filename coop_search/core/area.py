"""The search area: polygons with holes, in metres east and north."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from coop_search.core.arrays import Bools, Floats
from coop_search.core.errors import SettingError
from coop_search.core.place_settings import AreaSettings, Ring


class Area:
    def __init__(self, shape: BaseGeometry) -> None:
        self.shape = shape
        shapely.prepare(shape)

    @classmethod
    def of(cls, settings: AreaSettings) -> "Area":
        """The area of resolved settings."""
        if settings.polygons_m is None:
            half_m = np.broadcast_to(np.array(settings.size_m), 2) / 2
            centre_m = np.array(settings.centre_m)
            return cls(shapely.box(*(centre_m - half_m), *(centre_m + half_m)))
        try:
            shape = shapely.MultiPolygon([(outline, zones) for outline, *zones in settings.polygons_m])
        except ValueError as error:
            raise SettingError("area.polygons_m", "each ring needs at least three corners") from error
        if shape.is_empty or not shape.is_valid:
            reason = "no polygon" if shape.is_empty else shapely.is_valid_reason(shape)
            raise SettingError("area.polygons_m", f"is not an area ({reason}); redraw it")
        return cls(shape)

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

    def contains(self, points_m: Floats) -> Bools:
        return shapely.intersects_xy(self.shape, points_m[:, 0], points_m[:, 1])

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
