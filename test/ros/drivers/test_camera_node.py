"""The camera driver's process, as a launch starts it, between a detector and check-driver."""

import pytest

pytest.importorskip("coop_search.msg")

from rigs.field import Field
from waiting import wait_until

from coop_search.jobs.loading import open_mission
from coop_search.ros.processes import LaunchChoices, plan_processes

pytestmark = pytest.mark.xdist_group("ros")

SCENARIO = {
    "job": "uav",
    "area": {"size_m": 1000},
    "team": {"kind": "multirotor", "count": 1},
    "sensor": {"kind": "camera", "tilt_deg": 45, "classes": ["person"]},
}


def camera_processes(scenario, backend, folder, **settings):
    mission = open_mission(scenario, settings, simulated=backend == "rehearsal")
    planned = plan_processes(mission, LaunchChoices(backend, rviz=False), folder, folder)
    return [each for each in planned if each.name == "camera"]


@pytest.mark.parametrize("kind", ["boxes", "vision_msgs"])
def test_a_detectors_boxes_are_placed_and_pass_the_check(tmp_path, kind):
    if kind == "vision_msgs":
        pytest.importorskip("vision_msgs", reason="vision_msgs is not installed, and has no wheel")
    with Field(tmp_path) as field:
        scenario = field.write("field.yaml", SCENARIO)
        (camera,) = camera_processes(scenario, "external", tmp_path)
        arguments = "-r", f"__ns:={camera.namespace}", "--params-file", camera.parameter_file
        field.start(camera.command[-1], "--ros-args", *arguments, log="camera")
        field.start("rigs.detector", kind, log="detector")
        wait_until(lambda: "placed 10 119\n" in field.log("detector"))  # its middle is 0.75 m up
        assert field.check(scenario, "--seconds", 3).wait(90) == 0, field.log("check")
    assert "ok     /uav_0/camera_scan" in field.log("check")
    assert "camera_scan: view not checked" not in field.log("check")


def test_it_starts_only_for_a_real_camera_that_sends_boxes(tmp_path):
    scenario = Field(tmp_path).write("field.yaml", SCENARIO)
    assert not camera_processes(scenario, "rehearsal", tmp_path)
    assert not camera_processes(scenario, "external", tmp_path, **{"sensor.boxes_topic": ""})
    assert not camera_processes(scenario, "external", tmp_path, **{"sensor.kind": "disc"})
