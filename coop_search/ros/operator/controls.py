"""Joins RViz's stock tools to the pace and the orders."""

import math
from typing import Any

from geometry_msgs.msg import PointStamped, PoseStamped
from rclpy.node import Node as RosNode

from coop_search.core.orders import Kind
from coop_search.core.settings import Point
from coop_search.formats.ros_encoding import MAP_FRAME
from coop_search.jobs.recorder import Recorder
from coop_search.ros.operator.buttons import buttons
from coop_search.ros.operator.orders import LiveOrders
from coop_search.ros.operator.pin import Pin
from coop_search.ros.operator.widgets import DEPTH, WidgetServer
from coop_search.ros.pace import Pace
from coop_search.ros.timebase import steady_timer
from coop_search.ros.views.page import Page

REFRESH_S = 0.5  # the services change the pace too


class RvizControls:
    """Publish Point drops the pin, Interact clicks it and the buttons, and 2D Goal Pose orders a look."""

    def __init__(self, ros_node: RosNode, recorder: Recorder, pace: Pace, orders: LiveOrders) -> None:
        page = Page.of(recorder.scene)
        self._recorder, self._pace, self._orders = recorder, pace, orders
        self._pin = Pin(page, recorder.desk.rules, orders.give)
        self._server = WidgetServer(ros_node, page, self._refresh)
        if recorder.desk.rules.kinds:
            ros_node.create_subscription(PointStamped, "operator/point", self._hear_point, DEPTH)
        ros_node.create_subscription(PoseStamped, "operator/look_at", self._hear_goal, DEPTH)
        steady_timer(ros_node, REFRESH_S, self._refresh)
        self._refresh()

    def _hear_point(self, message: PointStamped) -> None:
        if place_m := self._place_m(message.header.frame_id, message.point):
            self._pin.drop(place_m)
            self._refresh()

    def _hear_goal(self, message: PoseStamped) -> None:
        if place_m := self._place_m(message.header.frame_id, message.pose.position):
            self._orders.give(kind=Kind.LOOK, place_m=place_m)

    def _place_m(self, frame: str, point: Any) -> Point | None:
        """RViz gives a click in its fixed frame. In any other than ours, it would be a wrong place."""
        if frame != MAP_FRAME:
            self._orders.reject(f"the click is in the frame {frame}; set RViz's Fixed Frame to {MAP_FRAME}")
            return None
        return (round(point.x, 3), round(point.y, 3)) if math.isfinite(point.x + point.y) else None

    def _refresh(self) -> None:
        recorder = self._recorder
        give = self._orders.give if recorder.desk.rules.kinds else None
        widgets = buttons(self._pace, recorder.watch.vehicles, give) | self._pin.widgets()
        self._server.show({} if recorder.complete else widgets)
