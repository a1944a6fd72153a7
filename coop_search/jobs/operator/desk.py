"""Where orders are taken, judged, sent until they are heard, and logged."""

import math
from collections import deque
from collections.abc import Sequence
from pathlib import Path

from coop_search.core.messages import Author, Inbox, Message
from coop_search.core.operator_link import REPORT_PERIOD_S
from coop_search.core.order_settings import MAX_ORDERS, USES, OrderSettings
from coop_search.core.orders import DONE, OPERATOR, Order, OrderBook, OrdersHeard, StandingOrders
from coop_search.formats.order_log import ORDERS, LoggedOrder, read_order_log, write_order_log
from coop_search.jobs.operator.rules import OrderRules, UnsafeOrderError


class OrderDesk:
    """An order takes effect two steps after the one that it follows: one to send it, and one to hear it.

    A timed order is judged at that same distance. So a mission repeats exactly from its logged orders.
    """

    rules: OrderRules  # the mission gives them

    def __init__(self, timed: Sequence[OrderSettings]) -> None:
        self.standing = StandingOrders()
        self.log: list[LoggedOrder] = []
        self.rejection = ""  # why the latest order was not even logged, if it was not
        self._timed = deque(sorted(timed, key=lambda each: each.at_s))
        self._heard: dict[str, set[object]] = {}  # the keys of the orders that each vehicle has
        self._author = Author(OPERATOR)
        self._now_s = self._sent_s = -math.inf

    def give(self, given: OrderSettings) -> list[LoggedOrder]:
        """Give an order now. Raises UnsafeOrderError for one that is not even logged."""
        run = self.rules.run
        if fault := self.rules.fault_in(given):
            raise UnsafeOrderError(fault)
        if run.complete or not run.states:
            raise UnsafeOrderError("the mission is over" if run.complete else "the mission has not begun")
        if len(self.log) + len(self._timed) + len(self.rules.drafts(given, self.standing)) > MAX_ORDERS:
            raise UnsafeOrderError(f"a mission takes at most {MAX_ORDERS} orders")
        self._give_timed()
        return self._judge(given)

    def exchange(self, now_s: float, inbox: Inbox) -> list[Message]:
        """One step: send the orders while any vehicle lacks one, and else every few seconds."""
        if self._timed and self.rules.run.states:
            self._give_timed()
        self._now_s = now_s
        for message in inbox.of(OrdersHeard):
            self._hear(message)
        if not self.standing.orders:
            return []
        unheard = [each for each in self.log if not each.refusal and self.awaited(each.order)]
        for each in self.log:
            if each.heard_s is None and not each.refusal and not self.awaited(each.order):
                each.heard_s = now_s
        if not unheard and now_s < self._sent_s + REPORT_PERIOD_S - 1e-6:
            return []
        self._sent_s = now_s
        return [OrderBook(self._author.header(now_s), self.standing.orders)]

    def awaited(self, order: Order) -> list[str]:
        """The vehicles that it concerns, and that have not acknowledged it."""
        names = [order.vehicle] if order.vehicle else self.rules.run.watch.vehicles
        return [name for name in names if order.key not in self._heard.get(name, ())]

    def figures(self) -> dict[str, float]:
        refused = sum(bool(each.refusal) for each in self.log)
        if not (self.log or self._timed):
            return {}
        return {"orders_accepted": float(len(self.log) - refused), "orders_refused": float(refused)}

    def as_settings(self) -> tuple[OrderSettings, ...]:
        """Those given, and those still to come."""
        return *(_settings_of(each.order) for each in self.log), *self._timed

    def write(self, folder: Path) -> None:
        if self.log:
            write_order_log(folder / ORDERS, self.log)

    def resume(self, folder: Path) -> None:
        """Carry on from the log of an earlier recorder of this mission."""
        if (folder / ORDERS).exists():
            self.log = read_order_log(folder / ORDERS)
            self.standing.merge(each.order for each in self.log if not each.refusal)
            self._timed = deque(each for each in self._timed if each.at_s > self.log[-1].order.at_s + 1e-6)

    @property
    def _effect_s(self) -> float:
        """When an order that is given now takes effect."""
        step_s = self.rules.briefing.step_s
        return round((math.floor(max(self._now_s / step_s, -1) + 1e-6) + 2) * step_s, 9)

    def _give_timed(self) -> None:
        while self._timed and self._timed[0].at_s <= self._effect_s + 1e-6:
            self._judge(self._timed.popleft())

    def _judge(self, given: OrderSettings) -> list[LoggedOrder]:
        first, self.rejection = len(self.log), ""
        for draft in self.rules.drafts(given, self.standing):
            order = draft._replace(at_s=self._effect_s, number=len(self.log) + 1)
            try:
                self.log.append(LoggedOrder(self.rules.settled(order, self.standing)))
            except UnsafeOrderError as refusal:
                self.log.append(LoggedOrder(order, str(refusal)))
            else:
                self.standing.merge([self.log[-1].order])
        return self.log[first:]

    def _hear(self, message: OrdersHeard) -> None:
        """The vehicles also bring back any order that a restart of this node has lost."""
        self._heard[message.header.source] = {order.key for order in message.orders}
        if self.standing.merge(message.orders):
            logged = {each.order.key for each in self.log}
            self.log += [
                LoggedOrder(each) for each in message.orders if each.kind != DONE and each.key not in logged
            ]


def _settings_of(order: Order) -> OrderSettings:
    is_outline = len(order.corners_m) and not order.radius_m and "corners_m" in USES[order.kind]
    values = {
        "vehicle": order.vehicle or None,
        "radius_m": order.radius_m or None,
        "probability": order.probability,
        "stay_s": order.stay_s,
        **({"corners_m": order.corners_m.tolist()} if is_outline else {"place_m": order.place_m}),
    }
    used = {name: value for name, value in values.items() if name in USES[order.kind]}
    return OrderSettings.model_validate({"at_s": order.at_s, "kind": order.kind, **used})
