"""coop-search traffic and SUMO's own outputs, with real SUMO."""

import json
import os
import re
import shutil
from pathlib import Path

import numpy as np
import pyproj
import pytest

from coop_search.core.errors import CoopSearchError, InputError
from coop_search.formats.traffic.settings import TrafficSettings
from coop_search.formats.traffic.writer import write_traffic
from coop_search.formats.traffic_file import read_traffic
from coop_search.models.site.earth import to_degrees
from coop_search.world.chatsworth import chatsworth_traffic
from coop_search.world.sumo import programs
from coop_search.world.sumo.drive import TrafficRequest, make_traffic, mean_vehicles
from coop_search.world.sumo.programs import run_program

NODES = "".join(
    f'<node id="{n + 1}" lon="{8.5 + n % 3 / 200}" lat="{47.4 + n // 3 / 300}"/>' for n in range(9)
)
WAYS = "".join(
    f'<way id="{n + 1}">'
    + "".join(f'<nd ref="{ref}"/>' for ref in refs)
    + '<tag k="highway" v="primary"/></way>'
    for n, refs in enumerate(["123", "456", "789", "147", "258", "369"])
)
ROUTES = """<routes>
  <person id="a" depart="2"><walk edges="1#0 1#1"/></person>
  <person id="rider" depart="2" departPos="5"><ride from="1#0" to="1#1" lines="a"/></person>
  <vehicle id="a" depart="triggered"><route edges="1#0 1#1"/></vehicle>
  <flow id="cars" begin="3" end="200" period="10" from="2#0" to="2#1"/>
</routes>"""
CONFIGURATION = """<configuration><net-file value="town.net.xml"/><route-files value="town.rou.xml"/>
  <end value="0:02:00"/><tripinfo-output value="precious.xml"/></configuration>"""


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    """A map of nine junctions, and a SUMO scenario on it in UTM."""
    folder = tmp_path_factory.mktemp("town")
    (folder / "town.osm").write_text(f'<osm version="0.6">{NODES}{WAYS}</osm>')
    run_program(
        "netconvert", {"osm-files": folder / "town.osm", "output-file": folder / "town.net.xml"}, folder
    )
    (folder / "town.rou.xml").write_text(ROUTES)
    (folder / "town.sumocfg").write_text(CONFIGURATION)
    return folder


def fcd(town, path, **options):
    inputs = {"net-file": town / "town.net.xml", "route-files": town / "town.rou.xml", "end": 30}
    run_program("sumo", inputs | {"fcd-output": path} | options, town)
    return path


def assert_on_the_towns_streets(traffic):
    degrees = to_degrees(traffic.origin, traffic.positions_m)
    blocks = (degrees - (8.5, 47.4)) * (200, 300)
    assert np.abs(blocks - blocks.round().clip(0, 2)).min(axis=1).max() < 0.05


def test_from_a_map_to_results_on_earth_in_two_commands(cli, town, tmp_path):
    shutil.copy(town / "town.osm", tmp_path / "Zürich, west.osm")
    order = ("traffic", "Zürich, west.osm", "--out", "cars.csv.gz", "--vehicles", 20, "--duration", 60)
    assert cli(*order).stdout == "cars.csv.gz: 60 s of traffic, 20 vehicles at a time\n"
    traffic = read_traffic(tmp_path / "cars.csv.gz")
    assert_on_the_towns_streets(traffic)
    assert traffic.roads_m
    steps_m = np.linalg.norm(np.diff(traffic.positions_m, axis=0), axis=1)[np.diff(traffic.vehicles) == 0]
    assert 14 < np.quantile(steps_m, 0.9) < 22

    before = (tmp_path / "cars.csv.gz").read_bytes()
    assert cli(*order, "--seed", 1).returncode == 2
    assert (tmp_path / "cars.csv.gz").read_bytes() == before

    assert cli("run", "chatsworth", "--traffic", "cars.csv.gz", "--out", "out").returncode == 0
    features = json.loads((tmp_path / "out/results.geojson").read_text())["features"]
    assert features[-1]["geometry"]["coordinates"][0] == pytest.approx([8.505, 47.403], abs=0.01)


def test_a_network_gives_the_same_traffic_for_the_same_seed(town):
    first, again, other = (
        make_traffic(town / "town.net.xml", TrafficRequest(10, 20, 60, seed)) for seed in (1, 1, 2)
    )
    assert_on_the_towns_streets(first)
    assert np.array_equal(first.positions_m, again.positions_m)
    assert not np.array_equal(first.positions_m, other.positions_m)


def test_a_map_in_overpasss_order_gives_the_same_traffic_with_no_symlink(town, tmp_path, monkeypatch):
    monkeypatch.delattr(os, "symlink")
    (tmp_path / "ways first.osm").write_text(f'<osm version="0.6">{WAYS}{NODES}</osm>')
    usual, overpass = (
        make_traffic(path, TrafficRequest(10, 20, 60))
        for path in (town / "town.osm", tmp_path / "ways first.osm")
    )
    assert np.array_equal(usual.positions_m, overpass.positions_m)


def test_traffic_on_a_network_in_web_mercator_is_read_in_true_metres(town, tmp_path):
    options = {"osm-files": town / "town.osm", "output-file": tmp_path / "web.net.xml"}
    run_program("netconvert", options | {"proj": "+proj=webmerc +datum=WGS84"}, town)
    write_traffic(make_traffic(options["output-file"], TrafficRequest(10, 20, 60)), tmp_path / "cars.npz")
    traffic = read_traffic(tmp_path / "cars.npz")
    assert_on_the_towns_streets(traffic)
    width_m = pyproj.Geod(ellps="WGS84").inv(8.5, 47.4, 8.51, 47.4)[2]
    assert np.ptp(np.vstack(traffic.roads_m)[:, 0]) == pytest.approx(width_m, rel=0.01)


def test_a_scenario_that_ends_early_loses_its_warm_up_and_none_of_its_files(town):
    (town / "precious.xml").write_text("earlier results")
    assert make_traffic(town / "town.sumocfg", TrafficRequest(duration_s=100)).span_s == 100
    assert (town / "precious.xml").read_text() == "earlier results"


@pytest.mark.parametrize("vehicles", [3, 12])
def test_a_scenarios_demand_is_capped_or_scaled_up(town, tmp_path, vehicles):
    shutil.copytree(town, tmp_path, dirs_exist_ok=True)
    (tmp_path / "town.rou.xml").write_text(re.sub(r".*<(person|vehicle).*", "", ROUTES))
    made = make_traffic(tmp_path / "town.sumocfg", TrafficRequest(vehicles, 40))
    assert mean_vehicles(made) == pytest.approx(vehicles, rel=0.2)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("fcd.csv.gz", {}),
        ("fcd.csv", {"output.column-header": "plain", "human-readable-time": True}),
        ("fcd.parquet", {}),
        ("fcd.xml", {"fcd-output.utm": True}),
        ("fcd.csv", {"fcd-output.utm": True}),
        ("fcd.xml", {"fcd-output.geo": True}),
        ("fcd.csv", {"fcd-output.geo": True}),
        ("fcd.parquet", {"fcd-output.geo": True}),
    ],
)
def test_all_of_sumos_forms_agree(town, tmp_path, name, options):
    metres = read_traffic(fcd(town, tmp_path / "metres.xml"))
    assert_on_the_towns_streets(metres)  # by the network that the header names
    assert metres.vehicles.max() + 1 == 5  # four cars and the walker, but not the rider
    other = read_traffic(
        fcd(town, tmp_path / name, **options), TrafficSettings(network=town / "town.net.xml")
    )
    assert np.array_equal(other.times_s, metres.times_s)
    assert np.abs(other.positions_m - metres.positions_m).max() < 0.2
    assert other.origin == metres.origin


@pytest.mark.parametrize(("name", "header"), [("a.csv", "tag"), ("a.csv", "plain"), ("a.parquet", "tag")])
def test_a_rider_is_no_target_in_a_table_of_bare_positions(town, tmp_path, name, header):
    (tmp_path / "routes.xml").write_text(ROUTES.replace('person id="a"', 'person id="walker"'))
    options = {"route-files": tmp_path / "routes.xml", "fcd-output.attributes": "x,y"}
    bare = read_traffic(fcd(town, tmp_path / name, **options, **{"output.column-header": header}))
    full = read_traffic(fcd(town, tmp_path / "full.xml"))
    np.testing.assert_allclose(bare.positions_m, full.positions_m, atol=0.01)


def test_utm_output_with_persons_needs_its_network(town, tmp_path):
    text = fcd(town, tmp_path / "fcd.xml", **{"fcd-output.utm": True}).read_text()
    (tmp_path / "fcd.xml").write_text(text.replace("town.net.xml", "lost.net.xml"))
    with pytest.raises(InputError, match=r"traffic\.network=FILE"):
        read_traffic(tmp_path / "fcd.xml")


def test_a_network_of_other_roads_is_refused(town, tmp_path):
    (tmp_path / "cars.csv").write_text("t,id,x,y\n0,a,5000,5000\n1,a,5010,5000\n")
    with pytest.raises(InputError, match="does not lie on the roads"):
        read_traffic(tmp_path / "cars.csv", TrafficSettings(network=town / "town.net.xml"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("time,id,x,y", "is not a map"),
        (f"<osm>{NODES}", "cut short"),
        (f"<osm>{NODES}</osm>", "netconvert refused it|roads open to cars"),
        (CONFIGURATION, "town.net.xml: No such file"),
    ],
    ids=lambda text: text[:12],
)
def test_bad_maps_are_refused(tmp_path, content, cause):
    (tmp_path / "map").write_text(content)
    with pytest.raises(InputError, match=cause):
        make_traffic(tmp_path / "map", TrafficRequest())


def test_missing_sumo_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(programs, "find_spec", lambda name: None)
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("SUMO_HOME", raising=False)
    with pytest.raises(CoopSearchError, match=r"coop_search\[sumo\].*SUMO_HOME"):
        make_traffic(Path("chatsworth"), TrafficRequest())


@pytest.mark.acceptance
def test_the_documented_command_remakes_the_bundled_recording(cli, tmp_path):
    assert cli("traffic", "chatsworth", "--duration", 7200, "--out", "again.npz").returncode == 0
    assert np.array_equal(read_traffic(tmp_path / "again.npz").positions_m, chatsworth_traffic().positions_m)


@pytest.mark.acceptance
@pytest.mark.parametrize(
    ("name", "longitude", "latitude"),
    [
        ("roads/chatsworth.osm.gz", -118.603, 34.265),
        ("roads/Helsinki.osm.pbf", 24.944, 60.172),
        ("bologna/run.sumocfg", 11.32, 44.5),
        ("bologna/joined_buslanes.net.xml", 11.32, 44.5),
    ],
)
def test_real_maps(shared_data, name, longitude, latitude):
    traffic = make_traffic(shared_data / name, TrafficRequest(150, 120, 300))
    assert mean_vehicles(traffic) == pytest.approx(150, rel=0.1)
    middle = to_degrees(traffic.origin, traffic.bounds_m).mean(axis=0)
    assert pyproj.Geod(ellps="WGS84").inv(longitude, latitude, *middle)[2] < 1000
