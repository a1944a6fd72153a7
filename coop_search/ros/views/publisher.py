"""Publishes a scene for RViz, only while someone looks, and in a bounded share of the time."""

import math
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cache, partial
from importlib.util import find_spec
from typing import Any

from rclpy.node import Node as RosNode
from visualization_msgs.msg import MarkerArray

from coop_search.core.scene import Layer, Vehicles
from coop_search.jobs.recorder import Recorder
from coop_search.ros.qos import latched
from coop_search.ros.timebase import Timebase, steady_timer
from coop_search.ros.views import panels
from coop_search.ros.views.configuration import GROUND, LEGEND, SCORE, TEAM, layers_by_topic
from coop_search.ros.views.drawing import MapPainter
from coop_search.ros.views.markers import serialised
from coop_search.ros.views.page import Page, Part
from coop_search.ros.views.transforms import publish_transforms

FRAME_PERIOD_S = 0.1
REFRESH_S = 2.0  # RViz's Reset drops all that is not sent again, and tells nobody
NO_NEWS_S = 6
SHARE, TOPIC_SHARE = 0.15, 0.04  # of a core, at most: for all drawing, and for one topic


@dataclass
class Topic:
    """One topic under view/. It is redrawn when its `cause` changes, and now and then anyway."""

    publisher: Any
    draw: Callable[[], bytes]
    cause: Callable[[], Hashable]
    drawn_for: Hashable = None
    drawn_s: float = -math.inf
    cost_s: float = 0.0

    @property
    def is_watched(self) -> bool:
        return bool(self.publisher.get_subscription_count())

    def show_if_due(self, now_s: float) -> None:
        waited_s = now_s - self.drawn_s
        if waited_s < self.cost_s / TOPIC_SHARE or not self.is_watched:
            return
        if (cause := self.cause()) != self.drawn_for or waited_s >= REFRESH_S:
            began_s = time.thread_time()
            self.publisher.publish(self.draw())
            self.drawn_for, self.drawn_s, self.cost_s = cause, now_s, time.thread_time() - began_s


class ViewPublisher:
    """A topic for each group of layers, and for each panel around the map."""

    def __init__(self, ros_node: RosNode, recorder: Recorder, timebase: Timebase) -> None:
        self._ros_node, self._recorder, self._scene = ros_node, recorder, recorder.scene
        self._page, self._painter = Page.of(self._scene), MapPainter(self._scene)
        self._layers = layers_by_topic(self._scene)
        self.topics: dict[str, Topic] = {}
        self._rested_s = 0.0
        self._add(GROUND, self._painter.ground)
        self._add(TEAM, lambda: panels.team(self._scene, recorder.complete), self._team_news)
        self._add(SCORE, self._title, self._news)
        for name, layers in reversed(self._layers.items()):  # upper labels get their places first
            self._add_layers(name, layers)
        self._add(LEGEND, self._legend, lambda: len(self._painter.drawn))
        if find_spec("tf2_msgs"):
            publish_transforms(ros_node, recorder, timebase)
        steady_timer(ros_node, FRAME_PERIOD_S, lambda: self.show(time.monotonic()))
        steady_timer(ros_node, REFRESH_S, self._clear_other_topics)

    def show(self, now_s: float) -> None:
        """Draw what is due. Then rest for so long that drawing keeps to its share."""
        if now_s >= self._rested_s:
            began_s = time.thread_time()
            for topic in self.topics.values():
                topic.show_if_due(now_s)
            self._rested_s = now_s + (time.thread_time() - began_s) / SHARE

    def show_all(self) -> None:
        """The last picture, which RViz keeps when this node has gone."""
        for topic in self.topics.values():
            if topic.is_watched:
                topic.publisher.publish(topic.draw())

    def _add(
        self, name: str, parts: Callable[[], list[Part]], cause: Callable[[], Hashable] | None = None
    ) -> None:
        """Without a cause, it never changes."""

        def draw() -> bytes:
            return serialised(parts(), self._page, {panels.TITLE: self._title_lasts_s()})

        publisher = self._ros_node.create_publisher(MarkerArray, f"view/{name}", latched())
        self.topics[name] = Topic(publisher, draw if cause else cache(draw), cause or tuple)

    def _add_layers(self, name: str, layers: list[Layer]) -> None:
        if all(layer.fixed for layer in layers):
            self._add(name, partial(self._painter.draw, layers))
        else:
            cause = self._team_news if any(isinstance(layer, Vehicles) for layer in layers) else self._news
            self._add(name, lambda: self._painter.draw(layers) if self._recorder.has_poses else [], cause)

    def _news(self) -> Hashable:
        return self._recorder.time_s, self._recorder.complete, tuple(self._scene.notices())

    def _team_news(self) -> Hashable:
        states = self._scene.team().values()
        return self._news(), tuple(state._replace(age_s=round(state.age_s)) for state in states)

    def _title(self) -> list[Part]:
        status = self._scene.status() if self._recorder.has_poses else "waiting for the vehicles"
        return panels.title(self._scene, status, self._recorder.complete)

    def _title_lasts_s(self) -> int:
        """So that a dead recorder leaves no healthy picture. Simulated time may pass too fast for that."""
        is_simulated = self._ros_node.get_parameter("use_sim_time").value
        return 0 if is_simulated or self._recorder.complete else NO_NEWS_S

    def _legend(self) -> list[Part]:
        watched = {
            layer.name
            for name, layers in self._layers.items()
            if self.topics[name].is_watched
            for layer in layers
        }
        return panels.legend(self._scene, self._painter.drawn & watched, self._painter.tops)

    def _clear_other_topics(self) -> None:
        """An RViz left open may still show those of an earlier mission."""
        view = self._ros_node.resolve_topic_name("view")
        for path, kinds in self._ros_node.get_topic_names_and_types():
            folder, _, name = path.rpartition("/")
            is_ours = folder == view and kinds == ["visualization_msgs/msg/MarkerArray"]
            if is_ours and not self._ros_node.count_publishers(path):
                self._add(name, list)
