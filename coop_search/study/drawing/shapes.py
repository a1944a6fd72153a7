"""A picture as plain shapes, which `bitmap.py` and `vector.py` put on paper.

Positions are pixels right and down from the top left corner of what holds the shape.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coop_search.core.arrays import Floats


class Strokes(NamedTuple):
    """Polylines, each as rows of x and y."""

    lines: Sequence[Floats]
    colour: str
    width: float


class Fills(NamedTuple):
    """Polygons, each as rows of x and y."""

    outlines: Sequence[Floats]
    colour: str
    opacity: float = 1.0


class Cells(NamedTuple):
    """A grid of colours, stretched over a box."""

    rgba: NDArray[np.uint8]  # as [row, column, channel] from the top left
    box: tuple[float, float, float, float]  # left, top, right, bottom


Shape = Strokes | Fills | Cells


class Plot(NamedTuple):
    """Shapes on blank paper, cut off at its edges."""

    width: int
    height: int
    shapes: Sequence[Shape]


class Rule(NamedTuple):
    """A solid rectangle with sharp edges, such as a tick."""

    width: int
    height: int
    colour: str


class Text(NamedTuple):
    """One line, in the box that it fills."""

    width: int
    height: int
    text: str
    colour: str
    size: int
    upright: bool = False  # it reads from the bottom up


class Drawing(NamedTuple):
    """Parts, each at its top left corner. Later ones cover earlier ones."""

    width: int
    height: int
    parts: Sequence[tuple[int, int, "Part"]] = ()

    def leaves(self) -> list[tuple[int, int, Plot | Rule | Text]]:
        """Its parts, and those of the drawings among them."""
        leaves: list[tuple[int, int, Plot | Rule | Text]] = []
        for left, top, part in self.parts:
            if isinstance(part, Drawing):
                leaves += [(left + x, top + y, leaf) for x, y, leaf in part.leaves()]
            else:
                leaves.append((left, top, part))
        return leaves


Part = Plot | Rule | Text | Drawing
