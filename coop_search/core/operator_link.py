"""A vehicle's side of its link to the operator."""

import math

from coop_search.core.messages import Author, Battery, Inbox, Message
from coop_search.core.orders import DONE, Kind, Order, OrdersHeard, StandingOrders, VehicleStatus

REPORT_PERIOD_S = 3.0
LOOKING, RECALLED = "looking at a point", "recalled"


class OperatorLink:
    """Keeps the orders, and reports them and the vehicle's state at each change and every few seconds."""

    def __init__(self, name: str) -> None:
        self.orders = StandingOrders()
        self._name, self._author = name, Author(name)
        self._state, self._charge = "", -1.0
        self._due_s = -math.inf
        self._arrived_s: dict[object, float] = {}

    @property
    def destination(self) -> Order | None:
        """The look or the recall that this vehicle is under."""
        return self.orders.destinations.get(self._name)

    def hear(self, inbox: Inbox) -> bool:
        """Whether there was a new order."""
        for battery in inbox.of(Battery):
            self._charge = battery.charge
        if is_news := self.orders.hear(inbox):
            self._due_s = -math.inf
        return is_news

    def note_arrival(self, now_s: float) -> None:
        """The vehicle has reached its destination. A look is done once it has stayed long enough."""
        look = self.destination
        if (
            look
            and look.kind == Kind.LOOK
            and now_s >= self._arrived_s.setdefault(look.key, now_s) + look.stay_s
        ):
            self.orders.merge([look._replace(kind=DONE)])
            self._due_s = -math.inf

    def report(self, now_s: float, state: str) -> list[Message]:
        if state == self._state and now_s < self._due_s:
            return []
        self._state, self._due_s, header = state, now_s + REPORT_PERIOD_S - 1e-6, self._author.header(now_s)
        status = VehicleStatus(header, str(state), self._charge)
        return [status, OrdersHeard(header, self.orders.orders)] if self.orders.orders else [status]
