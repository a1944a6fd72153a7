"""What an operator's marks do to the worth of looking at each cell."""

from collections.abc import Sequence

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.orders import Kind, Order
from coop_search.flying.briefing import FlightBriefing


class PriorityMap:
    """A factor on each cell's reward. It is 1 far from any mark.

    A likely mark gives its circle that share of the area's whole weight. Beyond the circle the gain falls
    with the square of the distance, which leads a planner with a short horizon there. A cleared mark takes
    that share from its circle, and ends any earlier likely mark that is centred in it.
    """

    def __init__(self, briefing: FlightBriefing) -> None:
        self._briefing = briefing
        self._applied: list[object] = []  # the keys of the marks that `_factors` holds, in order
        self._factors: Floats | None = None

    def under(self, marks: Sequence[Order]) -> Floats:
        """As [row, column], for all the marks so far.

        Only new marks are applied, unless one ends an earlier mark or has arrived out of order.
        """
        grid, marks = self._briefing.grid, _in_force(marks)
        keys: list[object] = [mark.key for mark in marks]
        if self._factors is None or keys[: len(self._applied)] != self._applied:
            self._factors, self._applied = np.ones(grid.size), []
        factors, centres_m = self._factors.copy(), grid.centres_m()
        for mark in marks[len(self._applied) :]:
            self._apply(mark, factors, np.hypot(*(centres_m - mark.place_m).T))
        self._factors, self._applied = factors, keys
        return factors.reshape(grid.shape)

    def _apply(self, mark: Order, factors: Floats, away_m: Floats) -> None:
        radius_m = max(mark.radius_m, self._briefing.grid.cell_m)
        if mark.kind == Kind.CLEARED:
            factors[away_m <= radius_m] *= 1 - mark.probability
        else:
            odds = mark.probability / (1 - mark.probability)
            gain = odds * self._briefing.area.shape.area / (np.pi * radius_m**2)
            factors += gain * (radius_m / np.maximum(away_m, radius_m)) ** 2


def _in_force(marks: Sequence[Order]) -> list[Order]:
    """Without the likely marks that a later cleared mark has ended."""
    places_m, ended = np.reshape([mark.place_m for mark in marks], (-1, 2)), np.zeros(len(marks), bool)
    for index, mark in enumerate(marks):
        if mark.kind == Kind.CLEARED:
            ended[:index] |= np.hypot(*(places_m[:index] - mark.place_m).T) <= mark.radius_m
    return [mark for index, mark in enumerate(marks) if mark.kind == Kind.CLEARED or not ended[index]]
