"""Orders that are given while the mission runs, and the service that takes them."""

from collections.abc import Callable
from typing import Any

from rclpy.node import Node as RosNode

from coop_search.core.errors import SettingError
from coop_search.core.order_settings import CORNERS, PLACE, OrderSettings
from coop_search.formats.validation import validated
from coop_search.jobs.operator.desk import OrderDesk
from coop_search.jobs.operator.rules import UnsafeOrderError
from coop_search.jobs.operator.scene import notice_of
from coop_search.ros.pace import Reply
from coop_search.srv import GiveOrder


class LiveOrders:
    """Hands orders to the desk, and saves each at once, so that a restart of this node cannot lose it."""

    def __init__(self, desk: OrderDesk, save: Callable[[], None]) -> None:
        self._desk, self._save = desk, save

    def give(self, **settings: Any) -> Reply:
        """An order to all vehicles succeeds if any of them gets it."""
        try:
            logged = self._desk.give(validated(OrderSettings, settings))
        except (SettingError, UnsafeOrderError) as refusal:
            return self.reject(str(refusal))
        self._save()
        answers = (notice_of(self._desk, each).text for each in logged)
        return Reply(any(not each.refusal for each in logged), "; ".join(answers))

    def reject(self, reason: str) -> Reply:
        """For an order that cannot even be logged."""
        self._desk.rejection = f"order refused, {reason}"
        print(self._desk.rejection, flush=True)
        return Reply(False, self._desk.rejection)


def offer_orders(ros_node: RosNode, orders: LiveOrders) -> None:
    def answer(request: Any, _: Any) -> Any:
        return GiveOrder.Response(**orders.give(**_settings_in(request))._asdict())

    ros_node.create_service(GiveOrder, "order", answer)


def _settings_in(request: Any) -> dict[str, Any]:
    """A field that is 0 or empty was left out."""
    given = {
        name: value for name in request.get_fields_and_field_types() if (value := getattr(request, name))
    }
    for name in given.keys() & PLACE:
        given[name] = list(given[name])
    for name in given.keys() & CORNERS:
        given[name] = [list(given[name][first : first + 2]) for first in range(0, len(given[name]), 2)]
    return given
