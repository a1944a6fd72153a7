"""Whole missions of multirotors and mixed teams: over hills, around zones, in wind and on batteries."""

import itertools
import json
import math
from collections import defaultdict
from pathlib import Path

import numpy as np
import polars as pl
import pytest
import rasterio
import shapely
from drawn_areas import collection, feature
from random_terrain import random_hills, write_asc
from rasterio.warp import transform

import coop_search
from coop_search.core.errors import InputError
from coop_search.core.messages import Battery, Header, Inbox, Odometry
from coop_search.engine.graph import SIMULATOR
from coop_search.jobs.loading import open_mission
from coop_search.models.site.earth import to_degrees
from coop_search.targets.strategies import STRATEGIES
from coop_search.targets.vehicle import Vehicle

QUADS = {"team.kind": "multirotor", "sensor.kind": "camera"}
SQUARES = [
    [[(x, y), (x + 400, y), (x + 400, y + 400), (x, y + 400)]]
    for x, y in ((0, 0), (1400, 0), (1400, 1400), (0, 1400))
]


def fly(settings):
    """The mission, its recorder, and each UAV's true rows of x, y, z and its charges."""
    mission = open_mission("sparse", settings)
    host, recorder = mission.start()
    runner, tracks, charges = host.runners[SIMULATOR], defaultdict(list), defaultdict(list)
    step = runner.component.step

    def watched(now_s, inbox):
        messages = step(now_s, inbox)
        for message in messages:
            if isinstance(message, Odometry):
                tracks[message.header.source].append(message.position_m)
            elif isinstance(message, Battery):
                charges[message.header.source].append(message.charge)
        return messages

    runner.component.step = watched
    for _ in host.steps():
        pass
    return mission, recorder, {name: np.array(rows) for name, rows in tracks.items()}, charges


def random_mission(seed, folder):
    random = np.random.default_rng(seed)
    ground = random_hills(folder / "hills.asc", random, 1000, random.uniform(30, 220))
    zones = [
        shapely.Point(random.uniform(-400, 400, 2)).buffer(random.uniform(40, 130), quad_segs=2)
        for _ in range(random.integers(3))
    ]
    vehicles = [
        {
            "kind": "multirotor",
            "speed_mps": random.uniform(8, 15),
            "acceleration_mps2": random.uniform(1.5, 5),
            "climb_mps": random.uniform(2, 5),
            "endurance_s": random.uniform(420, 600),
            "sensor": {
                "kind": "camera",
                "tilt_deg": random.choice([0, 30]).item(),
                "stabilised": bool(seed % 2),
            },
        }
        for _ in range(random.integers(2, 4))
    ]
    wing = {"speed_mps": 16, "max_bank_deg": 40, "endurance_s": 700, "sensor": {"radius_m": 150}}
    wind_mps = random.uniform(0, 5.5) * np.array([math.cos(seed), math.sin(seed)])
    settings = {
        "seed": seed,
        "strategy": list(STRATEGIES)[seed % len(STRATEGIES)],
        "duration_s": 900,
        "area.size_m": 1800,
        "area.no_fly_m": [zone.exterior.coords[:-1] for zone in zones],
        "terrain.file": folder / "hills.asc",
        "world.wind_mps": wind_mps.tolist(),
        "team.vehicles": [wing] * (seed % 3 == 0) + vehicles,
        "team.altitude_m": 60,
        "team.min_clearance_m": 45,
        "team.turnaround_s": 30,
        "team.home_m": random.choice([-1, 1], 2) * random.uniform(600, 895, 2),
        "link.loss": 0.3 * (seed % 4 == 1),
    }
    allowed = shapely.box(-900, -900, 900, 900).difference(shapely.union_all(zones))
    return settings | {"team.home_m": settings["team.home_m"].tolist()}, ground, allowed


@pytest.mark.parametrize(
    "seed", [*range(6), *(pytest.param(seed, marks=pytest.mark.acceptance) for seed in range(6, 60))]
)
def test_no_breach_of_fence_clearance_separation_or_reserve(seed, tmp_path):
    settings, ground, allowed = random_mission(seed, tmp_path)
    mission, recorder, tracks, charges = fly(settings)
    for (name, track_m), own in zip(tracks.items(), settings["team.vehicles"], strict=True):
        assert allowed.contains(shapely.LineString(track_m[:, :2]))
        heights_m = track_m[:, 2] - ground(track_m[:, :2])
        on_pad = np.hypot(*(track_m[:, :2] - mission.briefing.team[name].base.home_m).T) < 3
        assert heights_m[~on_pad].min() >= 45
        assert heights_m.min() > -0.01
        assert np.abs(np.diff(track_m[:, 2])).max() <= own.get("climb_mps", 3) + 1e-6
        assert min(charges[name]) >= 0.2
        if own.get("kind"):
            assert (np.diff(charges[name]) > 0.2).any(), "it never changed its battery"
            assert heights_m[-1] < 0.1, "it is not home at the end"
            velocities_mps = np.diff(track_m[:, :2], axis=0)
            assert np.hypot(*np.diff(velocities_mps, axis=0).T).max() <= own["acceleration_mps2"] + 1e-6
            assert np.hypot(*(velocities_mps - settings["world.wind_mps"]).T).max() <= own["speed_mps"] + 1e-6
    for one, other in itertools.combinations(tracks.values(), 2):
        assert np.maximum(np.hypot(*(one - other)[:, :2].T), np.abs(one - other)[:, 2]).min() >= 15
    assert recorder.figures()["coverage"] > 0.1


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_strategy_searches_real_mountains(strategy, shared_data):
    path = shared_data / "terrain" / "big_tujunga.tif"
    settings = {"terrain.file": path, "area.size_m": 1000, "duration_s": 400, "world.camps.radius_m": 300}
    mission, recorder, tracks, _ = fly(QUADS | settings | {"strategy": strategy, "team.count": 3})
    assert recorder.figures()["coverage"] > 0.5 < recorder.figures()["found_fraction"]
    with rasterio.open(path) as file:
        places = transform(
            "OGC:CRS84", file.crs, *to_degrees(mission.scenario.area.origin, tracks["uav_0"][:, :2]).T
        )
        heights_m = tracks["uav_0"][:, 2] - np.ravel(list(file.sample(zip(*places, strict=True))))
    assert heights_m.min() > 70  # the nearest pixel is up to 21 m away, on slopes of over 45 degrees
    assert np.median(heights_m) == pytest.approx(100, abs=10)


@pytest.mark.parametrize("strategy", ["gp", "forecast", "lawnmower"])
def test_transit_reaches_every_part_and_avoids_the_zone(strategy):
    zone = [(700, -100), (1100, -100), (1100, 900), (700, 900)]
    area = {"area.polygons_m": SQUARES, "area.no_fly_m": [zone], "area.transit": True}
    _, recorder, tracks, _ = fly(QUADS | area | {"strategy": strategy, "duration_s": 900})
    seen = recorder.in_view_s > 0
    for (ring,) in SQUARES:
        assert (
            seen[shapely.contains_xy(shapely.Polygon(ring), recorder.briefing.grid.centres_m())].mean() > 0.6
        )
    allowed = shapely.box(0, 0, 1800, 1800) - shapely.Polygon(zone)
    assert all(allowed.contains(shapely.LineString(track_m)) for track_m in tracks.values())


def test_the_lawnmower_goes_on_where_it_left_off_after_each_battery():
    team = {"team.count": 2, "team.endurance_s": 500, "team.turnaround_s": 20, "team.home_m": [0, 0]}
    run = (
        coop_search.load("sparse")
        .change(QUADS | team | {"area.size_m": 1400, "duration_s": 2700})
        .run("lawnmower")
    )
    assert run.figures["coverage"] > 0.97
    assert (run.seen_s[2:-2, 2:-2] > 0).all()


def test_the_others_take_over_the_ground_of_one_that_is_home():
    vehicles = [{}, {"endurance_s": 250, "turnaround_s": 5000}]
    settings = QUADS | {"team.vehicles": vehicles, "area.size_m": 1000, "duration_s": 1000}
    assert coop_search.load("sparse").change(settings).run("lawnmower").figures["coverage"] > 0.97


def test_lanes_suit_each_swath():
    """With the narrow swath for both, this would take over 1,300 s."""
    vehicles = [{"sensor": {"radius_m": 50}}, {"sensor": {"radius_m": 250}}]
    settings = {"team.kind": "multirotor", "team.vehicles": vehicles, "area.size_m": 1500, "duration_s": 750}
    assert coop_search.load("sparse").change(settings).run("lawnmower").figures["coverage"] > 0.95


def test_a_battery_that_drains_faster_than_assumed_is_noticed():
    settings = QUADS | {
        "team.endurance_s": 900,
        "world.team.endurance_s": 500,
        "duration_s": 700,
        "area.size_m": 3000,
    }
    assert 0.2 < min(min(charges) for charges in fly(settings | {"strategy": "lawnmower"})[3].values()) < 0.4


def test_vehicles_csv_has_the_heights(tmp_path):
    slope = write_asc(tmp_path / "slope.asc", 300 + np.tile(np.arange(40.0), (40, 1)) * 10, 50, -1000, -1000)
    settings = QUADS | {"terrain.file": slope, "area.size_m": 1000, "duration_s": 60, "team.count": 1}
    coop_search.load("sparse").change(settings).run().save(tmp_path / "out")
    rows = pl.read_csv(tmp_path / "out" / "vehicles.csv")
    assert rows["z"].to_numpy() == pytest.approx(400 + (rows["x"].to_numpy() + 975) / 5, abs=0.01)
    assert np.ptp(rows["z"].to_numpy()) > 10


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"team.home_m": [9000, 0]}, r"team\.home_m.*outside the area.*area\.transit"),
        ({"team.endurance_s": 60}, r"team\.endurance_s.*to climb, turn and land"),
        ({"team.min_clearance_m": 150}, r"team\.min_clearance_m.*altitude of 100 m"),
        ({"world.wind_mps": [8, 0]}, r"world\.wind_mps.*75%"),
        ({"team.altitude_m": 3000}, r"team\.altitude_m.*too small for uav_0's camera"),
        (
            {
                "area.polygons_m": SQUARES[:2],
                "team.home_m": [200, 200],
                "team.endurance_s": 900,
                "team.vehicles": [{}, {"start_m": [1600, 200]}],
            },
            r"team\.home_m.*cannot be reached from uav_1's start",
        ),
        ({"area.polygons_m": SQUARES}, r"4 separate parts.*area\.transit"),
    ],
)
def test_what_cannot_be_flown_is_refused(settings, message):
    with pytest.raises(InputError, match=message):
        open_mission("sparse", QUADS | settings)


def test_ground_too_steep_is_refused_with_the_place(tmp_path):
    cliff = write_asc(tmp_path / "cliff.asc", np.tile(np.arange(60) > 50, (60, 1)) * 2500.0, 50, -1500, -1500)
    with pytest.raises(InputError, match=r"too steep for uav_0.*m above the ground at \["):
        open_mission("sparse", QUADS | {"terrain.file": cliff, "area.size_m": 2500})


@pytest.mark.parametrize("corner_m", [(1000, 1000), (1000, 450), (-400, 1000)])
def test_no_pad_is_walled_in_by_the_others(corner_m):
    ring = [(0, 0), (1000, 0), corner_m]
    settings = {
        "area.polygons_m": [[ring]],
        "team.home_m": [5, 0.5],
        "team.endurance_s": 1500,
        "team.count": 7,
    }
    briefing = open_mission("sparse", QUADS | settings).briefing
    for uav in briefing.team.values():
        widest = max((each.region for each in briefing.airspace_of(uav)), key=shapely.area)
        assert widest.contains(shapely.Point(uav.base.home_m))


def test_real_vehicles_need_a_home_to_return_to():
    with pytest.raises(InputError, match=r"team\.home_m.*is needed"):
        open_mission("sparse", QUADS | {"team.endurance_s": 900}, simulated=False)


def test_a_result_over_terrain_reruns_replays_and_compares(cli, tmp_path):
    random_hills(tmp_path / "hills.asc", np.random.default_rng(0), 1100, 150)
    given = (
        Path(__file__).parents[3] / "examples" / "quadcopters.yaml",
        "--set=terrain.file=hills.asc",
        "--set=duration_s=60",
    )
    first = cli("run", *given, "--out=first")
    assert "uav_0 flies 80 m above the ground" in first.stdout + first.stderr
    assert (
        cli("run", "first/scenario.yaml", "--out=second").returncode == cli("replay", "first").returncode == 0
    )
    for name in ("vehicles.csv", "map.csv"):
        assert (tmp_path / "first" / name).read_bytes() == (tmp_path / "second" / name).read_bytes()
    done = cli("compare", *given, "--strategies=uniform,lawnmower", "--runs=2", "--jobs=1", "--out=study")
    assert done.returncode == 0, done.stderr
    assert pl.read_csv(tmp_path / "study" / "runs.csv")["coverage"].min() > 0


def test_transit_stays_within_the_fence_of_an_area_file(tmp_path):
    def named(name, ring):
        return feature((np.array([*ring, ring[0]]) / 1e5 + (8, 0)).tolist(), name=name)

    u_shape = [(0, 0), (400, 0), (400, 900), (900, 900), (900, 0), (1300, 0), (1300, 1300), (0, 1300)]
    features = [
        named("fence", u_shape),
        *(
            named(name, shapely.box(x, 0, x + 400, 400).exterior.coords[:-1])
            for name, x in (("a", 0), ("b", 900))
        ),
    ]
    (tmp_path / "area.geojson").write_text(json.dumps(collection(*features)))
    area = {
        "area.file": tmp_path / "area.geojson",
        "area.roles": {"fence": ["fence"], "search": ["a", "b"]},
        "area.transit": True,
    }
    mission, recorder, tracks, _ = fly(
        QUADS | area | {"team.count": 1, "strategy": "lawnmower", "duration_s": 700}
    )
    flown = (to_degrees(mission.scenario.area.origin, tracks["uav_0"][:, :2]) - (8, 0)) * 1e5
    assert shapely.Polygon(u_shape).contains(shapely.LineString(flown))
    assert recorder.figures()["coverage"] > 0.9


def test_with_half_the_reserve_gone_the_pilot_is_asked_to_take_over():
    mission = open_mission(
        "sparse", QUADS | {"team.endurance_s": 900, "team.home_m": [0, 0], "team.count": 1}
    )
    vehicle = Vehicle(mission.briefing, mission.strategy(), "uav_0")
    for step, (charge, reason, handing_back) in enumerate(
        [(0.25, "going home", False), (0.09, "handed back: low battery", True)]
    ):
        header = Header(float(step), "uav_0", step)
        mail = {
            Odometry: [Odometry.level(header, (2000.0, 0.0, 100.0), 0.0)],
            Battery: [Battery(header, charge)],
        }
        (command,) = vehicle.steer(header.stamp_s, Inbox(mail))
        assert (command.reason, command.handing_back, command.east_mps < 0) == (reason, handing_back, True)


def test_a_lone_lawnmower_leaves_no_gap_where_it_turned_home():
    team = {"team.count": 1, "team.endurance_s": 400, "team.turnaround_s": 20, "team.home_m": [0, 0]}
    run = coop_search.load("sparse").change(QUADS | team | {"area.size_m": 900, "duration_s": 2400})
    assert (run.run("lawnmower").seen_s[2:-2, 2:-2] > 0).all()
