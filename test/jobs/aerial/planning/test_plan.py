"""Whole plans, judged by their files."""

import itertools
import json
import math
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
import shapely
from exported_missions import read_missions
from random_terrain import random_hills
from scipy.spatial import KDTree

import coop_search
from coop_search.core.errors import InputError
from coop_search.engine.graph import Channel
from coop_search.jobs.aerial.planning import tours
from coop_search.jobs.loading import open_mission
from coop_search.targets.messages import Detections

PLACES = [(-41.3, 172.5), (61.2, -149.9), (0.0, 0.0)]
WAYPOINT, LOITER, LAND, TAKEOFF, LOITER_TO_HEIGHT, SPEED = 16, 17, 21, 22, 31, 178
SMALL = {
    "strategy": "lawnmower",
    "duration_s": 400,
    "area.size_m": 800,
    "team.kind": "multirotor",
    "team.count": 1,
    "team.altitude_m": 40,
    "team.home_m": [0, 0],
    "team.turnaround_s": 10,
    "sensor.radius_m": 50,
}


@pytest.fixture(autouse=True)
def no_picture(monkeypatch):
    """It is slow, and test_the_command draws one."""
    monkeypatch.setattr("coop_search.study.run_output.draw_picture", lambda recorder, path: None)


def at(latitude, longitude):
    return {"area.origin.latitude_deg": latitude, "area.origin.longitude_deg": longitude}


def planned(folder, settings, place=PLACES[0], overwrite=False):
    plan = coop_search.load("sparse").change(settings | at(*place)).plan()
    plan.save(folder, overwrite)
    return plan, read_missions(folder, *place)


def random_search(seed, folder):
    random = np.random.default_rng(seed)
    ground = random_hills(folder / "hills.asc", random, 1000, random.uniform(30, 200))
    zones = [
        shapely.Point(random.uniform(-400, 400, 2)).buffer(random.uniform(40, 130), quad_segs=8)
        for _ in range(random.integers(1, 5))
    ]
    copter = {"kind": "multirotor", "sensor": {"radius_m": 60}}
    copters = [
        copter | {"speed_mps": random.uniform(8, 14), "endurance_s": random.uniform(550, 650)}
        for _ in range(2)
    ]
    wing = {"speed_mps": 16, "max_bank_deg": 35, "endurance_s": 600, "sensor": {"radius_m": 100}}
    settings = {
        "seed": seed,
        "strategy": ["lawnmower", "uniform"][seed // 2 % 2],
        "duration_s": 950,
        "area.size_m": 1800,
        "area.no_fly_m": [zone.exterior.coords[:-1] for zone in zones],
        "terrain.file": folder / "hills.asc",
        "step_s": 2,
        "world.wind_mps": (random.uniform(0, 4) * np.array([math.cos(seed), math.sin(seed)])).tolist(),
        "team.vehicles": copters + [wing] * (seed % 2),
        "team.altitude_m": 60,
        "team.min_clearance_m": 52,
        "team.turnaround_s": 30,
        "team.home_m": (random.choice([-1, 1], 2) * random.uniform(600, 895, 2)).tolist(),
    }
    return settings, ground, shapely.box(-900, -900, 900, 900).difference(shapely.union_all(zones))


@pytest.mark.parametrize(
    "seed", [1, *(pytest.param(seed, marks=pytest.mark.acceptance) for seed in range(2, 14))]
)
def test_missions_keep_the_zones_heights_layers_pads_and_reserve(seed, tmp_path):
    settings, ground, allowed = random_search(seed, tmp_path)
    plan, missions = planned(tmp_path / "out", settings, PLACES[seed % 3])
    flown = pl.read_csv(tmp_path / "out" / "vehicles.csv")
    assert {"uav_0-1", "uav_0-2", "uav_1-1"} <= set(missions)
    layers_m = {}
    for name, own in zip(("uav_0", "uav_1", "uav_2"), settings["team.vehicles"], strict=False):
        hovers, own_missions = "kind" in own, [each for each in missions.values() if each.vehicle == name]
        for mission in own_missions:
            commands = [item.command for item in mission.items]
            assert len(commands) <= 300
            assert (commands[1], commands[-1]) == ((TAKEOFF, LAND) if hovers else (LOITER_TO_HEIGHT, LOITER))
            assert set(commands[3:-1]) == {WAYPOINT}
            speed = mission.items[2]
            assert (speed.command, speed.param1) == (SPEED, hovers)
            assert speed.param2 == pytest.approx(own["speed_mps"], abs=0.01)
            assert mission.home_m[2] == pytest.approx(ground(mission.home_m[:2])[0], abs=0.05)
            assert math.dist(mission.points_m[0], mission.points_m[-1]) < 0.1
            legs = shapely.LineString(mission.points_m[:, :2])
            assert allowed.buffer(-22).contains(legs)
            assert mission.allowed.buffer(-20).contains(legs)
            assert mission.allowed.contains(shapely.Point(mission.home_m[:2]))
            assert allowed.contains(mission.allowed)
            assert sum(len(polygon.exterior.coords) - 1 for _, polygon in mission.fence) <= 64
        layers_m[name] = points_m = np.vstack([mission.along_m(2.0) for mission in own_missions])
        assert (points_m[:, 2] - ground(points_m[:, :2])).min() > 55
        track_m = flown.filter(pl.col("vehicle") == name).select("x", "y", "z").to_numpy()
        assert own_missions[0].allowed.buffer(-15).contains(shapely.LineString(track_m[:, :2]))
        if hovers:
            aloft = track_m[:, 2] - ground(track_m[:, :2]) > 0.01
            flights_s = [2 * len(list(run)) for is_aloft, run in itertools.groupby(aloft) if is_aloft]
            assert len(flights_s) == len(own_missions)
            assert 0.6 * own["endurance_s"] < max(flights_s) < 0.78 * own["endurance_s"]
            assert not aloft[-1]
    for lower_m, higher_m in itertools.combinations(layers_m.values(), 2):
        near = KDTree(lower_m[:, :2]).sparse_distance_matrix(
            KDTree(higher_m[:, :2]), 15, output_type="ndarray"
        )
        assert (higher_m[near["j"], 2] - lower_m[near["i"], 2] >= 15).all()
    assert np.hypot(*(layers_m["uav_0"][:, :2] - missions["uav_1-1"].home_m[:2]).T).min() > 15
    assert "NO " not in plan.notes


@pytest.mark.parametrize("most", [297, 9])
def test_the_stated_coverage_is_that_of_the_exported_legs(most, tmp_path, monkeypatch):
    monkeypatch.setattr(tours, "MAX_WAYPOINTS", most)
    plan, missions = planned(
        tmp_path, SMALL | {"team.endurance_s": 600, "grid.cell_m": 10, "sensor.radius_m": 48}
    )
    [mission] = missions.values()
    assert len(mission.points_m) <= most
    cells = pl.read_csv(tmp_path / "map.csv").select("x", "y").to_numpy()
    covered = shapely.dwithin(shapely.LineString(mission.points_m[:, :2]), shapely.points(cells), 48)
    stated = json.loads((tmp_path / "summary.json").read_text())["coverage"]
    assert stated == plan.figures["coverage"] == pytest.approx(covered.mean(), rel=0.01)
    assert stated > 0.2


@pytest.mark.parametrize("strategy", ["spiral", pytest.param("rescue", marks=pytest.mark.acceptance)])
def test_the_stated_chance_of_finding_a_person_is_that_of_the_exported_legs(strategy, tmp_path):
    """With a sensor that misses nothing, it is the prior of the ground within its reach."""
    (scenario := tmp_path / "search.yaml").write_text("job: find\n")
    subject = {"subject.last_seen_m": [100, 0], "subject.distances_km": [0.15, 0.25, 0.4, 0.8]}
    settings = (
        SMALL | subject | at(*PLACES[0]) | {"strategy": strategy, "team.endurance_s": 600, "grid.cell_m": 5}
    )
    plan = coop_search.load(scenario).change(settings).plan()
    plan.save(tmp_path / "out")
    [mission] = read_missions(tmp_path / "out", *PLACES[0]).values()
    briefing = open_mission(scenario, settings).briefing
    seen = shapely.dwithin(
        shapely.LineString(mission.points_m[:, :2]), shapely.points(briefing.grid.centres_m()), 50
    )
    assert plan.figures["success_probability"] == pytest.approx(
        briefing.subject.chances[seen].sum(), rel=0.01
    )
    assert 0.3 < plan.figures["success_probability"] < 0.9
    assert not plan.figures["found"]
    assert (plan.pod > 0).mean() == pytest.approx(seen.mean(), rel=0.05)
    assert plan.remaining[plan.pod == 1].sum() == 0
    with pytest.raises(InputError, match="has no density; use pod, remaining"):
        _ = plan.density


def test_a_path_with_too_many_corners_is_cut_short_and_the_crew_is_told(tmp_path, monkeypatch):
    monkeypatch.setattr(tours, "MAX_WAYPOINTS", 4)
    plan, missions = planned(tmp_path, SMALL)
    assert len(missions["uav_0-1"].points_m) <= 4
    assert "uav_0 turns home early" in plan.notes


def test_uavs_with_no_endurance_have_one_mission_and_only_the_lowest_lands(tmp_path):
    plan, missions = planned(tmp_path, SMALL | {"team.count": 2, "duration_s": 100})
    assert {name: each.items[-1].command for name, each in missions.items()} == {
        "uav_0-1": LAND,
        "uav_1-1": LOITER,
    }
    assert [set(each.points_m[:, 2]) for each in missions.values()] == [{40}, {55}]
    assert all(np.abs(each.points_m[[0, -1], :2]).max() < 0.1 for each in missions.values())
    assert pl.read_csv(tmp_path / "vehicles.csv")["z"].min() == 40
    for caution in ("NO TERRAIN", "No battery was planned for uav_0, uav_1", "Launch the highest first"):
        assert caution in plan.notes
    assert (tmp_path / "missions" / "README.txt").read_text() == plan.notes + "\n"


def test_the_three_files_of_a_mission_agree_and_a_name_stays_text(tmp_path):
    name = "</name>&<b>Łąka\n ]]>"
    _, missions = planned(tmp_path, SMALL | {"duration_s": 100, "name": name})
    home, *items = missions["uav_0-1"].items
    document = json.loads((tmp_path / "missions" / "uav_0-1.plan").read_bytes())
    assert (document["fileType"], document["version"], document["mission"]["version"]) == ("Plan", 1, 2)
    assert document["mission"]["plannedHomePosition"] == [home.x, home.y, home.z]
    for item, listed in zip(items, document["mission"]["items"], strict=True):
        assert (listed["command"], listed["frame"]) == (item.command, item.frame)
        values = [item.param1, item.param2, item.param3, item.param4, item.x, item.y, item.z]
        assert [value or 0 for value in listed["params"]] == values
        assert listed["command"] == SPEED or listed["params"][3] is None  # or PX4 would fly facing north
    kml = ElementTree.parse(tmp_path / "missions" / "uav_0-1.kml")
    assert kml.find("{*}Document/{*}name").text == "uav_0-1 of </name>&<b>Łąka ]]>"
    drawn = [row.split(",") for row in kml.find(".//{*}LineString/{*}coordinates").text.split()]
    flown = [(item.y, item.x) for item in items if item.command in (TAKEOFF, WAYPOINT)]
    assert [(float(row[0]), float(row[1])) for row in drawn] == flown


def test_transit_between_parts_and_from_a_home_outside_goes_around_a_zone(tmp_path):
    squares = [[[(x, 0), (x + 200, 0), (x + 200, 200), (x, 200)]] for x in (0, 600)]
    wall = [(300, -50), (500, -50), (500, 250), (300, 250)]
    settings = SMALL | {"area.size_m": None, "area.polygons_m": squares, "area.no_fly_m": [wall]}
    _, missions = planned(tmp_path, settings | {"area.transit": True, "team.home_m": [-200, 100]})
    legs = shapely.LineString(missions["uav_0-1"].points_m[:, :2])
    assert all(legs.intersects(shapely.Polygon(square[0])) for square in squares)
    assert legs.distance(shapely.Polygon(wall)) > 22
    assert missions["uav_0-1"].allowed.contains(legs)
    assert not missions["uav_0-1"].allowed.intersects(shapely.Polygon(wall))


def test_across_the_date_line_waypoints_are_right_and_there_is_no_fence(tmp_path):
    plan, missions = planned(tmp_path, SMALL | {"team.home_m": None}, (-16.8, -179.998))
    longitudes = [item.y for item in missions["uav_0-1"].items if item.command == WAYPOINT]
    assert -180 <= min(longitudes) < -179.99 < 179.99 < max(longitudes) <= 180
    assert np.abs(missions["uav_0-1"].points_m[:, :2]).max() < 376
    assert missions["uav_0-1"].fence == []
    assert "NO FENCE" in plan.notes
    assert "NO HOME" in plan.notes


def test_no_mission_of_an_earlier_plan_stays_beside_new_ones(tmp_path):
    short = SMALL | {"duration_s": 60}
    planned(tmp_path, short | {"team.count": 3})
    edited = tmp_path / "missions" / "uav_2-1.plan"
    edited.write_text("{}")
    (tmp_path / "missions" / "my notes.txt").write_text("mine")
    with pytest.raises(InputError, match=r"uav_2-1\.plan: was changed since"):
        planned(tmp_path, short, overwrite=True)
    edited.unlink()
    planned(tmp_path, short, overwrite=True)
    names = {path.name for path in (tmp_path / "missions").iterdir()}
    assert names == {"README.txt", "my notes.txt", "uav_0-1.plan", "uav_0-1.waypoints", "uav_0-1.kml"}


@pytest.mark.parametrize("kind", ["disc", "camera"])
def test_nothing_is_detected_in_a_plan_not_even_a_false_alarm(kind):
    mission = open_mission(
        "chatsworth",
        {"duration_s": 5, "strategy": "lawnmower", "sensor.kind": kind, "sensor.false_alarms": 3},
    )
    counts = []
    for each in (mission, mission.without_detections()):
        (host, _), heard = each.start(), []
        host.tap(Channel(Detections), heard)
        list(host.steps())
        counts.append(sum(len(message.positions_m) for message in heard))
    assert counts[0] > 0 == counts[1]


def test_with_no_place_on_earth_the_results_are_written_and_the_user_is_told_how_to_give_it(tmp_path):
    plan = coop_search.load("sparse").change(SMALL | {"duration_s": 20}).plan()
    plan.save(tmp_path)
    assert "area.origin.latitude_deg" in plan.notes
    assert (tmp_path / "summary.json").exists()
    assert not (tmp_path / "missions").exists()


def test_the_command(cli, tmp_path):
    sets = [f"--set={key}={value}" for key, value in (SMALL | at(*PLACES[0]) | {"duration_s": 60}).items()]
    done = cli("plan", "sparse", *sets, "--out", "out")
    assert (done.returncode, done.stderr) == (0, "")
    assert "uav_0-1: take off from -41.30000, 172.50000" in done.stdout
    assert list(read_missions(tmp_path / "out", *PLACES[0])) == ["uav_0-1"]
    assert (tmp_path / "out" / "run.png").exists()


def test_a_job_without_uavs_has_no_plan():
    with pytest.raises(InputError, match="the job source flies no UAVs"):
        coop_search.load("illumination").plan()
