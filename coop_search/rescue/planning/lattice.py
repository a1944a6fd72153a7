"""The places that tours may visit: rows one swath apart, so that a tour along them tiles the ground."""

import numpy as np
import shapely
from scipy.spatial import KDTree

from coop_search.core.arrays import Floats, Ints
from coop_search.models.site.routes import Router
from coop_search.rescue.planning.ridges import ridge_places
from coop_search.rescue.rewards import RewardMap

SLANT_RAD = 0.4  # of the rows: along the grid's own, rounding to cells would pass for a gain
PULL = 0.6  # of the way from the middle of a place's ground to the centre of its rewards, such as a trail
MOST_PASSES = 4
LEAST_MISS = 0.01  # so that a team with time to spare has somewhere to go
NEIGHBOURS = 14


class Lattice:
    """Each place stands for a square of ground or a piece of a ridge. Every other row is shifted by half."""

    def __init__(self, rewards: RewardMap, router: Router) -> None:
        self.swath_m = 2 * rewards.radius_m
        cos, sin = np.cos(SLANT_RAD), np.sin(SLANT_RAD)
        self._cells_m, turn = rewards.grid.centres_m(), np.array([(cos, -sin), (sin, cos)])
        along, across = (self._cells_m @ turn / self.swath_m).T
        row = np.round(across).astype(int)
        column = np.round(along - row % 2 / 2).astype(int)
        squares = (row - row.min()) * (np.ptp(column) + 1) + column - column.min()
        self._square_of = (np.cumsum(np.bincount(squares) > 0) - 1)[squares]
        one_cell = np.zeros(self._square_of.max() + 1, int)
        one_cell[self._square_of] = np.arange(len(squares))
        self._counts = np.bincount(self._square_of)
        middles_m = np.column_stack([column + row % 2 / 2, row])[one_cell] @ turn.T * self.swath_m
        self._middles_m, self._means_m = middles_m, self._centres_m(self._square_of, np.ones(len(squares)))
        self._map, self._region = rewards, router.region

    def richest(
        self, rewards: Floats, count: int, bases_m: Floats, reaches_m: Floats
    ) -> tuple[Floats, Floats, Ints]:
        """So many places within reach of a base, richest first: their positions, rewards and earlier passes.

        A place comes once for each pass over it, with what that pass would add.
        """
        places_m, totals, misses = self._places(rewards)
        in_reach = np.zeros(len(totals), bool)
        for base_m, reach_m in zip(bases_m, reaches_m, strict=True):
            in_reach |= np.hypot(*(places_m - base_m).T) < reach_m + self.swath_m
        squares = np.flatnonzero(in_reach & (totals > 0))
        outside = squares[~shapely.intersects_xy(self._region, places_m[squares])]
        ways_in = shapely.shortest_line(self._region, shapely.points(places_m[outside]))
        places_m[outside] = shapely.get_coordinates(ways_in)[::2]
        totals[outside] *= np.clip(1.5 - shapely.length(ways_in) / (self.swath_m / 2), 0, 1)
        gains = totals[squares] * misses[squares] ** np.arange(MOST_PASSES)[:, None]
        best = np.argsort(-gains.ravel(), kind="stable")[: min(count, np.count_nonzero(gains))]
        passes, which = np.divmod(best, max(len(squares), 1))
        return places_m[squares[which]], gains.ravel()[best], passes

    def neighbours(self, places_m: Floats, passes: Ints, bases_m: Floats) -> Ints:
        """The nearest places to each place and then to each base. Those of the same pass count as nearer."""
        points_m = np.column_stack([places_m, 0.7 * self.swath_m * passes])
        origins_m = np.vstack([points_m, np.column_stack([bases_m, np.zeros(len(bases_m))])])
        nearest = KDTree(points_m).query(origins_m, np.arange(NEIGHBOURS + 1) % len(places_m) + 1)[1]
        return np.vstack([nearest[: len(places_m), 1:], nearest[len(places_m) :, :-1]])

    def _places(self, rewards: Floats) -> tuple[Floats, Floats, Floats]:
        """The position, reward and chance of a miss of each square, and then of each place on a ridge.

        A square that is not whole lies at the centre of its rewards.
        """
        radius_cells, squares = self._map.radius_m / self._map.grid.cell_m, len(self._counts)
        on_ridge = ridge_places(rewards, radius_cells)
        place_of = np.where(on_ridge < 0, self._square_of, squares + on_ridge)
        counts, totals, misses = (
            np.bincount(place_of, each, squares) for each in (None, rewards.ravel(), self._map.misses.ravel())
        )
        places_m, full = self._centres_m(place_of, rewards.ravel()), (2 * radius_cells) ** 2
        whole = np.flatnonzero((counts[:squares] == self._counts) & (self._counts > 0.75 * full))
        places_m[whole] = self._middles_m[whole] + PULL * (places_m[whole] - self._means_m[whole])
        totals[whole] *= full / counts[whole]  # since their counts of cells vary
        return places_m, totals, np.maximum(misses / np.maximum(counts, 1), LEAST_MISS)

    def _centres_m(self, place_of: Ints, weights: Floats) -> Floats:
        sums_m = [np.bincount(place_of, weights * axis_m, len(self._counts)) for axis_m in self._cells_m.T]
        return np.transpose(sums_m / np.maximum(np.bincount(place_of, weights, len(self._counts)), 1e-300))
