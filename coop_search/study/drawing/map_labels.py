"""The names of a map's vehicles, and its other labels, each where it hides nothing that matters."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.palette import PAPER, TROUBLE, vehicle_colour
from coop_search.core.scene import Labels, Layer, Points, Scene, Vehicles
from coop_search.study.drawing.captions import label_of
from coop_search.study.drawing.font import shortened
from coop_search.study.drawing.label_placement import LabelPlacer, boxes_round
from coop_search.study.drawing.layout import text
from coop_search.study.drawing.shapes import Fills, Shape, Strokes, Text
from coop_search.study.drawing.symbols import ARROW_REACH, RING_RADIUS
from coop_search.study.drawing.viewport import BORDER, Viewport

FEW = 20  # a layer with more is a crowd: labels may cover its points, and its own labels stay close or go
NEAR = np.array([10.0])
ANYWHERE = np.array([12.0, 15, 19, *range(28, 500, 18)])
LEADER_FROM = 20  # a label that is farther from its point has a line to it
NAME_SIZE, WIDEST = 12, 220
MARGIN = BORDER + 3  # which keeps labels off the edge of a rectangular area


class _Wanted(NamedTuple):
    """A label that is yet to be placed."""

    point_m: Floats
    words: str
    colour: str
    size: int
    distances: Floats


def labels_on(
    scene: Scene, layers: Sequence[Layer], view: Viewport
) -> tuple[list[Shape], list[tuple[int, int, Text]]]:
    """What lies under the texts, and the texts. A label for which there is no room is left out."""
    taken = np.vstack([np.empty((0, 4)), *_symbol_boxes(scene, layers, view)])
    placer = LabelPlacer((view.width, view.height), MARGIN, taken)
    leaders, plates, texts = list[Shape](), [], []
    for each in sorted(_wanted(scene, layers), key=lambda each: each.distances is NEAR):
        line = text(
            shortened(each.words, min(WIDEST, view.width - 2 * MARGIN), each.size), each.colour, each.size
        )
        for point in view.holds(view.pixels(each.point_m[None])):
            if (box := placer.place(point, (line.width, line.height), each.distances)) is None:
                continue
            nearest = np.clip(point, box[:2], box[2:])
            if (distance := np.hypot(*(nearest - point))) > LEADER_FROM:
                start = point + (nearest - point) * ARROW_REACH / 2 / distance
                leaders.append(Strokes([np.array([start, nearest])], each.colour, 0.7))
            plates.append(box[[(0, 1), (2, 1), (2, 3), (0, 3)],])
            texts.append((int(box[0]), int(box[1]), line))
    return [*leaders, Fills(plates, PAPER, 0.8)], texts


def _wanted(scene: Scene, layers: Sequence[Layer]) -> Iterator[_Wanted]:
    """The uppermost layer's first."""
    for layer in reversed(layers):
        if isinstance(layer, Vehicles):
            team = scene.team()
            for index, (name, path) in enumerate(scene.paths().items()):
                words = label_of(name, team)
                colour = vehicle_colour(index) if words == name else TROUBLE
                yield from (_Wanted(pose[1:3], words, colour, NAME_SIZE, ANYWHERE) for pose in path[-1:])
        elif isinstance(layer, Labels):
            distances = ANYWHERE if len(labels := layer.read()) <= FEW else NEAR
            for each in labels:
                yield _Wanted(np.array(each[:2]), each.text, layer.colour, round(layer.size_px), distances)


def _symbol_boxes(scene: Scene, layers: Sequence[Layer], view: Viewport) -> Iterator[Floats]:
    for layer in layers:
        if isinstance(layer, Vehicles):
            troubled = {name for name, state in scene.team().items() if state.trouble}
            for name, path in scene.paths().items():
                reach = RING_RADIUS + 2 if name in troubled else ARROW_REACH + 1
                yield boxes_round(view.pixels(path[-1:, 1:3]), reach)
        elif isinstance(layer, Points) and len(points_m := layer.read()) <= FEW:
            yield boxes_round(view.pixels(points_m), 1.2 * layer.radius_px)
