"""How each kind of layer looks, on a map and in the legend alike. Positions are pixels."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from coop_search.core.arrays import Floats
from coop_search.core.palette import FILL_OPACITY, PAPER, TROUBLE
from coop_search.core.scene import CIRCLE, SHAPES, Lines, Points, Raster, arrow
from coop_search.study.drawing.shapes import Cells, Fills, Shape, Strokes

ARROW_REACH, RING_RADIUS = 11, 14
PATH_WIDTH, OUTLINE_WIDTH = 1.6, 1.3
DASH, DASH_PERIOD, MOST_DASHES = 6, 10, 1000


def ramp_of(raster: Raster) -> NDArray[np.uint8]:
    """Red, green, blue and opacity of each of 256 shades, from 0 to 255."""
    return (255 * raster.colours(np.linspace(0, 1, 256))).round().astype(np.uint8)


def cells_of(raster: Raster, shades: Floats, box: tuple[float, float, float, float]) -> Cells:
    """`shades` are from 0 to 1, as [row, column] from the bottom left."""
    return Cells(ramp_of(raster)[(255 * shades[::-1]).round().astype(np.uint8)], box)


def line_shapes(layer: Lines, lines: Sequence[Floats], colour: str) -> list[Shape]:
    strokes = [dash for line in lines for dash in _dashes(line)] if layer.dashed else lines
    return [*[Fills(lines, colour, FILL_OPACITY)] * layer.filled, Strokes(strokes, colour, layer.width_px)]


def outline_of(layer: Points) -> Floats:
    """Round the point (0, 0)."""
    return (CIRCLE[::2] if layer.shape == "circle" else SHAPES[layer.shape]) * (1, -1) * layer.radius_px


def point_shape(layer: Points, points: Floats) -> Shape:
    outlines = list(points[:, None] + outline_of(layer))
    return Strokes(outlines, layer.colour, OUTLINE_WIDTH) if layer.hollow else Fills(outlines, layer.colour)


def path_shapes(path: Floats, colour: str) -> list[Shape]:
    """It starts at an open dot."""
    start = list(path[:1, None] + 3 * CIRCLE[::3])
    return [Strokes([_thinned(path)], colour, PATH_WIDTH), Fills(start, PAPER), Strokes(start, colour, 1.0)]


def vehicle_shapes(point: Floats, heading_rad: float, colour: str, in_trouble: bool = False) -> list[Shape]:
    outline = [arrow(point, heading_rad)]
    ring = Strokes([point + RING_RADIUS * CIRCLE], TROUBLE, 2.5)
    return [*[ring] * in_trouble, Strokes(outline, PAPER, 2.0), Fills(outline, colour)]


def _thinned(path: Floats) -> Floats:
    """Without the points that are within a pixel or two of the one before."""
    is_kept = np.ones(len(path), bool)
    is_kept[1:-1] = np.diff(path[:-1] // 2, axis=0).any(axis=1)
    return path[is_kept]


def _dashes(line: Floats) -> list[Floats]:
    if len(line) < 2:
        return []
    along = np.append(0, np.hypot(*np.diff(line, axis=0).T).cumsum())
    starts = np.arange(0, along[-1], max(DASH_PERIOD, along[-1] / MOST_DASHES))
    return list(np.dstack([np.interp(starts[:, None] + (0, DASH / 2, DASH), along, each) for each in line.T]))
