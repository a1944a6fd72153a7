"""Seeded concave areas with no-fly zones."""

import numpy as np
import shapely


def random_polygons_m(seed):
    """A ragged star with boxes and discs cut out of it, in the form of `area.polygons_m`."""
    random = np.random.default_rng(seed)
    corners = random.integers(6, 14)
    angles = (np.arange(corners) + random.uniform(0, 0.8, corners)) * 2 * np.pi / corners
    shape = shapely.Polygon(
        random.uniform(1000, 2400, (corners, 1)) * np.column_stack([np.cos(angles), np.sin(angles)])
    )
    for _ in range(random.integers(1, 4)):
        centre_m, half_m = random.uniform(-1200, 1200, 2), random.uniform(2, 400, 2)
        disc = shapely.Point(centre_m).buffer(half_m[0], quad_segs=4)
        shape -= disc if random.random() < 0.5 else shapely.box(*(centre_m - half_m), *(centre_m + half_m))
    return [[list(ring.coords) for ring in shapely.get_rings(part)] for part in shapely.get_parts(shape)]


def stays_inside(area, path_m):
    return area.shape.contains(shapely.LineString(path_m))
