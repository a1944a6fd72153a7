"""Whole missions in real time: the unchanged search nodes, our drivers, and the test rigs."""

import json
import math

import numpy as np
import psutil
import pytest
import shapely
from random_floors import write_solid

pytest.importorskip("coop_search.msg")

from rigs.field import LAMPS, ROOM, Field
from waiting import wait_until

pytestmark = [pytest.mark.acceptance, pytest.mark.xdist_group("ros")]

CAMPS_M = [(-900, 800), (1000, -600)]
SIDE_M = 3000


@pytest.mark.parametrize(
    ("dialects", "wind_mps"),
    [(("arduplane", "px4"), (0, 0)), (("px4", "arduplane"), (6.4, -4.8))],
    ids=["calm", "wind"],
)
def test_two_jsbsim_aircraft_fly_a_whole_mission_inside_the_fence(tmp_path, dialects, wind_mps):
    targets_m = [(x + 40 * k, y + 25 * (k % 2)) for x, y in CAMPS_M for k in range(-2, 3)]
    with Field(tmp_path) as field:
        scenario = field.start_aircraft(dialects, wind_mps, targets_m, area={"size_m": SIDE_M})
        assert field.launch(scenario, "mavlink").wait(800) == 0, field.log("launch")
    summary = json.loads((tmp_path / "out" / "summary.json").read_text())
    assert summary["complete"]
    assert summary["elapsed_s"] >= 550
    assert summary["coverage"] > 0.9
    assert "seen_fraction" not in summary

    for index, track in enumerate(zip(*field.truth(), strict=True)):
        clearance_m = SIDE_M / 2 - max(np.abs(row["place_m"]).max() for row in track)
        searching = [row for row in track if row["mode"] == "search"]
        height_error_m = max(abs(row["height_m"] - 100 - 15 * index) for row in searching[200:])
        print(f"{dialects[index]}: {clearance_m=:.0f} {height_error_m=:.1f} {summary['coverage']=:.3f}")
        assert clearance_m > 0
        assert height_error_m < 7.5  # half the separation
        assert len(searching) > 0.9 * len(track)
        assert any("mission over" in text for row in track for text in row["texts"])

    x_m, y_m, density = np.loadtxt(
        tmp_path / "out" / "map.csv", delimiter=",", skiprows=1, usecols=(0, 1, 2)
    ).T
    for camp_m in CAMPS_M:
        near = np.hypot(x_m - camp_m[0], y_m - camp_m[1]) < 150
        assert density[near].max() > 5 * np.median(density) + 0.05


def test_an_aircraft_stays_inside_the_fence_while_its_node_and_then_its_driver_are_killed(tmp_path):
    settings = {"area": {"size_m": 1800}, "duration_s": 100, "failsafe": {"handback_s": 2}}
    settings["orders"] = [
        {"kind": "no-fly", "corners_m": [[500, -1000], [1000, -1000], [1000, 1000], [500, 1000]]}
    ]
    with Field(tmp_path) as field:
        launch = field.launch(field.start_aircraft(("arduplane",), **settings), "mavlink")
        for flown, name in enumerate(("__node:=vehicle", "__node:=driver"), 1):
            wait_until(lambda flown=flown: field.log("launch").count("]: running") >= flown)
            next(each for each in psutil.Process(launch.pid).children() if name in each.cmdline()).kill()
        assert launch.wait(300) == 0, field.log("launch")
    assert field.log("launch").count("was killed by signal 9; starting it again") == 2
    assert field.log("launch").count("]: running") >= 3
    assert max(np.abs(row["place_m"]).max() for (row,) in field.truth()) < 900
    assert max(row["place_m"][0] for (row,) in field.truth()) < 500
    assert "order #1 no-fly zone: acknowledged" in field.log("launch")
    assert "TROUBLE uav_0: driver: " in field.log("launch")


def test_a_mixed_team_searches_and_a_multirotor_hands_back_at_home(tmp_path):
    vehicles = [
        {"kind": "multirotor", "endurance_s": 1500, "home_m": [-300, 0], "altitude_m": 85},
        {"kind": "multirotor", "altitude_m": 100},
        {"kind": "fixed-wing", "altitude_m": 115},
    ]
    settings = {"team": {"vehicles": vehicles}, "duration_s": 125, "failsafe": {"handback_s": 2}}
    dialects = ("arducopter", "px4-multirotor", "arduplane")
    with Field(tmp_path) as field:
        scenario = field.start_aircraft(
            dialects, (3, -2), rig={"endurance_s": 215}, area={"size_m": 2500}, **settings
        )
        assert field.launch(scenario, "mavlink").wait(400) == 0, field.log("launch")
    tracks = list(zip(*field.truth(), strict=True))
    for track, vehicle in zip(tracks, vehicles, strict=True):
        assert max(math.dist(row["place_m"], track[0]["place_m"]) for row in track) > 100
        assert max(np.abs(row["place_m"]).max() for row in track) < 1250
        assert track[-50]["height_m"] == pytest.approx(vehicle["altitude_m"], abs=5)
    assert any("at home: take control" in text for row in tracks[0] for text in row["texts"])
    assert math.dist(tracks[0][-1]["place_m"], (-300, 0)) < 3


def test_two_multirotors_find_a_person_and_come_home(tmp_path):
    homes_m = [(-300, 0), (300, 0)]
    vehicles = [{"home_m": home_m, "altitude_m": 100 - 15 * index} for index, home_m in enumerate(homes_m)]
    settings = {
        "job": "find",
        "duration_s": 600,
        "team": {"kind": "multirotor", "endurance_s": 1500, "vehicles": vehicles},
        "subject": {"last_seen_m": [0, 0]},
        "failsafe": {"handback_s": 2},
    }
    with Field(tmp_path) as field:
        dialects = "arducopter", "px4-multirotor"
        scenario = field.start_aircraft(dialects, targets_m=[(-200, 300)], area={"size_m": 3000}, **settings)
        assert field.launch(scenario, "mavlink").wait(600) == 0, field.log("launch")
    summary = json.loads((tmp_path / "out" / "summary.json").read_text())
    assert summary["complete"]
    assert summary["time_to_find_s"] < summary["elapsed_s"] < 300
    (find,) = np.loadtxt(tmp_path / "out" / "finds.csv", delimiter=",", skiprows=1, ndmin=2)
    assert math.dist(find[1:3], (-200, 300)) < 30
    for row, home_m in zip(field.truth()[-1], homes_m, strict=True):
        assert math.dist(row["place_m"], home_m) < 3


def test_two_stock_robots_find_the_source(tmp_path):
    with Field(tmp_path) as field:
        assert field.launch(field.start_rovers(), "rover").wait(300) == 0, field.log("launch")
    truth = np.array(field.truth())
    summary = json.loads((tmp_path / "out" / "summary.json").read_text())
    misses_m = [math.dist(robot[:2], LAMPS[0][:2]) for robot in truth[-1]]
    gap_m = np.linalg.norm(truth[:, 0, :2] - truth[:, 1, :2], axis=1).min()
    print(
        f"{summary['elapsed_s']=:.0f} {misses_m=} {gap_m=:.3f} {truth[..., :2].min()} {truth[..., :2].max()}"
    )
    assert summary["elapsed_s"] < ROOM["duration_s"] - 1
    assert max(misses_m) <= ROOM["stop"]["radius_m"]
    assert gap_m >= ROOM["team"]["separation_m"] - ROOM["team"]["speed_mps"] / 2  # positions are a little old
    assert not truth[-1, :, 3:].any()


def test_robots_with_amcl_find_radiation_behind_a_wall_by_their_wheels_and_by_nav2(tmp_path):
    solid = np.zeros((120, 120), bool)
    solid[50:52, :50] = True
    rovers = [
        {"pose_topic": "amcl_pose"},
        {"namespace": "/turtle", "pose_topic": "amcl_pose", "goal_topic": "goal_pose"},
    ]
    scenario = ROOM | {
        "duration_s": 240,
        "area": {"file": str(write_solid(tmp_path, solid))},
        "field": {"kind": "radiation"},
        "team": {"count": 2, "speed_mps": 0.25},
        "stop": {"radius_m": 1.0},
        "driver": {"rovers": rovers},
    }
    with Field(tmp_path) as field:
        assert field.launch(field.start_rovers(scenario, indoors=True), "rover").wait(400) == 0, field.log(
            "launch"
        )
    truth, summary = np.array(field.truth()), json.loads((tmp_path / "out" / "summary.json").read_text())
    misses_m = [math.dist(robot[:2], LAMPS[0][:2]) for robot in truth[-1]]
    gap_m = shapely.box(0, 2.5, 2.5, 2.6).distance(shapely.LineString(truth[:, 0, :2]))
    print(f"{summary['elapsed_s']=:.0f} {misses_m=} {gap_m=:.3f}")
    assert summary["verdict"] == "found"
    assert max(misses_m) <= 1
    assert gap_m > 0.2
    assert not truth[-1, :, 3:].any()
