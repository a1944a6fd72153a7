import json

import numpy as np
import pyproj
import pytest
import shapely

import coop_search
from coop_search.formats.results_geojson import write_results_geojson
from coop_search.jobs.uav.scenario import UavScenario
from coop_search.models.site.area import Area
from coop_search.models.site.grid import Grid

EARTH = pyproj.Geod(ellps="WGS84")
POLYGONS_M = [[[(0, 0), (0, 200), (300, 200), (300, 0)], [(10, 10), (20, 10), (20, 20), (10, 20)]]]
POSES = {"uav_0": [(0, 0, 0, 0), (1, 0, 30, 0)], "uav_1": []}


def write(path, origin):
    scenario = UavScenario(area={"polygons_m": POLYGONS_M, "origin": origin})
    cells, density, seen_s = np.array([5]), np.array([0.25]), np.array([12.0])
    write_results_geojson(
        path,
        scenario.name,
        scenario.area.origin,
        Area.of(scenario.area),
        POSES,
        Grid(0.0, 0.0, 100.0, 2, 3),
        cells,
        density,
        seen_s,
    )


def test_features_lie_where_they_should_on_earth(tmp_path):
    write(tmp_path / "results.geojson", {"latitude_deg": 60, "longitude_deg": 25})
    features = json.loads((tmp_path / "results.geojson").read_text())["features"]
    area, cell, path = (shapely.geometry.shape(feature["geometry"]) for feature in features)
    assert EARTH.geometry_area_perimeter(area)[0] == pytest.approx(59_900, abs=10)  # positive: anticlockwise
    azimuth_deg, _, distance_m = EARTH.inv(25, 60, cell.centroid.x, cell.centroid.y)
    assert (azimuth_deg, distance_m) == pytest.approx(
        (np.degrees(np.arctan2(250, 150)), np.hypot(250, 150)), 1e-4
    )
    assert path.coords[0] == (25, 60)
    assert EARTH.geometry_length(path) == pytest.approx(30, abs=0.02)
    assert (features[1]["properties"]["density"], features[2]["properties"]["vehicle"]) == (0.25, "uav_0")
    assert features[1]["properties"]["seen_s"] == 12


def test_nothing_is_written_without_a_place(tmp_path):
    coop_search.load("sparse").change(duration_s=2).run().save(tmp_path)
    assert (tmp_path / "map.csv").exists()
    assert not (tmp_path / "results.geojson").exists()
