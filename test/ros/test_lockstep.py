"""The real graph of processes, on simulated time."""

import os
import signal
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
import yaml
from random_terrain import random_hills

pytest.importorskip("coop_search.msg")

from launches import DOMAIN, Launch, assert_same_as_run
from waiting import wait_until

import coop_search
from coop_search.ros.launch_planner import planned_launch

pytestmark = pytest.mark.xdist_group("ros")
ROOT = Path(__file__).parents[2]
TIMED_ORDERS = [
    {"at_s": 5, "kind": "look", "vehicle": "uav_0", "place_m": [500, -500]},
    {"at_s": 10, "kind": "no-fly", "place_m": [0, 0], "radius_m": 300},
    {"at_s": 15, "kind": "likely", "place_m": [900, -900]},
    {"at_s": 20, "kind": "cleared", "place_m": [-500, 0]},
    {"at_s": 25, "kind": "recall", "vehicle": "uav_1"},
    {"at_s": 40, "kind": "lift", "place_m": [0, 0]},
    {"at_s": 45, "kind": "release", "vehicle": "uav_1"},
]
BROKEN_STRATEGY = """
from coop_search.targets.paper_rewards import UniformRewards
from coop_search.targets.strategy import UavStrategy

broken = UavStrategy(UniformRewards, lambda briefing: open("missing_weights.npy"))
"""


@pytest.fixture
def rviz(tmp_path, monkeypatch):
    """Puts an `rviz2` that only waits on the PATH. Gives a function that finds its process."""
    program = tmp_path / "bin" / "rviz2"
    program.parent.mkdir()
    program.write_text(f"#!{sys.executable}\nimport signal\nsignal.pause()")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(program.parent), prepend=os.pathsep)
    return lambda: next(
        (
            each
            for each in psutil.process_iter(["cmdline"])
            if (each.info["cmdline"] or [])[1:2] == [str(program)]
        ),
        None,
    )


def assert_rviz_gets_what_it_asks_for(launch, job):
    manager = yaml.safe_load((ROOT / "rviz" / f"{job}_search.rviz").read_text())["Visualization Manager"]
    wanted = {
        display["Topic"]["Value"]: {
            "type": "visualization_msgs/msg/MarkerArray",
            "qos": [
                display["Topic"][f"{name} Policy"].upper().replace(" ", "_")
                for name in ("Reliability", "Durability")
            ],
            "frames": [manager["Global Options"]["Fixed Frame"]],
        }
        for display in manager["Displays"]
        if display["Class"].endswith("/MarkerArray")
    }
    assert launch.probe("views", *wanted) == wanted


def assert_stopped_cleanly(launch):
    assert launch.finish() == 1
    assert not launch.nodes()
    assert "Traceback" not in launch.log
    assert launch.summary()["complete"] is False
    assert {"vehicles.csv", "run.png"} <= {path.name for path in launch.out.iterdir()}


def test_the_graph_gives_the_same_run_as_one_process_also_over_a_bad_radio(cli, tmp_path):
    radio = ["--set=link.loss=0.2", "--set=link.delay_s=0.5", "--set=link.range_m=1800"]
    arguments = [
        "chatsworth",
        "--seed=4",
        "--set=duration_s=61",
        "--set=sensor.false_alarms=1",
        "--record",
        f"--set=orders={TIMED_ORDERS}",
        *radio,
    ]
    with Launch(tmp_path, *arguments, "--speed=max") as launch:
        assert_same_as_run(cli, tmp_path, launch, arguments)
    assert (launch.summary()["orders_accepted"], launch.summary()["orders_refused"]) == (7, 0)


def test_so_does_a_mixed_team_with_cameras_and_batteries_over_hills(cli, tmp_path):
    random_hills(tmp_path / "hills.asc", np.random.default_rng(0), 600, 60)
    (tmp_path / "mixed.yaml").write_text(
        "{duration_s: 150, terrain: {file: hills.asc}, area: {size_m: 1000}, sensor: {kind: camera}, "
        "world: {kind: camps, wind_mps: [2, 1]}, team: {altitude_m: 40, speed_mps: 14, turnaround_s: 5, "
        "vehicles: [{kind: multirotor, endurance_s: 130}, {}]}}"
    )
    arguments = [str(tmp_path / "mixed.yaml"), "--record"]
    with Launch(tmp_path, *arguments, "--speed=max") as launch:
        assert_same_as_run(cli, tmp_path, launch, arguments)


def test_so_does_a_team_with_more_vehicles_than_cores_which_shares_processes(cli, tmp_path):
    arguments = ["sparse", "--set=team.count=3", "--set=duration_s=20", "--set=link.loss=0.2"]
    one_core = ("taskset", "-c", str(min(os.sched_getaffinity(0))))
    command = (*one_core, sys.executable, "-m", "coop_search", "launch", "--no-rviz")
    with Launch(tmp_path, *arguments, "--speed=0.001", "--namespace=red", command=command) as launch:
        assert launch.probe("parameter", "/red/uav_2/vehicle", "sensor.radius_m")[0] == 650
        names = {child.name() for child in psutil.Process(launch.process.pid).children()}
        assert names == {"simulator", "uav_0-uav_2", "reward_map", "planner", "recorder"}
        assert launch.probe("set_speed", "inf")
        assert_same_as_run(cli, tmp_path, launch, arguments)


def test_so_does_the_search_for_a_person_with_its_find_and_its_flight_home(cli, tmp_path):
    settings = ["area.size_m=1000", "team.count=2", "world.subject.at_m=[60, 80]", "link.loss=0.2"]
    arguments = ["hiker", "--strategy=spiral", "--record", *(f"--set={each}" for each in settings)]
    with Launch(tmp_path, *arguments, "--speed=max") as launch:
        assert_same_as_run(cli, tmp_path, launch, arguments)
    assert launch.summary()["found"]


def test_so_does_the_source_search_which_waits_for_rviz_and_leaves_it_the_result(cli, tmp_path, rviz):
    arguments = ["illumination", "--set=team.count=2", "--set=sensor.noise=0.05"]
    arguments.append("--set=orders=[{at_s: 3, kind: recall}, {at_s: 9, kind: release}]")
    with Launch(tmp_path, *arguments, "--speed=max", "--rviz") as launch:
        assert launch.probe("await_state", "recorder", "running")
        assert launch.probe("silent_for", "clock", 3)
        assert_rviz_gets_what_it_asks_for(launch, "source")
        launch.wait_until(lambda: "RViz shows the result" in launch.log and len(launch.nodes()) == 1)
        assert launch.summary()["complete"]
        assert_rviz_gets_what_it_asks_for(launch, "source")
        assert rviz().cmdline()[2:4] == ["-d", str(launch.out / "view.rviz")]
        rviz().terminate()
        assert_same_as_run(cli, tmp_path, launch, arguments)


def test_a_killed_launcher_takes_rviz_with_it(tmp_path, rviz, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    with Launch(tmp_path, "illumination", "--nodes=controller", "--rviz") as launch:
        launch.wait_until(rviz)
        launch.process.kill()
        launch.process.wait()
        wait_until(lambda: not rviz(), 10)


def test_a_running_graph_can_be_watched_paused_stepped_and_stopped_beside_another_team(
    cli, tmp_path, monkeypatch
):
    with Launch(tmp_path, "chatsworth", "--speed=2") as launch:
        assert_rviz_gets_what_it_asks_for(launch, "uav")
        assert launch.probe("parameter", "/uav_1/vehicle", "sensor.radius_m") == [
            650,
            "Radius of a disc's footprint on the ground",
        ]
        assert launch.probe("await_state", "uav_0", "searching")

        nodes = launch.nodes()
        assert sorted(nodes) == ["planner", "recorder", "reward_map", "simulator", "uav_0", "uav_1"]
        assert all(node.name() == name for name, node in nodes.items()), "they were not forked"
        listening = {
            each.laddr.ip for node in nodes.values() for each in node.net_connections() if each.laddr
        }
        assert listening == {"127.0.0.1"}

        assert launch.probe("call", "/pause")
        monkeypatch.setenv("ROS_DOMAIN_ID", DOMAIN)
        second = cli("launch", "sparse")
        assert (second.returncode, "another mission runs" in second.stderr) == (2, True)
        paused_s = launch.probe("next_stamp_s", "uav_0")

        arguments = ["sparse", "--set=team.count=1", "--set=duration_s=20"]
        with Launch(tmp_path / "blue", *arguments, "--speed=0.001", "--namespace=blue") as blue:
            assert blue.probe("names_outside", "/blue") == ["/parameter_events", "/rosout"]
            assert blue.probe("set_speed", "inf") == "as fast as it can go"
            assert_same_as_run(cli, tmp_path, blue, arguments)

        assert launch.probe("call", "/step")
        assert launch.probe("next_stamp_s", "uav_0") == paused_s + 1

        os.killpg(launch.process.pid, signal.SIGINT)
        assert_stopped_cleanly(launch)


def test_a_launch_replaces_earlier_results_and_runs_the_code_that_it_is_allowed_to(cli, tmp_path):
    coop_search.load("sparse").change(duration_s=2).run().save(tmp_path / "launched")
    scenario = f"job: source\nduration_s: 5\nteam.count: 1\nstrategy: {ROOT}/examples/swarm.py:Swarm"
    (tmp_path / "mine.yaml").write_text(scenario)
    arguments = ["mine.yaml", "--allow-code", "--record"]
    with Launch(tmp_path, *arguments, "--overwrite", "--speed=max") as launch:
        assert_same_as_run(cli, tmp_path, launch, arguments)
    assert launch.summary()["strategy.brightest"] > 0


@pytest.mark.acceptance
@pytest.mark.parametrize(
    ("scenario", "name"), [("chatsworth", "trained"), ("hiker", "trained"), ("chatsworth", "nearest")]
)
def test_a_policy_and_a_waypoint_function_fly_the_same_in_the_graph(cli, tmp_path, scenario, name):
    (tmp_path / "mine.py").write_text(
        "import numpy as np, coop_search\n"
        "def act(seen):\n"
        "    return np.sin([seen.sum(), seen[:50].sum()])[: 1 if len(seen) > 400 else 2]\n"
        "trained = coop_search.Policy(act)\n"
        "def nearest(now):\n"
        "    now.figures['tracks'] = len(now.tracks.ids)\n"
        "    return now.tracks.positions_m[0] if len(now.tracks.ids) else (0, 0)\n"
    )
    arguments = [scenario, f"--strategy={tmp_path}/mine.py:{name}", "--set=duration_s=90"]
    with Launch(tmp_path, *arguments, "--speed=max") as launch:
        assert_same_as_run(cli, tmp_path, launch, arguments)


def test_a_launch_file_holds_its_folders_until_it_ends(tmp_path):
    run = coop_search.load("illumination").change(duration_s=2).run("random")
    with planned_launch("sparse", {"out": str(tmp_path), "rviz": "False"}) as plan:
        assert [each.label for each in plan.processes if each.ends_launch] == ["recorder"]
        assert plan.state.folder.is_dir()
        with pytest.raises(coop_search.InputError, match="another command"):
            run.save(tmp_path)
    assert not plan.state.folder.exists()
    run.save(tmp_path)
    with (
        pytest.raises(coop_search.InputError, match="choose another out:=, or add overwrite:=true"),
        planned_launch("sparse", {"out": str(tmp_path)}),
    ):
        pass


def test_a_node_that_dies_at_start_ends_the_launch_with_its_reason(tmp_path):
    (tmp_path / "mine.py").write_text(BROKEN_STRATEGY)
    with Launch(tmp_path, "sparse", "--set=team.count=1", "--strategy=mine.py:broken") as launch:
        assert launch.finish() == 1
        assert "missing_weights.npy" in launch.log
        assert "the node planner failed at start" in launch.log
        assert not launch.nodes()


@pytest.mark.parametrize(
    ("option", "complaint"),
    [
        ("--speed=fast", "such as 10, or max"),
        ("--backend=rover", "cannot drive uav_0"),
        ("--nodes=uav_9", "not a node"),
        ("--namespace=team-a", "such as team_a"),
        ("--rviz-config=gone.rviz", "gone.rviz: cannot be read"),
    ],
)
def test_bad_options_are_refused_before_anything_starts(cli, tmp_path, option, complaint):
    result = cli("launch", "sparse", option)
    assert (result.returncode, complaint in result.stderr) == (2, True)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("scenario", ["chatsworth", "sparse", "hiker", "illumination", "building", "leak"])
def test_the_launch_files(cli, tmp_path, scenario):
    pytest.importorskip("launch_ros", reason="the ROS wheels have no launch_ros")
    command = ("ros2", "launch", "coop_search", f"{scenario}.launch.py")
    with Launch(tmp_path, "seed:=1", "speed:=max", "rviz:=False", command=command) as launch:
        assert_same_as_run(cli, tmp_path, launch, [scenario, "--seed=1"])


@pytest.mark.acceptance
def test_a_whole_mission_on_the_reference_traffic(cli, tmp_path, shared_data):
    arguments = ["chatsworth", "--traffic", shared_data / "traffic/chatsworth.csv.gz"]
    with Launch(tmp_path, *arguments, "--speed=max") as launch:
        assert_same_as_run(cli, tmp_path, launch, arguments)


@pytest.mark.acceptance
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_any_signal_to_the_launcher_ends_every_node_and_keeps_the_results(tmp_path, number):
    with Launch(tmp_path, "chatsworth", "--set=duration_s=5000", "--speed=max") as launch:
        launch.wait_until(lambda: launch.probe("next_stamp_s", "uav_0") > 100)
        began_s = time.monotonic()
        launch.process.send_signal(number)
        while launch.nodes() and time.monotonic() < began_s + 30:
            time.sleep(0.02)
        print(f"every node had ended after {time.monotonic() - began_s:.2f} s")
        assert not launch.nodes()
        assert "Traceback" not in launch.log
        assert launch.summary()["elapsed_s"] >= 100


@pytest.mark.acceptance
@pytest.mark.parametrize("node", ["simulator", "uav_0", "reward_map", "planner"])
def test_a_killed_node_ends_the_launch_and_keeps_the_results(tmp_path, node):
    with Launch(tmp_path, "sparse") as launch:
        launch.wait_until(lambda: launch.probe("next_stamp_s", "uav_0") > 10)
        launch.nodes()[node].kill()
        assert_stopped_cleanly(launch)
        assert f"the node {node} was killed by signal 9" in launch.log


@pytest.mark.acceptance
@pytest.mark.parametrize(
    ("scenario", "strategy"),
    [
        ("sparse", f"{ROOT}/examples/optimist.py:optimist"),
        ("illumination", f"{ROOT}/examples/swarm.py:Swarm"),
        ("chatsworth", "forecast"),
        ("chatsworth", "lawnmower"),
    ],
)
def test_other_strategies_and_users_own_run_in_the_graph(cli, tmp_path, scenario, strategy):
    arguments = [scenario, f"--strategy={strategy}", "--set=duration_s=200"]
    with Launch(tmp_path, *arguments, "--speed=max") as launch:
        assert_same_as_run(cli, tmp_path, launch, arguments)
