"""Lines, symbols and maps as triangles, each as [triangle, corner, x or y].

RViz turns its own lines and points toward the camera, so that they vanish in a wide view from above.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely

from coop_search.core.arrays import Floats, Ints
from coop_search.core.scene import NO_POINTS, Box

ANYWHERE = (-1e4, -1e4, 1e4, 1e4)
THINNEST = 1.2  # pixels, so that a line survives a window a little smaller than the first
DASH, MOST_DASHES = 5.0, 400  # along one line


def strokes(lines: Sequence[Floats], width: float) -> Floats:
    points = np.concatenate([NO_POINTS, *lines])
    is_joined = np.ones(len(points) + 1, bool)  # to the point before
    is_joined[np.cumsum([0, *map(len, lines)])] = False
    ends = np.flatnonzero(is_joined)
    return _bars(points[ends - 1], points[ends], width)


def dashes(lines: Sequence[Floats], width: float) -> Floats:
    pieces = [np.empty((0, 3, 2))]
    for line in filter(len, lines):
        along = np.append(0, np.hypot(*np.diff(line, axis=0).T).cumsum())
        dash = max(DASH, along[-1] / (2 * MOST_DASHES))
        cuts = np.union1d(np.arange(0, np.nan_to_num(along[-1]), dash), along)
        points = np.column_stack([np.interp(cuts, along, values) for values in line.T])
        is_inked = (cuts[:-1] + cuts[1:]) / 2 % (2 * dash) < dash
        pieces.append(_bars(points[:-1][is_inked], points[1:][is_inked], width))
    return np.concatenate(pieces)


def fills(outlines: Sequence[Floats], box: Box = ANYWHERE) -> Floats:
    """Within the box. Rounding avoids slivers, one of which can make Mesa drop a whole marker."""
    usable = [each.round(6) for each in outlines if len(each) > 3 and np.isfinite(each).all()]
    polygons = shapely.make_valid([shapely.Polygon(each) for each in usable], method="structure")
    inside = shapely.intersection(polygons, shapely.box(*box))
    return shapely.get_coordinates(shapely.constrained_delaunay_triangles(inside)).reshape(-1, 4, 2)[:, :3]


def clipped(lines: Sequence[Floats], box: Box) -> Any:
    """The pieces within the box, as an array of shapely's lines."""
    usable = [shapely.LineString(each) for each in lines if len(each) > 1 and np.isfinite(each).all()]
    return shapely.get_parts(shapely.clip_by_rect(np.array(usable, object), *box))


def symbols(points: Floats, outline: Floats, width: float | None = None) -> Floats:
    """An outline about each point: filled, or drawn with this width."""
    symbol = strokes([outline], width) if width else fills([outline])
    return (points[:, None, None] + symbol).reshape(-1, 3, 2)


def boxes(sides: Floats | Sequence[float]) -> Floats:
    """From rows of left, top, right and bottom."""
    return np.reshape(sides, (-1, 4))[:, [0, 1, 2, 1, 2, 3, 0, 1, 2, 3, 0, 3]].reshape(-1, 3, 2).astype(float)


def runs(levels: Ints) -> tuple[Floats, Ints]:
    """The boxes, in cells, of each row's runs of one level other than 0; and their levels."""
    rows, firsts = np.nonzero(np.diff(levels, prepend=-1))
    lasts = np.append(firsts[1:], 0)
    lasts[lasts == 0] = levels.shape[1]
    of_runs = levels[rows, firsts]
    return np.column_stack([firsts, rows, lasts, rows + 1.0])[of_runs > 0], of_runs[of_runs > 0]


def _bars(starts: Floats, ends: Floats, width: float) -> Floats:
    """Each reaches half its width past its ends, which closes the corners between them."""
    steps = ends - starts
    along = steps * (max(width, THINNEST) / 2 / np.hypot(*steps.T).clip(1e-9))[:, None]
    starts, ends, across = starts - along, ends + along, along[:, ::-1] * (1, -1)
    corners = [starts - across, starts + across, ends + across, starts - across, ends + across, ends - across]
    return np.stack(corners, axis=1).reshape(-1, 3, 2)
