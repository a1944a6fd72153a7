"""The places that tours may visit: rows one swath apart, so that a tour along them tiles the ground."""

import numpy as np
import shapely
from scipy.spatial import KDTree

from coop_search.core.arrays import Floats, Ints
from coop_search.models.site.routes import Router
from coop_search.rescue.rewards import RewardMap

SLANT_RAD = 0.4  # of the rows: along the grid's own, rounding to cells would pass for a gain
PULL = 0.8  # of the way from the middle of a place's ground to the centre of its rewards, such as a trail
MOST_PASSES = 4
LEAST_MISS = 0.01  # so that a team with time to spare has somewhere to go
NEIGHBOURS = 14


class Lattice:
    """Each place stands for a square of ground. Every other row is shifted by half a square."""

    def __init__(self, rewards: RewardMap, router: Router) -> None:
        self.swath_m = 2 * rewards.radius_m
        cos, sin = np.cos(SLANT_RAD), np.sin(SLANT_RAD)
        self._cells_m, turn = rewards.grid.centres_m(), np.array([(cos, -sin), (sin, cos)])
        along, across = (self._cells_m @ turn / self.swath_m).T
        row = np.round(across).astype(int)
        column = np.round(along - row % 2 / 2).astype(int)
        squares = (row - row.min()) * (np.ptp(column) + 1) + column - column.min()
        self._square_of = (np.cumsum(np.bincount(squares) > 0) - 1)[squares]
        counts, one_cell = np.bincount(self._square_of), np.zeros(self._square_of.max() + 1, int)
        one_cell[self._square_of] = np.arange(len(squares))
        self._middles_m = np.column_stack([column + row % 2 / 2, row])[one_cell] @ turn.T * self.swath_m
        self._means_m = self._centres_m(np.ones(len(squares)))
        full = (self.swath_m / rewards.grid.cell_m) ** 2
        self._is_whole = counts > 0.75 * full  # and not cut by the grid's edge
        self._scales = np.where(self._is_whole, full / counts, 1.0)  # since the count of cells varies
        self._misses = np.maximum(np.bincount(self._square_of, rewards.misses.ravel()) / counts, LEAST_MISS)
        self._region = router.region

    def richest(
        self, rewards: Floats, count: int, bases_m: Floats, reaches_m: Floats
    ) -> tuple[Floats, Floats, Ints]:
        """So many places within reach of a base, richest first: their positions, rewards and earlier passes.

        A place comes once for each pass over it, with what that pass would add.
        """
        totals, centres_m = (
            self._scales * np.bincount(self._square_of, rewards.ravel()),
            self._centres_m(rewards.ravel()),
        )
        places_m = np.where(
            self._is_whole[:, None], self._middles_m + PULL * (centres_m - self._means_m), centres_m
        )
        in_reach = np.zeros(len(totals), bool)
        for base_m, reach_m in zip(bases_m, reaches_m, strict=True):
            in_reach |= np.hypot(*(places_m - base_m).T) < reach_m + self.swath_m
        squares = np.flatnonzero(in_reach & (totals > 0))
        outside = squares[~shapely.intersects_xy(self._region, places_m[squares])]
        ways_in = shapely.shortest_line(self._region, shapely.points(places_m[outside]))
        places_m[outside] = shapely.get_coordinates(ways_in)[::2]
        totals[outside] *= np.clip(1.5 - shapely.length(ways_in) / (self.swath_m / 2), 0, 1)
        gains = totals[squares] * self._misses[squares] ** np.arange(MOST_PASSES)[:, None]
        best = np.argsort(-gains.ravel(), kind="stable")[: min(count, np.count_nonzero(gains))]
        passes, which = np.divmod(best, max(len(squares), 1))
        return places_m[squares[which]], gains.ravel()[best], passes

    def neighbours(self, places_m: Floats, passes: Ints, bases_m: Floats) -> Ints:
        """The nearest places to each place and then to each base. Those of the same pass count as nearer."""
        points_m = np.column_stack([places_m, 0.7 * self.swath_m * passes])
        origins_m = np.vstack([points_m, np.column_stack([bases_m, np.zeros(len(bases_m))])])
        nearest = KDTree(points_m).query(origins_m, np.arange(NEIGHBOURS + 1) % len(places_m) + 1)[1]
        return np.vstack([nearest[: len(places_m), 1:], nearest[len(places_m) :, :-1]])

    def _centres_m(self, weights: Floats) -> Floats:
        sums_m = np.array([np.bincount(self._square_of, weights * axis_m) for axis_m in self._cells_m.T])
        return (sums_m / np.maximum(np.bincount(self._square_of, weights), 1e-300)).T
