"""What an operator's marks do to the worth of looking at each cell."""

from collections.abc import Iterable

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.orders import Kind, Order
from coop_search.flying.briefing import FlightBriefing


def priority_of(briefing: FlightBriefing, marks: Iterable[Order]) -> Floats:
    """A factor on each cell's reward, as [row, column]. It is 1 far from any mark.

    A likely mark gives its circle that share of the area's whole weight. Beyond the circle the gain falls
    with the square of the distance, which leads a planner with a short horizon there. A cleared mark takes
    that share from its circle, and ends any likely mark that is centred in it.
    """
    grid, marks = briefing.grid, list(marks)
    centres_m, priority = grid.centres_m(), np.ones(grid.size)
    for index, mark in enumerate(marks):
        radius_m = max(mark.radius_m, grid.cell_m)
        away_m = np.hypot(*(centres_m - mark.place_m).T)
        if mark.kind == Kind.CLEARED:
            priority[away_m <= radius_m] *= 1 - mark.probability
        elif not any(_ends(later, mark) for later in marks[index + 1 :]):
            odds = mark.probability / (1 - mark.probability)
            gain = odds * briefing.area.shape.area / (np.pi * radius_m**2)
            priority += gain * (radius_m / np.maximum(away_m, radius_m)) ** 2
    return priority.reshape(grid.shape)


def _ends(later: Order, likely: Order) -> bool:
    return (
        later.kind == Kind.CLEARED
        and np.hypot(later.x_m - likely.x_m, later.y_m - likely.y_m) <= later.radius_m
    )
