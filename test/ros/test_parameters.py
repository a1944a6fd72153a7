"""Settings given to a node as ROS parameters."""

import pytest

pytest.importorskip("rclpy")


from coop_search.core.errors import InputError
from coop_search.jobs.loading import open_mission
from coop_search.ros.parameters import declare_settings

pytestmark = pytest.mark.xdist_group("ros")


@pytest.fixture
def node(create_node):
    """Started with an integer for a float."""
    return create_node("settings", "--ros-args", "-p", "sensor.radius_m:=600")


def test_an_integer_does_for_a_float(node):
    declare_settings(node, open_mission("sparse", {"sensor.radius_m": 600.0}).scenario)
    assert node.get_parameter("sensor.radius_m").value == 600


def test_a_parameter_that_differs_from_the_scenario_is_refused(node):
    with pytest.raises(InputError, match=r"sensor\.radius_m cannot differ"):
        declare_settings(node, open_mission("sparse", {"sensor.radius_m": 600.5}).scenario)
