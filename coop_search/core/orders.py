"""An operator's orders, and what follows from them. The files in msg/ explain each field.

No message says only what has changed. Each holds every order so far, and a node keeps the union of what it
has heard. So a loss, a repeat or a restart leaves all nodes with the same orders.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from coop_search.core.messages import Inbox, Message, Points

OPERATOR = "operator"
DONE = "done"  # the kind with which a vehicle ends a look


class Kind(StrEnum):
    """What an operator can order."""

    LOOK = "look"
    LIKELY = "likely"
    CLEARED = "cleared"
    NO_FLY = "no-fly"
    LIFT = "lift"
    RECALL = "recall"
    RELEASE = "release"
    CONFIRM = "confirm"
    DISMISS = "dismiss"


MARKS = (Kind.LIKELY, Kind.CLEARED)
VERDICTS = (Kind.CONFIRM, Kind.DISMISS)


class Order(NamedTuple):
    """One order, with nothing left to a default."""

    at_s: float
    number: int
    kind: str
    vehicle: str = ""
    x_m: float = 0.0
    y_m: float = 0.0
    radius_m: float = 0.0
    probability: float = 0.0
    stay_s: float = 0.0
    corners_m: Points = np.empty((0, 2))

    @property
    def key(self) -> tuple[float, int, bool]:
        """Identifies the order, and sorts orders by time."""
        return self.at_s, self.number, self.kind == DONE

    @property
    def place_m(self) -> tuple[float, float]:
        return self.x_m, self.y_m

    def is_sound(self) -> bool:
        is_drawn = len(self.corners_m) >= 3 or self.kind != Kind.NO_FLY
        return is_drawn and self.kind in (*Kind, DONE) and 0 <= self.probability < 1


@dataclass(frozen=True, slots=True)
class OrdersMessage(Message):
    """All the orders that its sender has."""

    orders: tuple[Order, ...]

    def is_sound(self) -> bool:
        return Message.is_sound(self) and all(order.is_sound() for order in self.orders)


@dataclass(frozen=True, slots=True)
class OrderBook(OrdersMessage):
    """From the operator to every node."""

    topic = "operator/orders"
    reliable = True


@dataclass(frozen=True, slots=True)
class OrdersHeard(OrdersMessage):
    """A vehicle's acknowledgement, from which teammates out of the operator's range also learn."""

    topic = "operator/orders_heard"


@dataclass(frozen=True, slots=True)
class VehicleStatus(Message):
    """What a vehicle is doing, for the operator."""

    topic = "vehicle_status"

    state: str
    charge: float  # negative if unknown


class StandingOrders:
    """The orders that one node has heard, and those of them that are in force."""

    def __init__(self) -> None:
        self.orders: tuple[Order, ...] = ()
        self.zones: tuple[Order, ...] = ()
        self.destinations: dict[str, Order] = {}  # each vehicle's look or recall
        self._known: dict[tuple[float, int, bool], Order] = {}

    def hear(self, inbox: Inbox) -> bool:
        """Whether there was a new order."""
        messages = *inbox.of(OrderBook), *inbox.of(OrdersHeard)
        return bool(messages) and self.merge(order for message in messages for order in message.orders)

    def merge(self, orders: Iterable[Order]) -> bool:
        self._known |= {order.key: order for order in orders if order.key not in self._known}
        if len(self._known) == len(self.orders):
            return False
        self.orders = tuple(self._known[key] for key in sorted(self._known))
        self.zones, self.destinations = tuple[Order, ...](), {}
        for order in self.orders:
            if order.kind == Kind.NO_FLY:
                self.zones += (order,)
            elif order.kind == Kind.LIFT:
                self.zones = tuple(
                    zone for zone in self.zones if not np.array_equal(zone.corners_m, order.corners_m)
                )
            elif order.kind in (Kind.LOOK, Kind.RECALL):
                self.destinations[order.vehicle] = order
            elif order.kind in (Kind.RELEASE, DONE):  # a look's end sorts right behind that look
                self.destinations.pop(order.vehicle, None)
        return True

    def of(self, *kinds: str) -> tuple[Order, ...]:
        return tuple(order for order in self.orders if order.kind in kinds)

    def is_done(self, look: Order) -> bool:
        return look._replace(kind=DONE).key in self._known

    @property
    def recalled(self) -> set[str]:
        return {name for name, order in self.destinations.items() if order.kind == Kind.RECALL}
