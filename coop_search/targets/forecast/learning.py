"""What the belief learns about the traffic by checking its own predictions against later looks."""

import math

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.models.site.grid import Grid

WAIT_S = 40.0  # a guess is checked from this age on, when the same queue or car has usually gone,
RENEW_S = 120.0  # and replaced at this one
DOUBT = 20.0  # in seconds of a one-target difference: so much evidence for no persistence is assumed

FALL = 0.15  # the share of its targets that is left in a place that has emptied
ALARM = 8.0  # log of the odds
CROWD_S = 40.0  # how long a footprint takes to hold other targets
MOST_TARGETS = 8.0  # more come in platoons and queues, and tell no more
KNOWN_S = 20.0


class Persistence:
    """How far to believe a cell's own mean count over the pooled rate: near 1 if targets stay put.

    It is the slope of later counts' errors against the difference between the two.
    """

    def __init__(self, cells: int) -> None:
        self._guesses = np.zeros((cells, 3))  # time, pooled rate, and own rate's excess over it
        self._moments = np.array([0.0, DOUBT])

    @property
    def share(self) -> float:
        return min(max(self._moments[0] / self._moments[1], 0.0), 1.0)

    def arrays(self) -> dict[str, Floats]:
        """All that it has learned, not copied."""
        return {"guesses": self._guesses, "moments": self._moments}

    def check(
        self, now_s: float, cells: Ints, news: Floats, pooled: Floats, excess: Floats, age_s: Floats
    ) -> None:
        """`pooled` and `excess` are by cell, and rest on looks that ended `age_s` before these."""
        _check_guesses(self._guesses, self._moments, now_s, cells, news, pooled, excess, age_s)


@compiled
def _check_guesses(
    guesses: Floats,
    moments: Floats,
    now_s: float,
    cells: Ints,
    news: Floats,
    pooled: Floats,
    excess: Floats,
    age_s: Floats,
) -> None:
    for index, cell in enumerate(cells):
        if now_s - guesses[cell, 0] > RENEW_S or guesses[cell, 2] == 0:
            guesses[cell, 0], guesses[cell, 1], guesses[cell, 2] = (
                now_s - age_s[index],
                pooled[cell],
                excess[cell],
            )
        if now_s - guesses[cell, 0] > WAIT_S:
            moments[0] += guesses[cell, 2] * (news[index, 1] - guesses[cell, 1] * news[index, 0])
            moments[1] += guesses[cell, 2] ** 2 * news[index, 0]


class ShiftAlarm:
    """Page's cumulative sum, for each footprint: have the targets that it should hold gone?"""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._log_odds: dict[str, float] = {}

    def detects_shift(
        self, footprints: dict[str, tuple[float, float, float]], cells: Ints, news: Floats, expected: Floats
    ) -> bool:
        """`expected` is the rate of each of these cells, and 0 where too little is known to be surprised."""
        for name, footprint in footprints.items():
            gained = _log_odds_of_fall(self._grid, footprint, cells, news, expected)
            self._log_odds[name] = max(self._log_odds.get(name, 0.0) + gained, 0.0)
            if self._log_odds[name] > ALARM:
                self._log_odds.clear()
                return True
        return False


@compiled
def _log_odds_of_fall(
    grid: Grid, footprint: tuple[float, float, float], cells: Ints, news: Floats, expected: Floats
) -> float:
    x_m, y_m, radius_m = footprint
    targets = expected_s = found_s = 0.0
    for index, cell in enumerate(cells):
        row, column = divmod(cell, grid.columns)
        east_m, north_m = (
            grid.west_m + (column + 0.5) * grid.cell_m - x_m,
            grid.south_m + (row + 0.5) * grid.cell_m - y_m,
        )
        if east_m**2 + north_m**2 <= radius_m**2:
            targets += expected[index]
            expected_s += expected[index] * news[index, 0]
            found_s += news[index, 1]
    return ((1 - FALL) * expected_s + math.log(FALL) * found_s) / CROWD_S / max(targets / MOST_TARGETS, 1.0)
