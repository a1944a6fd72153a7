"""The orders of a source search."""

import math

from coop_search.core.orders import Kind, Order, StandingOrders
from coop_search.jobs.operator.rules import Observed, OrderRules, UnsafeOrderError
from coop_search.sources.briefing import SourceBriefing

STAY_STEPS = 5


class SourceRules(OrderRules):
    """A robot goes only where it can drive."""

    kinds = (Kind.LOOK, Kind.RECALL, Kind.RELEASE)
    briefing: SourceBriefing

    def __init__(self, briefing: SourceBriefing, run: Observed) -> None:
        super().__init__(briefing, run)
        self.stay_s = STAY_STEPS * briefing.step_s

    def reachable_look(self, look: Order, standing: StandingOrders) -> Order:
        """A place just beside a wall becomes the nearest one that a robot can stand on."""
        (west_m, south_m, east_m, north_m), floor = self.briefing.bounds_m, self.briefing.floor
        if not (west_m <= look.x_m <= east_m and south_m <= look.y_m <= north_m):
            raise UnsafeOrderError("that is outside the search area")
        if floor is None:
            return look
        x_m, y_m = floor.nearest_m(look.place_m).tolist()
        if (
            not floor.is_free(look.place_m)
            or math.dist((x_m, y_m), look.place_m) > 2 * floor.berth_m + floor.cell_m
        ):
            raise UnsafeOrderError(
                "no robot can drive there: it is in a wall, a keep-out zone or a closed room"
            )
        return look._replace(x_m=x_m, y_m=y_m)
