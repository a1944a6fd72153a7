import math
from pathlib import Path

import pytest
import yaml

from coop_search.core.scene import Lines, Scene
from coop_search.jobs.loading import open_mission
from coop_search.ros.views.configuration import rviz_configuration


@pytest.mark.parametrize(
    ("scenario", "job"), [("chatsworth", "uav"), ("hiker", "find"), ("illumination", "source")]
)
def test_the_files_for_watching_from_elsewhere_are_those_of_the_bundled_scenes(scenario, job):
    stored = Path(__file__).parents[3] / "rviz" / f"{job}_search.rviz"
    assert stored.read_text() == rviz_configuration(open_mission(scenario).recorder().scene)


def manager_of(side_m, *layers):
    scene = Scene("", (0, 0, side_m, side_m), layers, dict)
    return yaml.safe_load(rviz_configuration(scene))["Visualization Manager"]


@pytest.mark.parametrize("side_m", [1, 10, 5000, 26_000, 70_000, 1e6])
def test_the_camera_sees_the_whole_area_and_the_strip_under_it(side_m):
    camera = manager_of(side_m)["Views"]["Current"]
    if camera["Class"].endswith("Orbit"):
        assert camera["Near Clip Distance"] < camera["Distance"] < 50e3  # RViz draws nothing past 100 km
        y_m, half_m = camera["Focal Point"]["Y"], camera["Distance"] * math.tan(math.pi / 8)
    else:
        y_m, half_m = camera["Y"], 850 / 2 / camera["Scale"]
    assert -0.2 * side_m < y_m - half_m < -0.1 * side_m
    assert side_m < y_m + half_m < 1.2 * side_m


def test_topics_are_relative_and_legal():
    manager = manager_of(10, Lines("95% keep-out zones", list))
    topics = [each["Topic"]["Value"] for each in manager["Displays"] + manager["Tools"] if "Topic" in each]
    assert {"view/keep_out_zones", "operator/point", "operator/look_at"} <= set(topics)
    assert not any(topic.startswith("/") for topic in topics)
