"""The RViz configuration of a scene: a display for each of its topics, and the camera on its area."""

from collections import defaultdict
from typing import Any

import yaml

from coop_search.core.scene import Layer, Raster, Scene
from coop_search.formats.ros_encoding import MAP_FRAME

STATUS_TOPIC = "score"
LATCHED = {
    "Depth": 1,
    "Durability Policy": "Transient Local",
    "History Policy": "Keep Last",
    "Reliability Policy": "Reliable",
}
MAP_DISPLAY = {
    "Class": "rviz_default_plugins/Map",
    "Alpha": 0.6,
    "Color Scheme": "costmap",
    "Draw Behind": True,
    "Use Timestamp": False,
}


def layers_by_topic(scene: Scene) -> dict[str, list[Layer]]:
    """A raster has a topic to itself."""
    topics = defaultdict(list)
    for layer in scene.layers:
        topics[layer.view_topic].append(layer)
    return dict(topics)


def rviz_configuration(scene: Scene) -> str:
    west_m, south_m, east_m, north_m = scene.bounds_m
    displays = [
        _display(topic, isinstance(layers[0], Raster), any(layer.shown for layer in layers))
        for topic, layers in layers_by_topic(scene).items()
    ]
    camera = {
        "Class": "rviz_default_plugins/Orbit",
        "Name": "Current View",
        "Target Frame": "<Fixed Frame>",
        "Distance": 1.6 * scene.side_m,
        "Near Clip Distance": scene.side_m / 100,
        "Focal Point": {"X": (west_m + east_m) / 2, "Y": (south_m + north_m) / 2, "Z": 0},
        "Pitch": 1.35,
        "Yaw": 4.7124,
    }
    manager = {
        "Class": "",
        "Name": "root",
        "Enabled": True,
        "Global Options": {"Background Color": "250; 250; 250", "Fixed Frame": MAP_FRAME, "Frame Rate": 30},
        "Displays": [*displays, _display(STATUS_TOPIC, is_map=False, enabled=True)],
        "Tools": [
            {"Class": f"rviz_default_plugins/{tool}"} for tool in ("MoveCamera", "FocusCamera", "Measure")
        ],
        "Views": {"Current": camera},
    }
    configuration = {
        "Panels": [{"Class": f"rviz_common/{panel}", "Name": panel} for panel in ("Displays", "Views")],
        "Visualization Manager": manager,
        "Window Geometry": {"Width": 1400, "Height": 950, "Hide Right Dock": True},
    }
    return yaml.safe_dump(configuration, sort_keys=False)


def _display(topic: str, is_map: bool, enabled: bool) -> dict[str, Any]:
    return {
        **(MAP_DISPLAY if is_map else {"Class": "rviz_default_plugins/MarkerArray"}),
        "Name": topic.replace("_", " ").capitalize(),
        "Enabled": enabled,
        "Topic": {"Value": f"/view/{topic}", **LATCHED},
    }
