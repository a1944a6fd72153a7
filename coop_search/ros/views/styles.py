"""How each kind of layer looks, on the map and in the legend alike. Places are in pixels."""

import math
from collections.abc import Sequence

import numpy as np
import shapely

from coop_search.core.arrays import Floats
from coop_search.core.palette import FILL_OPACITY, rgb_of
from coop_search.core.scene import SHAPES, Box, Lines, Points, Raster, shades_of
from coop_search.ros.views import triangles
from coop_search.ros.views.page import Mesh

SHADES = 16
MOST_CELLS, MOST_RUNS = 400, 8000  # along a raster's side, and of one shade in all its rows
SYMBOL_LINE = 1.4


def mesh(name: str, corners: Floats, colour: str, level: float, opacity: float = 1.0) -> Mesh:
    return Mesh(name, corners, np.array([*rgb_of(colour), opacity]), level)


def line_meshes(
    layer: Lines, lines: Sequence[Floats], colour: str, level: float, box: Box = triangles.ANYWHERE
) -> list[Mesh]:
    """Filled and dashed lines end at the box. Large ones would cover the panels, and take their clicks."""
    meshes = []
    if layer.filled:
        meshes.append(mesh(layer.name, triangles.fills(lines, box), colour, level, FILL_OPACITY))
    if layer.filled or layer.dashed:
        lines = list(map(shapely.get_coordinates, triangles.clipped(lines, box)))
    outline = (triangles.dashes if layer.dashed else triangles.strokes)(lines, layer.width_px)
    return [*meshes, mesh(layer.name, outline, colour, level + 0.5)]


def point_mesh(layer: Points, points: Floats, level: float) -> Mesh:
    outline = SHAPES[layer.shape] * (layer.radius_px, -layer.radius_px)
    corners = triangles.symbols(points, outline, SYMBOL_LINE if layer.hollow else None)
    return mesh(layer.name, corners, layer.colour, level)


def raster_mesh(layer: Raster, values: Floats, top: float, corners: Floats, level: float) -> Mesh:
    """`corners` are the south-west and north-east ones. A large, rough raster is drawn in coarser cells."""
    stride = math.ceil(max(values.shape) / MOST_CELLS)
    while True:
        shades = shades_of(np.nan_to_num(values[::stride, ::stride]), top)
        cells, levels = triangles.runs(np.rint(SHADES * shades).astype(int))
        if len(levels) <= MOST_RUNS:
            break
        stride += 1
    shares = triangles.boxes(cells) / shades.shape[::-1]
    colours = layer.colours(np.arange(SHADES + 1) / SHADES)[levels.repeat(2)]
    return Mesh(layer.name, corners[0] + shares * (corners[1] - corners[0]), colours, level)
