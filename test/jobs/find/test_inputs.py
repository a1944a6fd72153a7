"""Priors from users' files, and results on the map of the Earth."""

import json

import numpy as np
import polars as pl
import pytest
import rasterio
from drawn_areas import collection, feature
from geotiffs import write_geotiff
from pyproj import Geod, Transformer
from searches import NOBODY, small_search

from coop_search.core.errors import InputError
from coop_search.jobs.loading import open_mission
from coop_search.models.site.earth import to_metres

pytestmark = pytest.mark.xdist_group("find")
TASMANIA, NORWAY, FIJI = (-42.88, 147.1), (69.6, 18.9), (-16.8, 179.999)


def degrees(place, east_m, north_m):
    """Longitude and latitude, by geodesics."""
    azimuth, distance_m = np.degrees(np.arctan2(east_m, north_m)), np.hypot(east_m, north_m)
    return Geod(ellps="WGS84").fwd(place[1], place[0], azimuth, distance_m)[:2]


def value_at(path, lonlat):
    with rasterio.open(path) as raster:
        point = Transformer.from_crs("OGC:CRS84", raster.crs, always_xy=True).transform(*lonlat)
        return next(raster.sample([point]))[0]


def write_map(path, values, nodata=None):
    """In the run's own metres, with pixels of 100 m from (-500, 500)."""
    return write_geotiff(path, values, None, rasterio.Affine(100, 0, -500, 0, -100, 500), nodata)


def mass_near(mission, point_m, reach_m):
    subject = mission.briefing.subject
    return subject.chances[np.abs(subject.grid.centres_m() - point_m).max(axis=1) < reach_m].sum()


def write_segments(path, *properties):
    """Squares of 400 m, side by side from west to east."""
    rings = [
        [degrees(TASMANIA, 400 * index + x_m, y_m) for x_m, y_m in ((0, 0), (400, 0), (400, 400), (0, 400))]
        for index in range(len(properties))
    ]
    features = [feature(ring, **own) for own, ring in zip(properties, rings, strict=True)]
    path.write_text(json.dumps(collection(*features)))
    return {"area.file": path, "area.size_m": None, "subject.last_seen_m": None}


@pytest.mark.parametrize("place", [TASMANIA, NORWAY, FIJI])
def test_gdal_puts_the_rasters_and_the_find_where_they_belong(tmp_path, save, place):
    off_centre = {"subject.last_seen": place, "area.centre_m": [300, 200], "world.subject.at_m": [-40, 90]}
    recorder = (mission := small_search(off_centre, {"strategy": "spiral"})).run()
    save(mission, recorder, tmp_path)
    assert value_at(tmp_path / "pod.tif", degrees(place, -40, 90)) == pytest.approx(1, abs=0.01)
    for mirrored_m in ((640, 90), (-40, 310), (640, 310)):
        assert value_at(tmp_path / "pod.tif", degrees(place, *mirrored_m)) == 0
        assert value_at(tmp_path / "remaining.tif", degrees(place, *mirrored_m)) > 0
    (find,) = pl.read_csv(tmp_path / "finds.csv").rows(named=True)
    assert list(find) == ["t", "x", "y", "radius_m", "probability", "longitude", "latitude"]
    assert Geod(ellps="WGS84").inv(find["longitude"], find["latitude"], *degrees(place, -40, 90))[2] < 10
    kinds = [
        each["properties"]["kind"]
        for each in json.loads((tmp_path / "results.geojson").read_text())["features"]
    ]
    assert kinds == ["area", "path", "path", "find", "last_seen"]


@pytest.mark.parametrize("place", [{}, {"subject.last_seen": TASMANIA, "subject.in_area": 0.8}])
def test_the_next_search_starts_from_what_remains(tmp_path, save, place):
    first = (mission := small_search(NOBODY, place, {"duration_s": 100, "strategy": "spiral"})).run()
    save(mission, first, tmp_path)
    second = open_mission(tmp_path / "scenario.yaml", {"subject.map": tmp_path / "remaining.tif"})
    prior, pod, success = mission.briefing.subject.chances, first.belief.pod.ravel(), first.belief.success
    assert second.briefing.subject.chances == pytest.approx(prior * (1 - pod) / (1 - success), abs=1e-8)
    assert pl.read_csv(tmp_path / "finds.csv").is_empty()
    with pytest.raises(InputError, match=r"use remaining\.tif"):
        open_mission(tmp_path / "scenario.yaml", {"subject.map": tmp_path / "pod.tif"})
    with pytest.raises(InputError, match="is a search's result"):
        open_mission(tmp_path / "scenario.yaml", {"terrain.file": tmp_path / "remaining.tif"})


def test_the_chance_of_being_outside_the_area_is_not_counted_as_success():
    mission = small_search(NOBODY, {"area.size_m": 400, "subject.distances_km": None})
    figures = mission.run().figures()
    assert figures["success_probability"] == pytest.approx(figures["area_probability"], rel=0.03)
    assert figures["area_probability"] < 0.07


@pytest.mark.parametrize(("scale", "total"), [(0.1, 0.4), (25, 1.0)])
def test_a_map_holds_probabilities_or_if_they_sum_to_more_than_1_weights(tmp_path, scale, total):
    values = np.zeros((10, 10))
    values[0, 9], values[6, 2], values[5, 5] = 3 * scale, scale, -9999
    mission = small_search({"subject.map": write_map(tmp_path / "map.tif", values, nodata=-9999)})
    assert mass_near(mission, (450, 450), 65) == pytest.approx(0.75 * total, rel=0.01)
    assert mass_near(mission, (-250, -150), 65) == pytest.approx(0.25 * total, rel=0.01)


def test_a_map_in_degrees_places_the_search_and_sizes_its_area(tmp_path):
    values = np.zeros((20, 40))
    values[4, 30] = 0.8
    transform = rasterio.Affine(0.0005, 0, 147.09, 0, -0.0005, -42.875)
    path = write_geotiff(tmp_path / "map.tif", values, "EPSG:4326", transform)
    mission = small_search({"subject.map": path, "area.size_m": None, "subject.last_seen_m": None})
    peak_m = to_metres(mission.scenario.area.origin, np.array([rasterio.transform.xy(transform, 4, 30)]))[0]
    assert mass_near(mission, peak_m, 45) == pytest.approx(0.8, rel=0.01)
    assert mission.briefing.subject.datum_m == pytest.approx(peak_m, abs=15)


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        (np.zeros((3, 3)), "0 everywhere"),
        (np.eye(3) - 0.5, "negative"),
        (np.eye(3) * 1e-6, "subject.in_area"),
    ],
)
def test_a_map_that_is_no_probability_is_refused(tmp_path, values, complaint):
    with pytest.raises(InputError, match=complaint):
        small_search({"subject.map": write_map(tmp_path / "map.tif", values)})


@pytest.mark.parametrize(
    ("properties", "shares"),
    [
        (({"weight": 3}, {"Weight": "1"}), (0.75, 0.25)),
        (({"POA": "60%"}, {"POA": "20 %"}), (0.6, 0.2)),
        (({"poa": 60}, {"poa": 0}), (0.6, 0.0)),
        (({"probability": "0,5"}, {"probability": 0.25}), (0.5, 0.25)),
    ],
)
def test_segments_share_the_probability_by_their_weights(tmp_path, properties, shares):
    mission = small_search(write_segments(tmp_path / "segments.geojson", *properties))
    centres_m = to_metres(
        mission.scenario.area.origin, np.array([degrees(TASMANIA, x_m, 200) for x_m in (200, 600)])
    )
    assert [mass_near(mission, centre_m, 200) for centre_m in centres_m] == pytest.approx(shares, abs=0.01)


@pytest.mark.parametrize(
    ("properties", "complaint"),
    [
        (({"weight": 3}, {"name": "Ridge"}), "'Ridge' has no 'weight'"),
        (({"weight": 3}, {"weight": "high"}), "no 'weight' of 0 or more"),
        (({"poa": 80}, {"poa": 70}), "more than 100%"),
        (({"poa": 0.8}, {"poa": 0.7}), "more than 100%"),
        (({"weight": 0}, {"weight": 0}), "weight of 0"),
    ],
)
def test_weights_in_doubt_are_refused(tmp_path, properties, complaint):
    with pytest.raises(InputError, match=complaint):
        small_search(write_segments(tmp_path / "segments.geojson", *properties))


def test_paths_and_water_in_an_osm_file_are_likelier_than_tunnels_and_open_ground(tmp_path):
    ways = {
        -300: {"highway": "path"},
        -100: {"highway": "primary", "tunnel": "yes"},
        100: {"waterway": "stream"},
        300: {"building": "yes"},
    }
    text = ""
    for east_m, tags in ways.items():
        for end, north_m in enumerate((-700, 700)):
            text += '<node id="{}" lon="{}" lat="{}"/>'.format(
                east_m + end, *degrees(NORWAY, east_m, north_m)
            )
        text += f'<way id="{east_m}"><nd ref="{east_m}"/><nd ref="{east_m + 1}"/>'
        text += "".join(f'<tag k="{key}" v="{value}"/>' for key, value in tags.items()) + "</way>"
    (tmp_path / "map.osm").write_text(f"<osm>{text}</osm>")
    plain = small_search({"subject.last_seen": NORWAY})
    mapped = small_search({"subject.last_seen": NORWAY, "subject.osm_file": tmp_path / "map.osm"})
    path, tunnel, stream, building, between = (
        mass_near(mapped, (east_m, 200), 15) / mass_near(plain, (east_m, 200), 15) for east_m in (*ways, 200)
    )
    assert tunnel == pytest.approx(between)
    assert path > building > 3 * between < stream
    assert mapped.briefing.subject.chances.sum() == pytest.approx(plain.briefing.subject.chances.sum())


def test_an_osm_file_of_another_place_is_refused(tmp_path):
    nodes = '<node id="1" lon="8" lat="47"/><node id="2" lon="8.1" lat="47"/>'
    way = '<way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="path"/></way>'
    (tmp_path / "map.osm").write_text(f"<osm>{nodes}{way}</osm>")
    with pytest.raises(InputError, match="no path, road, water or building in the area"):
        small_search({"subject.last_seen": [47.2, 8], "subject.osm_file": tmp_path / "map.osm"})


@pytest.mark.parametrize(
    "written",
    ["-42.88, -147.1", "-42.88 -147.1", "42.88° S, 147.1° W", "42.88s 147.1w", ["42.88S", "147.1W"]],
)
def test_a_place_may_be_written_as_maps_give_it(written):
    origin = small_search({"subject.last_seen": written}).scenario.area.origin
    assert (origin.latitude_deg, origin.longitude_deg) == (-42.88, -147.1)


def test_a_real_place_never_gets_the_made_up_hills():
    assert not open_mission("hiker").briefing.site.is_flat
    mission = open_mission(
        "hiker", {"subject.last_seen": TASMANIA, "team.home": degrees(TASMANIA, 500, 0)[::-1]}
    )
    assert (mission.briefing.site.is_flat, mission.known_features) == (True, {})
    assert mission.scenario.team.home_m == pytest.approx((500, 0), abs=0.1)
    assert mission.briefing.subject.chances.sum() < 0.8


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"subject.last_seen": [147.1, -42.88]}, r"\[latitude, longitude\]"),
        ({"subject.last_seen": [47, 8], "team.home": [8, 47]}, "team.home: is far"),
        ({"subject.last_seen": "-42.88 S, 147.1 E"}, "subject.last_seen"),
        ({"subject.last_seen": "42,88 147,1"}, "subject.last_seen"),
        ({"subject.last_seen": [47, 8], "team.home": [47.1, 8]}, "team.home: is outside"),
        ({"team.home": [47, 8]}, "set subject.last_seen"),
        ({"subject.distances_km": [1, 3, 2, 4]}, "more than the one before"),
        ({"subject.last_seen_m": [90_000, 0], "area.centre_m": [0, 0]}, "of one place"),
        ({"grid.cell_m": 500}, "wider than a UAV's swath"),
    ],
)
def test_settings_that_cannot_be_meant_are_refused(settings, complaint):
    with pytest.raises(InputError, match=complaint):
        small_search(settings)
