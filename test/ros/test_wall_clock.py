"""The real graph of processes on the wall clock, with the simulator standing in for the vehicles."""

import numpy as np
import polars as pl
import pytest
from rosbags.highlevel import AnyReader

pytest.importorskip("coop_search.msg")

from launches import Launch

pytestmark = pytest.mark.xdist_group("ros")
SMALL_TOWN = ("chatsworth", "--backend=rehearsal", "--set=area.size_m=2400", "--set=area.centre_m=[900,-900]")


def flights(launch):
    rows = pl.read_csv(launch.out / "vehicles.csv")
    assert (rows["x"] - 900).abs().max() < 1200
    assert (rows["y"] + 900).abs().max() < 1200
    return rows


def test_a_uav_ignores_nonsense_obeys_a_pause_and_outlives_its_planner(tmp_path):
    with Launch(tmp_path, *SMALL_TOWN, "--set=team.count=1", "--speed=2", "--namespace=red") as launch:
        assert launch.probe("await_state", "uav_0", "searching")
        launch.probe("send_nonsense")
        assert "dropped a message on /red/plans with a value that is not finite" in launch.log
        assert "dropped a message on /red/plans with a stamp in the future" in launch.log
        assert launch.probe("call", "pause")
        assert launch.probe("await_state", "uav_0", "paused")
        assert not launch.probe("call", "step")
        assert launch.probe("call", "resume")
        launch.nodes()["planner"].kill()
        assert launch.probe("await_state", "uav_0", "searching on its own plans")
        assert launch.probe("await_state", "uav_0", "searching")
    assert "Traceback" not in launch.log
    assert len(flights(launch)) > 10


@pytest.mark.acceptance
def test_a_killed_recorder_leaves_its_bag_and_the_next_says_that_its_figures_are_partial(tmp_path):
    with Launch(tmp_path, *SMALL_TOWN, "--set=team.count=1", "--set=duration_s=90", "--record") as launch:
        launch.wait_until((launch.out / "summary.json").exists)
        launch.wait_until(lambda: launch.summary()["elapsed_s"] > 8)
        saved_s = launch.summary()["elapsed_s"]
        launch.nodes()["recorder"].kill()
        assert launch.finish() == 1
    summary = launch.summary()
    assert not summary["complete"]
    assert saved_s < summary["restarted_s"] < 89.5 < summary["elapsed_s"]
    assert "the metrics are partial" in launch.log
    assert flights(launch)["t"].min() < 3
    with AnyReader([launch.out / "recording"]) as first, AnyReader([launch.out / "recording-2"]) as second:
        assert first.duration / 1e9 > saved_s - 4
        assert len(list(first.messages())) == first.message_count
        assert second.message_count


@pytest.mark.acceptance
def test_each_kind_of_node_is_killed_in_turn_and_nothing_learned_is_lost(tmp_path):
    with Launch(tmp_path, *SMALL_TOWN, "--set=duration_s=3000", "--speed=2") as launch:
        assert launch.probe("await_state", "uav_0", "searching")
        launch.wait_until(lambda: np.count_nonzero(launch.probe("next_density")) > 60)
        for node, state in [
            ("planner", "running"),
            ("reward_map", "running"),
            ("uav_0", "searching"),
            ("recorder", "running"),
        ]:
            learned, victim = np.array(launch.probe("next_density")) > 0, launch.nodes()[node]
            victim.kill()
            launch.wait_until(
                lambda node=node: f"the node {node} was killed by signal 9; starting it again" in launch.log
            )
            assert launch.probe("await_state", node, state)
            launch.wait_until(
                lambda learned=learned: (np.array(launch.probe("next_density"))[learned] > 0).all(), 40
            )
        assert launch.probe("await_state", "uav_1", "searching")
        launch.nodes()["simulator"].kill()
        assert launch.finish() == 1
    assert "Traceback" not in launch.log
    assert flights(launch)["t"].min() < 3
    assert (pl.read_csv(launch.out / "map.csv")["density"].to_numpy()[learned] > 0).all()


@pytest.mark.acceptance
def test_ground_robots_find_the_source_though_their_controller_and_a_robot_are_killed(tmp_path):
    slow_pair = ("--set=team.count=2", "--set=team.speed_mps=0.005", "--set=duration_s=1000")
    with Launch(tmp_path, "illumination", "--backend=rehearsal", *slow_pair, "--speed=3") as launch:
        assert launch.probe("await_state", "robot_0", "searching")
        launch.nodes()["controller"].kill()
        assert launch.probe("await_state", "robot_0", "stopped: no orders")
        assert launch.probe("await_state", "robot_0", "searching")
        launch.nodes()["robot_1"].kill()
        assert launch.finish() == 0, launch.log
    assert launch.log.count("was killed by signal 9; starting it again") == 2
    assert launch.summary()["success"]
