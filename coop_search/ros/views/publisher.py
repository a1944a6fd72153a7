"""Publishes a scene for RViz ten times a second, at any mission speed, and only while someone looks."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from typing import Any

from geometry_msgs.msg import TransformStamped
from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node as RosNode
from visualization_msgs.msg import MarkerArray

from coop_search.core.scene import Raster
from coop_search.formats.ros_encoding import MAP_FRAME, body_frame
from coop_search.jobs.recorder import Recorder
from coop_search.ros.qos import latched
from coop_search.ros.timebase import Timebase, steady_timer
from coop_search.ros.views.configuration import STATUS_TOPIC, layers_by_topic
from coop_search.ros.views.drawing import MarkerPainter

FRAME_PERIOD_S = 0.1


class ViewPublisher:
    """A topic under /view for each group of layers. One whose layers are all fixed is sent once."""

    def __init__(self, ros_node: RosNode, recorder: Recorder, timebase: Timebase) -> None:
        self._recorder, self._timebase = recorder, timebase
        self._shown_s: dict[Any, float] = {}
        painter = MarkerPainter(recorder.scene)
        self._layers: list[tuple[Any, Callable[[], Any]]] = [
            (ros_node.create_publisher(MarkerArray, f"/view/{STATUS_TOPIC}", latched()), painter.status)
        ]
        for topic, layers in layers_by_topic(recorder.scene).items():
            kind = OccupancyGrid if isinstance(layers[0], Raster) else MarkerArray
            publisher, draw = (
                ros_node.create_publisher(kind, f"/view/{topic}", latched()),
                partial(painter.draw, layers),
            )
            if all(layer.fixed for layer in layers):
                publisher.publish(self._framed(draw()))
            else:
                self._layers.append((publisher, draw))
        if recorder.simulated and find_spec("tf2_msgs"):  # real vehicles publish their own
            from tf2_msgs.msg import TFMessage

            publisher = ros_node.create_publisher(TFMessage, "/tf", 100)
            self._layers.append((publisher, lambda: TFMessage(transforms=self._transforms())))
        steady_timer(ros_node, FRAME_PERIOD_S, self._show)

    def _show(self) -> None:
        time_s = self._recorder.time_s
        for publisher, draw in self._layers:
            if (
                self._recorder.has_poses
                and publisher.get_subscription_count()
                and self._shown_s.get(publisher) != time_s
            ):
                self._shown_s[publisher] = time_s
                publisher.publish(self._framed(draw()))

    def _framed(self, drawing: Any) -> Any:
        """Stamps stay zero, which RViz reads as the latest, so that it draws without TF."""
        for part in drawing if isinstance(drawing, list) else [drawing] * isinstance(drawing, OccupancyGrid):
            part.header.frame_id = MAP_FRAME
        return MarkerArray(markers=drawing) if isinstance(drawing, list) else drawing

    def _transforms(self) -> list[TransformStamped]:
        transforms = []
        for name, state in self._recorder.states.items():
            each = TransformStamped(child_frame_id=body_frame(name))
            each.header.frame_id, each.header.stamp = MAP_FRAME, self._timebase.stamp(state.header.stamp_s)
            shift, turn = each.transform.translation, each.transform.rotation
            shift.x, shift.y, shift.z = state.position_m
            turn.x, turn.y, turn.z, turn.w = state.orientation
            transforms.append(each)
        return transforms
