"""RViz markers and grids from arrays."""

from array import array
from collections.abc import Iterable, Sequence

import numpy as np
import shapely
from geometry_msgs.msg import Point
from matplotlib.colors import to_rgb
from nav_msgs.msg import OccupancyGrid
from scipy.spatial.transform import Rotation
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker

from coop_search.core.arrays import Floats
from coop_search.core.scene import Box

MAX_TRAIL_POINTS = 600


def marker(name: str, shape: int, colour: str, size_m: float, alpha: float = 1.0) -> Marker:
    """Its name is its namespace, so RViz can hide it by name."""
    red, green, blue = to_rgb(colour)
    result = Marker(ns=name, type=shape, color=ColorRGBA(r=red, g=green, b=blue, a=alpha))
    result.scale.x = result.scale.y = result.scale.z = float(size_m)
    return result


def _with_points(result: Marker, points_m: Floats, height_m: float, least: int) -> Marker:
    """RViz takes a marker with too few points for an error, and aborts on one that is not finite."""
    if len(points_m) < least or not np.isfinite(points_m).all():
        result.action = Marker.DELETE
    else:
        result.points = [
            Point(x=x_m, y=y_m, z=float(height_m)) for x_m, y_m in points_m.astype(float).tolist()
        ]
    return result


def dots(name: str, points_m: Floats, colour: str, size_m: float, height_m: float) -> Marker:
    return _with_points(marker(name, Marker.SPHERE_LIST, colour, size_m), points_m, height_m, 1)


def trail(name: str, points_m: Floats, colour: str, width_m: float, height_m: float) -> Marker:
    thinned_m = points_m[:: -(len(points_m) // MAX_TRAIL_POINTS + 1)]
    return _with_points(marker(name, Marker.LINE_STRIP, colour, width_m), thinned_m, height_m, 2)


def lines(name: str, polylines_m: Iterable[Floats], colour: str, width_m: float, height_m: float) -> Marker:
    ends_m = [np.repeat(line_m, 2, axis=0)[1:-1] for line_m in polylines_m]
    points_m = np.concatenate([np.empty((0, 2)), *ends_m])
    return _with_points(marker(name, Marker.LINE_LIST, colour, width_m), points_m, height_m, 2)


def fill(name: str, outlines_m: Iterable[Floats], colour: str, alpha: float, height_m: float) -> Marker:
    polygons = [shapely.make_valid(shapely.Polygon(outline_m)) for outline_m in outlines_m if len(outline_m)]
    triangles = shapely.get_parts(shapely.orient_polygons(shapely.constrained_delaunay_triangles(polygons)))
    corners_m = shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3].reshape(-1, 2)
    return _with_points(marker(name, Marker.TRIANGLE_LIST, colour, 1.0, alpha), corners_m, height_m, 3)


def placed(result: Marker, position_m: Sequence[float], heading_rad: float = 0.0) -> Marker:
    position, turn = result.pose.position, result.pose.orientation
    position.x, position.y, position.z = map(float, position_m)
    turn.x, turn.y, turn.z, turn.w = Rotation.from_rotvec((0, 0, heading_rad)).as_quat().tolist()
    return result


def arrow(name: str, position_m: Sequence[float], heading_rad: float, colour: str, length_m: float) -> Marker:
    result = marker(name, Marker.ARROW, colour, length_m / 3)
    result.scale.x = float(length_m)
    return placed(result, position_m, heading_rad)


def label(name: str, text: str, position_m: Sequence[float], colour: str, height_m: float) -> Marker:
    """`scale.x` is the width of a space."""
    result = marker(name, Marker.TEXT_VIEW_FACING, colour, height_m)
    result.text, result.scale.x = text, float(height_m) / 3
    return placed(result, position_m)


def shaded_grid(box_m: Box, shades: Floats, height_m: float) -> OccupancyGrid:
    """Shades run from 0 to 1, and NaN is unknown. RViz's costmap colours keep 99 and 100 for obstacles."""
    result = OccupancyGrid()
    info, (rows, columns), (west_m, south_m, east_m, _) = result.info, shades.shape, box_m
    info.resolution, info.width, info.height = (east_m - west_m) / columns, columns, rows
    info.origin.position = Point(x=float(west_m), y=float(south_m), z=float(height_m))
    levels = np.nan_to_num(np.ceil(98 * np.clip(shades, 0, 1)), nan=-1)
    result.data = array("b", levels.astype(np.int8).tobytes())
    return result
