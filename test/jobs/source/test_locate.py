"""`locate`, on made-up surveys and on real ones."""

import math

import numpy as np
import polars as pl
import pyproj
import pytest
from typer.testing import CliRunner

from coop_search.cli.app import app
from coop_search.formats.readings.survey import Survey
from coop_search.formats.readings_file import read_survey
from coop_search.jobs.loading import open_mission
from coop_search.jobs.source.locate import locate
from coop_search.models.kinds import field_of

GRID_M = np.mgrid[0:20:11j, 0:20:11j].reshape(2, -1).T


def test_two_sources_are_told_apart():
    rates = 3 + sum(
        power / (0.5 + ((GRID_M - place) ** 2).sum(1)) for *place, power in ((5, 7, 200), (15, 12.5, 90))
    )
    counts = np.random.default_rng(0).poisson(10 * rates).astype(float)
    survey = Survey(GRID_M, counts, np.full(len(counts), 10.0), np.zeros(len(counts), int), False)
    first, second = locate(survey, field_of("radiation", 0)).sources
    assert math.dist(first[:2], (5, 7)) < first.radius_m < 1
    assert math.dist(second[:2], (15, 12.5)) < second.radius_m < 1
    assert (first.intensity, second.intensity) == pytest.approx((200, 90), rel=0.2)


@pytest.mark.parametrize(("seed", "count"), [(0, 1), (2, 2)])
def test_walls_that_are_on_no_map_add_no_source(tmp_path, seed, count):
    mission, field = (
        open_mission("building", {"seed": seed, "field.sources": count}),
        field_of("radiation", 0.02),
    )
    mission.run().write_tables(tmp_path)
    sources = locate(read_survey(tmp_path / "readings.csv", field.message), field).sources
    assert len(sources) == count
    for each in sources:
        assert min(math.dist(each[:2], true_m) for true_m in mission.sources.positions_m) < each.radius_m


def test_the_command_answers_in_degrees(tmp_path):
    earth, (east_m, north_m) = pyproj.Geod(ellps="WGS84"), GRID_M.T
    lon, lat, _ = earth.fwd(
        0 * east_m + 8, 0 * east_m + 47, np.degrees(np.arctan2(east_m, north_m)), np.hypot(east_m, north_m)
    )
    lux = 30 + 9000 / (4 + ((GRID_M - (6, 8)) ** 2).sum(1)) ** 1.5
    pl.DataFrame({"Latitude": lat, "Longitude": lon, "Lux": lux}).write_csv(tmp_path / "walk.csv")
    result = CliRunner().invoke(
        app, ["locate", str(tmp_path / "walk.csv"), "--kind=light", f"--out={tmp_path / 'out'}"]
    )
    (source,) = pl.read_csv(tmp_path / "out" / "sources.csv").to_dicts()
    bearing_deg, _, range_m = earth.inv(8, 47, source["longitude"], source["latitude"])
    assert (bearing_deg, range_m) == pytest.approx((math.degrees(math.atan2(6, 8)), 10), rel=0.01)
    assert "Measure next at latitude 4" in result.stdout
    assert (tmp_path / "out" / "sources.png").exists()


@pytest.mark.parametrize(
    ("name", "truth_m", "within_m"),
    [
        ("caesium_centre", (0, 0), 0.5),
        ("background_only", None, None),
        ("wifi_1", (9, 0), math.inf),
        pytest.param("caesium_off_centre", (1.414, 1.414), 0.5, marks=pytest.mark.acceptance),
        pytest.param("caesium_strong", (0, 0), 0.5, marks=pytest.mark.acceptance),
        pytest.param("wifi_3", (9, 0), math.inf, marks=pytest.mark.acceptance),
    ],
)
def test_real_readings(shared_data, name, truth_m, within_m):
    field = field_of("radio" if "wifi" in name else "radiation", 0.02)
    sources = locate(read_survey(shared_data / "readings" / f"{name}.csv", field.message), field).sources
    assert len(sources) == bool(truth_m)
    assert all(math.dist(each[:2], truth_m) < min(each.radius_m, within_m) for each in sources)
