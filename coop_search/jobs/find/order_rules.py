"""The orders of a search for a lost person."""

import math

from coop_search.core.orders import VERDICTS, Kind, Order, StandingOrders
from coop_search.jobs.aerial.order_rules import AerialRules
from coop_search.jobs.find.recorder import FindRecorder
from coop_search.jobs.operator.rules import UnsafeOrderError

LEAST_DISMISSED_M = 15.0


class FindRules(AerialRules):
    """An order to confirm or dismiss applies to the nearest sighting within its radius."""

    kinds = tuple(Kind)
    run: FindRecorder

    def settled(self, order: Order, standing: StandingOrders) -> Order:
        if order.kind not in VERDICTS:
            return super().settled(order, standing)
        sightings = [*(find for _, find in self.run.finds), *self.run.open_sightings()]
        nearest = min(sightings, key=lambda each: math.dist(each.place_m, order.place_m), default=None)
        if nearest is None or math.dist(nearest.place_m, order.place_m) > order.radius_m:
            raise UnsafeOrderError(f"there is no sighting or find within {order.radius_m:g} m of that place")
        # Whatever fooled the detector would fool it again, within the error of placing it.
        dismissed_m = max(2 * nearest.radius_m, LEAST_DISMISSED_M)
        radius_m = nearest.radius_m if order.kind == Kind.CONFIRM else dismissed_m
        return order._replace(x_m=nearest.x_m, y_m=nearest.y_m, radius_m=radius_m)
