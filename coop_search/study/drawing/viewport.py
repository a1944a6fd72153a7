"""The ground that a map shows, and where it is in the picture."""

from typing import NamedTuple, Self

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.scene import Box, Scene

LEAST_SIDE = 150  # pixels, so that a thin area leaves room for labels
BORDER = 10  # so that a symbol on the area's edge is whole


class Viewport(NamedTuple):
    """A box of ground, drawn at one scale both ways."""

    box_m: Box
    width: int
    height: int

    @classmethod
    def fitting(cls, scene: Scene, width: int, height: int) -> Self:
        """The whole scene, in at most this size."""
        corners_m, room = np.reshape(scene.bounds_m, (2, 2)), np.array([width, height])
        spans_m = corners_m[1] - corners_m[0]
        pixel_m = (spans_m / (room - 2 * BORDER)).max()
        size = np.clip(np.round(spans_m / pixel_m) + 2 * BORDER, np.minimum(LEAST_SIDE, room), room)
        box_m = corners_m.mean(axis=0) + np.outer([-0.5, 0.5], size * pixel_m)
        return cls(tuple(box_m.ravel().tolist()), *size.astype(int).tolist())

    @property
    def pixel_m(self) -> float:
        return (self.box_m[2] - self.box_m[0]) / self.width

    def pixels(self, points_m: Floats) -> Floats:
        return (points_m - np.array([self.box_m[0], self.box_m[3]])) / [self.pixel_m, -self.pixel_m]

    def holds(self, points: Floats) -> Floats:
        """Those of these pixels that are in view."""
        return points[((points >= 0) & (points <= (self.width, self.height))).all(axis=1)]
