"""A scene's layers as a map."""

from collections.abc import Iterator, Sequence

import numpy as np

from coop_search.core.palette import vehicle_colour
from coop_search.core.scene import (
    NO_POINTS,
    Labels,
    Layer,
    Lines,
    Paths,
    Points,
    Raster,
    Scene,
    Vehicles,
    shades_of,
)
from coop_search.formats.frames import runs_of
from coop_search.study.drawing import symbols
from coop_search.study.drawing.map_labels import labels_on
from coop_search.study.drawing.shapes import Drawing, Plot, Shape
from coop_search.study.drawing.viewport import Viewport


def map_of(scene: Scene, layers: Sequence[Layer], view: Viewport) -> Drawing:
    shapes = [shape for layer in layers for shape in _shapes(scene, layer, view)]
    backing, texts = labels_on(scene, layers, view)
    return Drawing(view.width, view.height, [(0, 0, Plot(view.width, view.height, shapes + backing)), *texts])


def _shapes(scene: Scene, layer: Layer, view: Viewport) -> Iterator[Shape]:
    match layer:
        case Raster():
            (left, bottom), (right, top) = view.pixels(np.reshape(layer.box_m, (2, 2)))
            shades = shades_of(np.nan_to_num(np.asarray(layer.read(), float)), scene.top_of(layer))
            yield symbols.cells_of(layer, shades, (left, top, right, bottom))
        case Lines(by_vehicle=True):
            for index, line_m in enumerate(layer.read()):
                yield from symbols.line_shapes(layer, [view.pixels(line_m)], vehicle_colour(index))
        case Lines():
            lines_m = layer.read()
            lines = runs_of(view.pixels(np.concatenate([NO_POINTS, *lines_m])), list(map(len, lines_m)))
            yield from symbols.line_shapes(layer, lines, layer.colour)
        case Points():
            yield symbols.point_shape(layer, view.pixels(layer.read()))
        case Paths():
            for index, path in enumerate(scene.paths().values()):
                yield from symbols.path_shapes(view.pixels(path[:, 1:3]), vehicle_colour(index))
        case Vehicles():
            troubled = {name for name, state in scene.team().items() if state.trouble}
            for index, (name, path) in enumerate(scene.paths().items()):
                for pose in path[-1:]:
                    point = view.pixels(pose[1:3])
                    yield from symbols.vehicle_shapes(point, pose[3], vehicle_colour(index), name in troubled)
        case Labels():
            pass
        case _:
            raise TypeError(f"{type(layer).__name__} is no kind of layer")
