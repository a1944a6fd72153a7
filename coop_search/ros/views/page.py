"""Where things lie in RViz's first view. The picture is flat, like a page laid on the ground."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.scene import Scene

WIDTH, HEIGHT = 1380, 850  # in pixels, as are all lengths that name no unit
MAP_LEFT, MAP_TOP, MAP_SIDE = 225, 90, 670  # the square that the map is fitted into
MAP_CENTRE = np.array([MAP_LEFT, MAP_TOP]) + MAP_SIDE / 2
LETTER_WIDTH = 0.52  # of RViz's font, as a share of its size; most letters are narrower


class Mesh(NamedTuple):
    """Flat triangles. Those of a higher level cover those of a lower."""

    name: str
    triangles: Floats  # as [triangle, corner, x or y]
    rgba: Floats  # one colour, or one for each triangle
    level: float


class Text(NamedTuple):
    """One line, centred on its place or starting there."""

    name: str
    text: str
    place: tuple[float, float]
    colour: str
    size: float
    level: float
    centred: bool = True


Part = Mesh | Text


@dataclass(frozen=True)
class Page:
    """Converts between metres on the ground, and pixels right and down from the page's corner."""

    centre_m: Floats  # of the map
    pixel_m: float

    @classmethod
    def of(cls, scene: Scene) -> "Page":
        return cls(np.reshape(scene.bounds_m, (2, 2)).mean(axis=0), scene.side_m / MAP_SIDE)

    def pixels(self, points_m: Floats) -> Floats:
        return MAP_CENTRE + (points_m - self.centre_m) * (1 / self.pixel_m, -1 / self.pixel_m)

    def offsets_m(self, points: Floats) -> Floats:
        """From the map's centre."""
        return (points - MAP_CENTRE) * (self.pixel_m, -self.pixel_m)


def shortened(text: str, letters: int) -> str:
    return text if len(text) <= letters else f"{text[: letters - 3]}..."


def width_of(text: str, size: float) -> float:
    return LETTER_WIDTH * size * len(text)
