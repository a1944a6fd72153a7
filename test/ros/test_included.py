"""Our launch files, included in a user's own."""

import json

import pytest

pytest.importorskip("launch_ros", reason="the ROS wheels have no launch_ros")

from launches import Launch

pytestmark = pytest.mark.xdist_group("ros")
PARENT = """
from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, ExecuteProcess, GroupAction, IncludeLaunchDescription
from launch_ros.actions import PushRosNamespace
from launch_ros.substitutions import FindPackageShare

def team(scenario, **arguments):
    arguments |= {"speed": "max", "rviz": "false"}
    file = [FindPackageShare("coop_search"), f"/launch/{scenario}.launch.py"]
    return IncludeLaunchDescription(file, launch_arguments=arguments.items())

def generate_launch_description():
    waiting = "until [ -e done ]; do sleep 0.1; done; echo the parent lives"
    small = "team.count=1 duration_s=5"
    return LaunchDescription([
        ExecuteProcess(cmd=["sh", "-c", waiting], output="screen"),
        DeclareLaunchArgument("backend", default_value="that of another package"),
        team("illumination", namespace="red", out="red", seed="7", set=small),
        GroupAction([PushRosNamespace("blue"), team("sparse", out="blue", set=small)]),
        team("sparse", namespace="green", out="green", set="team.count=0"),
    ])
"""


def test_teams_share_a_launch_and_neither_their_end_nor_a_failure_stops_it(tmp_path):
    (tmp_path / "parent.launch.py").write_text(PARENT)
    with Launch(tmp_path, command=("ros2", "launch", "parent.launch.py")) as launch:
        launch.wait_until(lambda: launch.log.count("Picture:") == 2 and not launch.nodes())
        (tmp_path / "done").touch()
        assert launch.finish() == 1
    assert "the parent lives" in launch.log
    assert "team.count" in launch.log
    red, blue = (json.loads((tmp_path / team / "summary.json").read_text()) for team in ("red", "blue"))
    assert (red["scenario"], red["seed"], blue["scenario"], blue["seed"]) == ("illumination", 7, "sparse", 0)
