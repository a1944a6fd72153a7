"""Finding room on a map for its labels. All is in pixels, and a box is left, top, right and bottom."""

from dataclasses import dataclass

import numpy as np

from coop_search.core.arrays import Bools, Floats

# In the order of preference: above, to the right, to the left, below, the diagonals, and those between.
ANGLES_RAD = np.radians([90, 0, 180, 270, 45, 135, 315, 225, 20, 160, 340, 200, 70, 110, 290, 250])
DIRECTIONS = np.column_stack([np.cos(ANGLES_RAD), -np.sin(ANGLES_RAD)])
SIDES = np.clip(1.5 * DIRECTIONS, -1, 1)  # of its point, on which a label's centre lies
GAP = 2


@dataclass
class LabelPlacer:
    """Gives each label the nearest box that is on the map, and clear of `taken` and of earlier labels."""

    size: tuple[int, int]
    margin: int
    taken: Floats  # boxes

    def place(self, point: Floats, size: tuple[int, int], distances: Floats) -> Floats | None:
        """A box at one of these distances from the point, if there is room."""
        anchors = point + distances[:, None, None] * DIRECTIONS
        corners = (anchors + (SIDES - 1) * size / 2).reshape(-1, 2)
        corners = np.clip(corners, self.margin, np.subtract(self.size, size) - self.margin).round()
        boxes = np.hstack([corners, corners + size])
        is_free = (corners >= self.margin).all(axis=1) & ~_overlap(boxes, self.taken).any(axis=1)
        if not is_free.any():
            return None
        box = boxes[is_free.argmax()]
        self.taken = np.vstack([self.taken, box])
        return box


def boxes_round(points: Floats, reach: float) -> Floats:
    return np.hstack([points - reach, points + reach])


def _overlap(boxes: Floats, others: Floats) -> Bools:
    left, top, right, bottom = boxes.T[:, :, None]
    across = (left < others[:, 2] + GAP) & (others[:, 0] < right + GAP)
    return across & (top < others[:, 3] + GAP) & (others[:, 1] < bottom + GAP)
