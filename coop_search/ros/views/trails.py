"""A vehicle's path in a bounded number of corners."""

import numpy as np
import shapely

from coop_search.core.arrays import Floats
from coop_search.core.scene import NO_POINTS

RAW_POINTS = 30  # the newest are drawn as they are


class Trail:
    """Simplifies each stretch of a growing path once. Past `most` corners, the oldest are dropped."""

    def __init__(self, tolerance_m: float, most: int) -> None:
        self._tolerance_m, self._most = tolerance_m, most
        self._settled_m, self._next = NO_POINTS, 0

    def corners_m(self, path_m: Floats) -> Floats:
        if len(path_m) - self._next > RAW_POINTS:
            stretch = shapely.simplify(
                shapely.LineString(path_m[self._next :]), self._tolerance_m, preserve_topology=False
            )
            self._settled_m = np.vstack([self._settled_m, shapely.get_coordinates(stretch)[:-1]])[
                -self._most :
            ]
            self._next = len(path_m) - 1
        return np.vstack([self._settled_m, path_m[self._next :]])
