"""Things to click in RViz, served by the protocol of its InteractiveMarkers display."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

from rclpy.node import Node as RosNode
from visualization_msgs.msg import (
    InteractiveMarker,
    InteractiveMarkerControl,
    InteractiveMarkerFeedback,
    InteractiveMarkerUpdate,
    MenuEntry,
)
from visualization_msgs.srv import GetInteractiveMarkers

from coop_search.formats.ros_encoding import MAP_FRAME
from coop_search.ros.views.markers import as_markers
from coop_search.ros.views.page import Page, Part

Action = Callable[[], object]
Menu = Mapping[str, "Action | Menu"]
DEPTH = 100


class Widget(NamedTuple):
    """A click on it runs an action or opens a menu. With neither, it only shows."""

    parts: Sequence[Part]
    on_click: Action | Menu | None = None


class WidgetServer:
    """A name stands for one look and one meaning, so a click on an outdated picture does nothing."""

    def __init__(self, ros_node: RosNode, page: Page, after_click: Action) -> None:
        self._page, self._after_click, self._sequence = page, after_click, 0
        self._markers: dict[str, InteractiveMarker] = {}
        self._actions: dict[str, dict[int, Action]] = {}  # by menu entry; 0 is a button's
        self._updates = ros_node.create_publisher(InteractiveMarkerUpdate, "operator/update", DEPTH)
        ros_node.create_subscription(InteractiveMarkerFeedback, "operator/feedback", self._hear, DEPTH)
        ros_node.create_service(GetInteractiveMarkers, "operator/get_interactive_markers", self._list)

    def show(self, widgets: Mapping[str, Widget]) -> None:
        """These and no others."""
        gone = sorted(self._markers.keys() - widgets.keys())
        for name in gone:
            del self._markers[name], self._actions[name]
        new = [self._add(name, widget) for name, widget in widgets.items() if name not in self._markers]
        if gone or new:
            self._sequence += 1
            self._updates.publish(
                InteractiveMarkerUpdate(
                    seq_num=self._sequence, type=InteractiveMarkerUpdate.UPDATE, markers=new, erases=gone
                )
            )

    def _add(self, name: str, widget: Widget) -> InteractiveMarker:
        control = InteractiveMarkerControl(
            name=name, always_visible=True, markers=as_markers(widget.parts, self._page)
        )
        marker = InteractiveMarker(name=name, scale=float(self._page.pixel_m), controls=[control])
        marker.header.frame_id, self._actions[name] = MAP_FRAME, {}
        if isinstance(widget.on_click, Mapping):
            control.interaction_mode = InteractiveMarkerControl.MENU
            marker.menu_entries = list(_entries(widget.on_click, self._actions[name], count(1)))
        elif widget.on_click:
            control.interaction_mode = InteractiveMarkerControl.BUTTON
            self._actions[name][0] = widget.on_click
        self._markers[name] = marker
        return marker

    def _list(self, _: Any, response: Any) -> Any:
        response.sequence_number, response.markers = self._sequence, list(self._markers.values())
        return response

    def _hear(self, feedback: InteractiveMarkerFeedback) -> None:
        """RViz leaves the entry's number unset unless one was chosen."""
        entries = {feedback.BUTTON_CLICK: 0, feedback.MENU_SELECT: feedback.menu_entry_id}
        if action := self._actions.get(feedback.marker_name, {}).get(entries.get(feedback.event_type, -1)):
            action()
            self._after_click()


def _entries(
    menu: Menu, actions: dict[int, Action], ids: Iterator[int], parent: int = 0
) -> Iterator[MenuEntry]:
    for title, item in menu.items():
        yield (entry := MenuEntry(id=next(ids), parent_id=parent, title=title))
        if isinstance(item, Mapping):
            yield from _entries(item, actions, ids, entry.id)
        else:
            actions[entry.id] = item
