"""Subscriptions that are read when their messages are needed. To wake for each costs more than to read it."""

from collections.abc import Iterator
from typing import Any

from rclpy.node import Node as RosNode
from rclpy.subscription import Subscription


class PollingNode(RosNode):
    """A node that can hide subscriptions from its executor, which finds them through `subscriptions`."""

    _polled: frozenset[Subscription] = frozenset()

    @property
    def subscriptions(self) -> Iterator[Subscription]:
        return (each for each in super().subscriptions if each not in self._polled)

    def stop_waking_for(self, subscription: Subscription) -> None:
        """Call this before the node spins again. The messages then wait for `unread_messages`."""
        self._polled |= {subscription}


def unread_messages(subscription: Subscription) -> Iterator[Any]:
    """Oldest first. They are taken as in `rclpy.wait_for_message`."""
    with subscription.handle:
        while taken := subscription.handle.take_message(subscription.msg_type, subscription.raw):
            yield taken[0]
