"""Texts on the map, each on a plate of its own that is clear of the others."""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.palette import PAPER
from coop_search.ros.views import triangles
from coop_search.ros.views.page import MAP_LEFT, MAP_SIDE, MAP_TOP, Part, Text, width_of
from coop_search.ros.views.styles import mesh
from coop_search.study.drawing.label_placement import LabelPlacer

OVERHANG = 15  # past the map's edge
DETOURS = np.array([0, 12, 25, 45, 70])  # beyond the nearest distance, in the order that they are tried


class Signs:
    """It keeps off the panels, and off the boxes that are `taken`."""

    def __init__(self, level: float, *taken: Floats) -> None:
        right, bottom = MAP_LEFT + MAP_SIDE + OVERHANG, MAP_TOP + MAP_SIDE + OVERHANG
        panels = [(0, 0, MAP_LEFT - OVERHANG, bottom), (0, 0, right, MAP_TOP - OVERHANG)]
        self._placer, self._level = LabelPlacer((right, bottom), 0, np.vstack([panels, *taken])), level
        self._earlier = len(self._placer.taken)
        self.parts: list[Part] = []

    @property
    def boxes(self) -> Floats:
        return self._placer.taken[self._earlier :]

    def add(self, text: Text, distance: float, plate: str = PAPER, is_needed: bool = True) -> None:
        """Near the text's place. If there is no room, it goes right above that, or is left out."""
        place, size = np.array(text.place), (round(width_of(text.text, text.size)) + 4, round(text.size) + 2)
        box = self._placer.place(place, size, distance + (DETOURS if is_needed else DETOURS[:1]))
        if box is None:
            if not is_needed:
                return
            box = np.tile(place, 2) + np.array([-size[0] / 2, -distance - size[1], size[0] / 2, -distance])
        nearest, level = np.clip(place, box[:2], box[2:]), self._level + text.level
        if np.hypot(*(nearest - place)) > distance + DETOURS[1] / 2:
            colour = text.colour if plate == PAPER else plate
            self.parts.append(
                mesh(text.name, triangles.strokes([np.array([place, nearest])], 1), colour, level)
            )
        self.parts += [
            mesh(text.name, triangles.boxes(box), plate, level, 0.85 if plate == PAPER else 1.0),
            text._replace(place=((box[0] + box[2]) / 2, (box[1] + box[3]) / 2), level=level + 1),
        ]
