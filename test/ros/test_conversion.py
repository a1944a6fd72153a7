from dataclasses import fields, is_dataclass
from types import SimpleNamespace

import numpy as np
import pytest

from coop_search.core.figures import figures_of
from coop_search.core.messages import Header

pytest.importorskip("coop_search.msg")

from rclpy.serialization import deserialize_message, serialize_message

from coop_search.engine.graph import Channel
from coop_search.formats.ros_encoding import STANDARD_TYPES
from coop_search.jobs.loading import open_mission
from coop_search.ros.conversion import from_ros, ros_type, to_ros
from coop_search.ros.timebase import Timebase


def plain(value):
    if is_dataclass(value):
        return [plain(getattr(value, field.name)) for field in fields(value)]
    if isinstance(value, np.ndarray):
        return [value.dtype, value.shape, value.tolist()]
    return [plain(item) for item in value] if isinstance(value, tuple) else value


@pytest.mark.parametrize(
    ("scenario", "settings"),
    [
        ("chatsworth", {"duration_s": 2, "step_s": 0.3}),
        ("illumination", {}),
        *(("illumination", {"field.kind": kind, "strategy": "gradient"}) for kind in ("radiation", "radio")),
    ],
)
def test_every_message_of_a_mission_crosses_the_wire_unchanged(scenario, settings):
    host, _ = open_mission(scenario, settings | {"orders": [{"kind": "look", "place_m": [1, 1]}]}).start()
    channels, sent = {channel for _, task in host.graph.tasks() for channel in task.writes}, []
    for channel in channels:
        host.tap(channel, sent)
    list(host.steps())
    sent += figures_of(SimpleNamespace(figures={"turns": 3, "gain": 0.5}), Header(1.0, "planner", 7))
    assert set(map(Channel.of, sent)) == channels
    for message in sent:
        wire = serialize_message(to_ros(message, Timebase()))
        heard = from_ros(deserialize_message(wire, ros_type(type(message))), Channel.of(message), Timebase())
        assert heard.is_sound()
        assert plain(heard)[1:] == plain(message)[1:]
        kept = 2 if type(message) in STANDARD_TYPES else 3  # standard headers have no sequence
        assert heard.header[:kept] == message.header[:kept]
