"""Orders given to the real graph, by the messages that RViz's tools send and by the service."""

import numpy as np
import polars as pl
import pytest
import shapely
import yaml
from searches import NOBODY, SMALL

pytest.importorskip("coop_search.msg")

from launches import Launch

from coop_search.core.orders import Kind

pytestmark = pytest.mark.xdist_group("ros")
ZONE = [[-400, 200], [-200, 200], [-200, 400]]
FAR = {"place_m": [0.0, 0.0], "radius_m": 5000.0}


def shown(text):
    return "await_text", "view/team", text


def path_of(launch, name, from_s=0, to_s=np.inf):
    rows = pl.read_csv(launch.out / "vehicles.csv")
    return rows.filter(pl.col("t").is_between(from_s, to_s), vehicle=name).select("x", "y").to_numpy()


def test_every_kind_of_order_is_obeyed_and_logged_and_run_repeats_the_mission(cli, tmp_path):
    settings = SMALL | NOBODY | {"duration_s": 3000, "sensor.false_alarms": 0.1}
    arguments = [
        f"--set={key}={yaml.safe_dump(value, default_flow_style=True).splitlines()[0]}"
        for key, value in settings.items()
    ]
    with Launch(
        tmp_path, "hiker", "--strategy=greedy", *arguments, "--speed=0.5", "--namespace=red"
    ) as launch:
        assert launch.probe("await_state", "uav_0", "searching", "going to its height")
        answers = launch.probe(
            "in_turn",
            ("click", "Pause"),
            ("click", "Step"),
            ("order", {"kind": "look", "place_m": [9000.0, 0.0]}),
            ("order", {"kind": "no-fly", "corners_m": [0.0, 0.0, 9.0, 9.0, 5.0]}),
            ("order", {"kind": "land"}),
            ("order", {"kind": "recall", "vehicle": "uav_1"}),
            shown("#2 recall uav_1: sent, waiting for uav_1"),
            ("publish_point", 0, 0, "uav_0/base_link"),
            shown("Fixed Frame"),
            ("publish_point", *ZONE[0]),
            ("click", "pin 1", "Draw a no-fly zone from here"),
            ("click", "corner 1", "Add corners with Publish Point"),
            *(("publish_point", *corner) for corner in ZONE[1:]),
            ("click", "corner 3", "Close this no-fly zone"),
            ("publish_point", -300, 330),
            ("click", "pin 4", "More likely within", "240 m"),
            ("publish_point", 300, 0),
            ("click", "pin 5", "Cleared within", "60 m"),
            shown("#5 cleared"),
            ("goal_pose", 200, -200),
            shown("#6 look uav_0: sent"),
            ("click", "Speed", "50x"),
            ("click", "Resume"),
            shown("#6 look uav_0: done"),
            ("click", "Release", "uav_1"),
            shown("#7 release uav_1: acknowledged"),
            ("publish_point", 60, 60),
            ("click", "pin 6", "Look here with", "uav_1"),
            shown("#8 look uav_1: done"),
            ("order_until_accepted", {"kind": "dismiss", **FAR}),
            ("publish_point", -250, 250),
            ("click", "pin 7", "Lift this zone"),
            shown("lift the zone: acknowledged"),
            ("order_until_accepted", {"kind": "confirm", **FAR}),
        )
        assert launch.finish() == 0, launch.log
    refused, odd, unknown, recalled = answers[2:6]
    assert (refused[0], "cannot see that place" in refused[1]) == (False, True)
    assert (odd[0], "corners_m" in odd[1]) == (False, True)
    assert (unknown[0], "kind: cannot be 'land'" in unknown[1]) == (False, True)
    assert recalled[0]
    assert "order #6 look uav_0: done" in launch.log

    heard = pl.read_csv(launch.out / "orders.csv").drop_nulls("heard_s")
    at_s = dict(heard.select("kind", "t").iter_rows())
    assert set(at_s) == set(Kind)
    home_m, recalled_m = (
        path_of(launch, "uav_1")[0],
        path_of(launch, "uav_1", at_s["release"] - 5, at_s["release"]),
    )
    assert np.hypot(*(recalled_m - home_m).T).max() < 10
    assert np.hypot(*(path_of(launch, "uav_1", at_s["release"]) - home_m).T).max() > 10
    assert shapely.LineString(path_of(launch, "uav_0")).distance(shapely.Point(200, -200)) < 60
    for name in ("uav_0", "uav_1"):
        assert shapely.LineString(path_of(launch, name, 0, at_s["lift"])).distance(shapely.Polygon(ZONE)) > 20
    assert launch.summary()["false_finds"] == 1

    assert cli("run", launch.out / "scenario.yaml", "--out=ran").returncode == 0
    for name in ("vehicles.csv", "orders.csv", "summary.json", "run.png"):
        assert (launch.out / name).read_bytes() == (tmp_path / "ran" / name).read_bytes(), name


@pytest.mark.acceptance
def test_on_the_wall_clock_orders_outlive_any_node_and_a_silent_uav_is_trouble(tmp_path):
    zone = {"kind": "no-fly", "place_m": [600.0, 600.0], "radius_m": 200.0}
    with Launch(tmp_path, "sparse", "--backend=rehearsal", "--speed=4", "--set=duration_s=3000") as launch:
        assert launch.probe("await_state", "uav_0", "searching")
        launch.probe("in_turn", ("order_until_accepted", zone), ("click", "Recall", "uav_0"))
        assert launch.probe(*shown("recall uav_0: acknowledged"))
        for node in ("uav_0", "recorder"):
            launch.nodes()[node].kill()
            launch.wait_until(lambda node=node: f"the node {node} was killed" in launch.log)
            assert launch.probe("await_state", node, "recalled", "running")
        assert launch.probe(*shown("no-fly zone: acknowledged"))
        launch.nodes()["uav_1"].suspend()
        assert launch.probe(*shown("! silent"))
        launch.nodes()["uav_1"].resume()
        launch.wait_until(lambda: "uav_1: trouble is over" in launch.log)
        assert launch.probe("order", {"kind": "release", "vehicle": "uav_0"})[0]
        assert launch.probe("await_state", "uav_0", "searching")
    assert "TROUBLE uav_1: silent" in launch.log
    assert pl.read_csv(launch.out / "orders.csv")["kind"].to_list() == ["no-fly", "recall", "release"]
