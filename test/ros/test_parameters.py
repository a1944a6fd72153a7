"""Settings given to a node as ROS parameters."""

import pytest

pytest.importorskip("rclpy")

import rclpy
from launches import DOMAIN

from coop_search.core.errors import InputError
from coop_search.jobs.loading import open_mission
from coop_search.ros.network import loopback_environment
from coop_search.ros.parameters import declare_settings

pytestmark = pytest.mark.xdist_group("ros")


@pytest.fixture
def node(monkeypatch):
    """Started with an integer for a float."""
    for name, value in loopback_environment().items():
        monkeypatch.setenv(name, value)
    context = rclpy.Context()
    arguments = ["--ros-args", "-p", "sensor.radius_m:=600"]
    context.init(args=arguments, domain_id=int(DOMAIN), initialize_logging=False)
    ros_node = rclpy.create_node("settings", context=context)
    yield ros_node
    ros_node.destroy_node()
    context.shutdown()


def test_an_integer_does_for_a_float(node):
    declare_settings(node, open_mission("sparse", {"sensor.radius_m": 600.0}).scenario)
    assert node.get_parameter("sensor.radius_m").value == 600


def test_a_parameter_that_differs_from_the_scenario_is_refused(node):
    with pytest.raises(InputError, match=r"sensor\.radius_m cannot differ"):
        declare_settings(node, open_mission("sparse", {"sensor.radius_m": 600.5}).scenario)
