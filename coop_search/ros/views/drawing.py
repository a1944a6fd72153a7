"""A scene's layers on the page."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import shapely

from coop_search.core.arrays import Floats
from coop_search.core.palette import INK, PAPER, TROUBLE, vehicle_colour
from coop_search.core.scene import (
    CIRCLE,
    Box,
    Labels,
    Layer,
    Lines,
    Paths,
    Points,
    Raster,
    Scene,
    Vehicles,
    arrow,
)
from coop_search.ros.views import triangles
from coop_search.ros.views.page import WIDTH, Mesh, Page, Part, Text, shortened
from coop_search.ros.views.signs import Signs
from coop_search.ros.views.styles import line_meshes, mesh, point_mesh, raster_mesh
from coop_search.ros.views.trails import Trail
from coop_search.study.drawing.label_placement import boxes_round

TOLERANCE = 0.25  # pixels, by which a line may be simplified
TRAIL_CORNERS, SCENERY_CORNERS = (
    8000,
    15_000,
)  # at most: of all trails, and of a fixed layer that is not in ink
MARK_RADIUS = 10.0
FEW_LABELS, MOST_LABELS = 15, 60  # of a layer
TRAIL_WIDTH, ARROW_RADIUS, ALARM_RADIUS, NAME_SIZE = 1.8, 10.0, 19.0, 15.0
ARROW_SCALE = 1.1


class MapPainter:
    """Each layer lies a little above the one before it, and all text above them all."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._page = scene, Page.of(scene)
        (left, bottom), (right, top) = self._page.pixels(np.reshape(scene.view_m, (2, 2))).tolist()
        self._box = left, top, right, bottom
        self._levels = {layer.name: 1.0 + rank for rank, layer in enumerate(scene.layers)}
        self._text_level = len(scene.layers) + 2.0
        self._taken: dict[str, Floats] = {}  # the boxes of the vehicles and of each layer's labels
        self._marked: dict[str, Floats] = {}  # the boxes of what a few labels stand for, such as finds
        self.drawn: set[str] = set()  # the layers that have had something to show
        self.tops: dict[str, float] = {}  # of the rasters, as they were last drawn

    def draw(self, layers: Sequence[Layer]) -> list[Part]:
        parts = []
        for layer in layers:
            own = [part for part in self._parts(layer) if isinstance(part, Text) or len(part.triangles)]
            self.drawn |= {layer.name} if own else set()
            parts += own
        return parts

    def ground(self) -> list[Part]:
        """A sheet under the map, since Publish Point needs something to hit."""
        return [mesh("ground", triangles.boxes(self._box), PAPER, 0.0)]

    def _parts(self, layer: Layer) -> Sequence[Part]:
        level, pixels = self._levels[layer.name], self._page.pixels
        match layer:
            case Raster():
                self.tops[layer.name] = top = self._scene.top_of(layer) if layer.quantity else 1.0
                return [raster_mesh(layer, layer.read(), top, pixels(np.reshape(layer.box_m, (2, 2))), level)]
            case Lines():
                return self._lines(layer, level)
            case Points():
                return [point_mesh(layer, pixels(layer.read()), level)]
            case Labels():
                return self._labels(layer)
            case Paths():
                return self._paths(level)
            case Vehicles():
                return self._vehicles(layer, level)
        raise TypeError(f"{type(layer).__name__} is no kind of layer")

    def _lines(self, layer: Lines, level: float) -> list[Mesh]:
        lines = list(map(self._page.pixels, layer.read()))
        if layer.by_vehicle:
            return [
                part
                for index, line in enumerate(lines)
                for part in line_meshes(layer, [line], vehicle_colour(index), level + index / 256, self._box)
            ]
        if layer.fixed and not layer.filled:
            lines = _thinned(lines, self._box, math.inf if layer.colour == INK else SCENERY_CORNERS)
        return line_meshes(layer, lines, layer.colour, level, self._box)

    @cached_property
    def _trails(self) -> dict[str, Trail]:
        names = self._scene.paths()
        return {name: Trail(TOLERANCE * self._page.pixel_m, TRAIL_CORNERS // len(names)) for name in names}

    def _paths(self, level: float) -> list[Mesh]:
        meshes = []
        for index, (name, path) in enumerate(self._scene.paths().items()):
            line = self._page.pixels(self._trails[name].corners_m(path[:, 1:3]))
            meshes.append(mesh(name, triangles.strokes([line], TRAIL_WIDTH), vehicle_colour(index), level))
        return meshes

    def _vehicles(self, layer: Vehicles, level: float) -> list[Part]:
        """An arrow and a name. One in trouble is ringed, and its name turns into a red sign."""
        states, parts = self._scene.team(), list[Part]()
        team = [
            (name, vehicle_colour(index), self._page.pixels(path[-1, 1:3]), path[-1, 3])
            for index, (name, path) in enumerate(self._scene.paths().items())
            if len(path)
        ]
        arrows = boxes_round(np.reshape([each[2] for each in team], (-1, 2)), ARROW_RADIUS)
        signs = Signs(self._text_level, arrows, *self._marked.values())
        for name, colour, place, heading_rad in team:
            outline = arrow(place, heading_rad, ARROW_SCALE)
            parts += [
                mesh(name, triangles.strokes([outline], 3), PAPER, level),
                mesh(name, triangles.fills([outline]), colour, level + 0.5),
            ]
            if trouble := states[name].trouble if name in states else "":
                parts.append(
                    mesh(name, triangles.strokes([place + ALARM_RADIUS * CIRCLE], 4), TROUBLE, level)
                )
                signs.add(
                    Text(name, shortened(f"{name}: {trouble}", 45), tuple(place), PAPER, NAME_SIZE, 4),
                    ALARM_RADIUS + 4,
                    TROUBLE,
                )
            else:
                signs.add(Text(name, name, tuple(place), colour, NAME_SIZE, 2), ARROW_RADIUS + 4)
        self._taken[layer.name] = np.vstack([arrows, signs.boxes])
        return parts + signs.parts

    def _labels(self, layer: Labels) -> list[Part]:
        """Clear of their points, the vehicles and later labels. Of a crowd, only some are drawn."""
        labels, level = layer.read(), self._levels[layer.name]
        places = self._page.pixels(np.reshape([each[:2] for each in labels], (-1, 2)))
        ahead = [
            each.name
            for each in self._scene.layers
            if isinstance(each, Vehicles) or self._levels[each.name] > level
        ]
        taken = [self._taken[name] for name in ahead if name in self._taken]
        signs = Signs(self._text_level, boxes_round(places, 3), *taken)
        is_crowd = len(labels) > FEW_LABELS
        for index in _spread(places)[:MOST_LABELS] if is_crowd else range(len(labels)):
            text = Text(layer.name, labels[index].text, tuple(places[index]), layer.colour, layer.size_px, 0)
            signs.add(text, 7 if is_crowd else layer.size_px, is_needed=not is_crowd)
        self._taken[layer.name] = signs.boxes
        self._marked[layer.name] = boxes_round(places[:0] if is_crowd else places, MARK_RADIUS)
        return signs.parts


def _thinned(lines: Sequence[Floats], box: Box, most_corners: float) -> list[Floats]:
    """Cut off at the box, and simplified. If that leaves too many corners, the shortest lines go."""
    shapes = triangles.clipped(lines, box)
    shapes = shapely.simplify(shapes[np.argsort(-shapely.length(shapes))], TOLERANCE)
    return list(
        map(shapely.get_coordinates, shapes[shapely.get_num_coordinates(shapes).cumsum() <= most_corners])
    )


def _spread(places: Floats) -> list[int]:
    """The first in each small square, so that the labels of a crowd are spread over it."""
    return sorted(np.unique(places // 30 @ (1, WIDTH), return_index=True)[1].tolist())
