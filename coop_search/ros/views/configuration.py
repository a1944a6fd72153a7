"""The RViz configuration of a scene: a display for each of its topics, and the camera on its page."""

import math
from collections import defaultdict
from typing import Any

import numpy as np
import yaml

from coop_search.core.scene import Layer, Scene
from coop_search.formats.ros_encoding import MAP_FRAME
from coop_search.ros.views.page import HEIGHT, WIDTH, Page

PANELS = SCORE, TEAM, LEGEND, GROUND = "score", "team", "legend", "ground"  # topics besides the layers'
FIELD_OF_VIEW_RAD = math.radians(45)  # of RViz's camera, from top to bottom
FARTHEST_M = 40e3  # for the Orbit camera, which sees nothing past 100 km and must be able to zoom out
# RViz starts with a panel folded away only if it has Qt's state of such a window. This is what it saves.
FOLDED_DISPLAYS = (
    "000000ff00000000fd00000001000000000000015600000356fc0200000001fb000000100044006900730070006c0061007900"
    "73000000003e00000356000000cb00ffffff0000058c0000035600000004000000040000000800000008fc0000000100000002"
    "000000010000000a0054006f006f006c00730100000000ffffffff0000000000000000"
)
LATCHED = {
    "Depth": 1,
    "Durability Policy": "Transient Local",
    "History Policy": "Keep Last",
    "Reliability Policy": "Reliable",
}


def layers_by_topic(scene: Scene) -> dict[str, list[Layer]]:
    topics = defaultdict(list)
    for layer in scene.layers:
        topics[layer.view_topic].append(layer)
    return dict(topics)


def rviz_configuration(scene: Scene) -> str:
    shown = {topic: any(layer.shown for layer in layers) for topic, layers in layers_by_topic(scene).items()}
    displays = [
        _plugin(
            "MarkerArray",
            Name=topic.replace("_", " ").capitalize(),
            Enabled=enabled,
            Topic={"Value": f"view/{topic}", **LATCHED},
        )
        for topic, enabled in (shown | dict.fromkeys(PANELS, True)).items()
    ]
    buttons = _plugin("InteractiveMarkers", Name="Operator", Enabled=True)
    buttons |= {"Interactive Markers Namespace": "operator", "Show Descriptions": False}
    manager = {
        "Class": "",
        "Name": "root",
        "Enabled": True,
        "Global Options": {"Background Color": "255; 255; 255", "Fixed Frame": MAP_FRAME, "Frame Rate": 15},
        "Displays": [*displays, buttons],
        "Tools": [
            _plugin("Interact"),  # the first is the default
            _plugin("MoveCamera"),
            _plugin("Measure"),
            _plugin("PublishPoint", Topic={"Value": "operator/point"}) | {"Single click": True},
            _plugin("SetGoal", Topic={"Value": "operator/look_at"}),
        ],
        "Views": {"Current": _camera(Page.of(scene))},
    }
    configuration = {
        "Panels": [{"Class": "rviz_common/Displays", "Name": "Displays", "Help Height": 0}],
        "Visualization Manager": manager,
        "Window Geometry": {
            "Width": WIDTH + 40,
            "Height": HEIGHT + 95,
            "QMainWindow State": FOLDED_DISPLAYS,
            "Displays": {"collapsed": True},
            "Hide Left Dock": True,
            "Hide Right Dock": True,
        },
    }
    return yaml.safe_dump(configuration, sort_keys=False)


def _camera(page: Page) -> dict[str, Any]:
    """Straight down. Orbit fits the page to any window, and TopDownOrtho reaches any distance."""
    x_m, y_m = (page.centre_m + page.offsets_m(np.array([WIDTH, HEIGHT]) / 2)).round(3).tolist()
    distance_m = round(HEIGHT * page.pixel_m / 2 / math.tan(FIELD_OF_VIEW_RAD / 2), 3)
    if distance_m > FARTHEST_M:
        return _plugin("TopDownOrtho", Name="Current View", Scale=1 / page.pixel_m, X=x_m, Y=y_m)
    return _plugin("Orbit", Name="Current View", Distance=distance_m, Pitch=1.5698, Yaw=4.71239) | {
        "Focal Point": {"X": x_m, "Y": y_m, "Z": 0},
        "Near Clip Distance": round(distance_m / 50, 3),
    }


def _plugin(kind: str, **settings: Any) -> dict[str, Any]:
    return {"Class": f"rviz_default_plugins/{kind}", **settings}
