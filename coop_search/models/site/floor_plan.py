"""The floor of a building, as a robot of one size can use it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage
from scipy.spatial import KDTree

from coop_search.core.arrays import Bools, Floats, Ints
from coop_search.models.site.cell_mask import CellMask
from coop_search.models.site.roadmap import Roadmap, points_of


@dataclass(frozen=True, eq=False)
class FloorPlan:
    """Cells as [row, column] from the south-west. The outermost are solid.

    Robots keep `berth_m` between their centres and every solid or kept-out cell. Of the places that this
    leaves, the reachable ones are those joined to `entry_m`, or without it the largest connected part.
    """

    solid: Bools  # walls, and what was never mapped
    kept_out: Bools
    corner_m: tuple[float, float]
    cell_m: float
    berth_m: float
    entry_m: tuple[float, float] | None = None

    @property
    def size_m(self) -> tuple[float, float]:
        rows, columns = self.solid.shape
        return columns * self.cell_m, rows * self.cell_m

    @cached_property
    def walls(self) -> CellMask:
        """What weakens a field. Keep-out zones do not."""
        return CellMask.of(self.solid, self.corner_m, self.cell_m)

    @cached_property
    def reachable(self) -> CellMask:
        """Where a robot's centre may be."""
        parts, _ = ndimage.label(self._clearances_m >= self.berth_m)
        sizes = np.bincount(parts.ravel())
        sizes[0] = 0
        entered = parts[self.walls.cells_at(self.entry_m)] if self.entry_m else 0
        return CellMask.of((parts == (entered or sizes.argmax())) & (parts > 0), self.corner_m, self.cell_m)

    @property
    def reachable_m2(self) -> float:
        return len(self._reachable_cells) * self.cell_m**2

    @cached_property
    def roadmap(self) -> Roadmap:
        return Roadmap(self.reachable)

    def is_free(self, points_m: ArrayLike) -> Bools:
        return ~self.walls.holds(points_m)

    def is_reachable(self, points_m: ArrayLike) -> Bools:
        return self.reachable.holds(points_m)

    def clearance_m(self, points_m: ArrayLike) -> Floats:
        """The distance to the nearest solid or kept-out cell. It errs low, by at most a cell's diagonal."""
        return self._clearances_m[self.walls.cells_at(points_m)].astype(float)

    def nearest_m(self, points_m: ArrayLike) -> Floats:
        """For each point, itself if it is reachable, or else a point of the nearest cell that is."""
        nearest_m = np.array(points_m, float)
        if (outside := ~self.is_reachable(nearest_m)).any():
            nearest_m[outside] = self._rim.data[self._rim.query(nearest_m[outside])[1]]
        return nearest_m

    def random_m(self, random: np.random.Generator, count: int) -> Floats:
        """Reachable points, spread uniformly."""
        cells = self._reachable_cells[(random.random(count) * len(self._reachable_cells)).astype(int)]
        return points_of(self.reachable, *np.divmod(cells, self.solid.shape[1]))

    def route_m(self, start_m: ArrayLike, goal_m: ArrayLike) -> Floats:
        """The corners of a short route between the nearest reachable points, with both of those."""
        return self.roadmap.route_m(*self.nearest_m(np.array([start_m, goal_m])))

    def route_length_m(self, start_m: ArrayLike, goal_m: ArrayLike) -> float:
        """That of the same route, pulled taut, and on to the two points themselves."""
        route_m = np.vstack([start_m, self.roadmap.tightened_m(self.route_m(start_m, goal_m)), goal_m])
        return float(np.hypot(*np.diff(route_m, axis=0).T).sum())

    def distances_m(self, start_m: ArrayLike, points_m: ArrayLike) -> Floats:
        """Rough lengths of the routes to many points at once, between the nearest reachable ones."""
        return self.roadmap.distances_m(self.nearest_m(start_m), self.nearest_m(points_m))

    @cached_property
    def _clearances_m(self) -> Floats:
        """From any point of each cell. Growing the obstacles by a cell allows for the cells' size."""
        grown = ndimage.maximum_filter(self.solid | self.kept_out, 3)
        return (ndimage.distance_transform_edt(~grown) * self.cell_m + 1e-6).astype(np.float32)

    @cached_property
    def _reachable_cells(self) -> Ints:
        return np.flatnonzero(self.reachable.depth > 0)

    @cached_property
    def _rim(self) -> KDTree:
        return KDTree(points_of(self.reachable, *np.nonzero(self.reachable.depth == 1)))
