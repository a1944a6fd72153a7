import numpy as np
import pytest
from random_areas import random_polygons_m

from benchmarks.mission import gp_observations
from benchmarks.plain import refit
from coop_search.jobs.loading import open_mission
from coop_search.models.site.grid import Grid
from coop_search.targets.gp.regression import GridRegression
from coop_search.targets.gp.settings import GpSettings

DEFAULT = GpSettings()
RANGE = [
    DEFAULT,
    GpSettings(length_scale_m=50),
    GpSettings(length_scale_m=200, signal_variance=1),
    GpSettings(length_scale_m=500, signal_variance=5, noise_floor=0.001),
    GpSettings(length_scale_m=1000, signal_variance=1),
    GpSettings(length_scale_m=1500, signal_variance=0.03),
    GpSettings(length_scale_m=3000, signal_variance=0.01, noise_floor=0.1),
]


def name(settings):
    return f"{settings.length_scale_m:g} m, {settings.signal_variance:g}"


def assert_matches_scikit_learn(grid, observations, settings, every):
    regression, cells, errors = GridRegression(grid, settings), observations[0][0], []
    values, variances = np.zeros((2, grid.size))
    for index, (changed, *moments) in enumerate(observations):
        values[changed], variances[changed] = moments
        before = regression.mean + regression.deviation
        reported = regression.observe(changed, *moments)
        assert set(np.flatnonzero(regression.mean + regression.deviation != before)) <= set(reported)
        if index % every == 0 or index == len(observations) - 1:
            exact = refit(grid.centres_m()[cells], values[cells], variances[cells], settings)
            ours = regression.mean.take(cells), regression.deviation.take(cells)
            errors.append([np.abs(a - b).max() / np.abs(b).max() for a, b in zip(ours, exact, strict=True)])
    print(
        "worst errors of the mean and the deviation:", *(f"{error:.2%}" for error in np.max(errors, axis=0))
    )
    assert np.max(errors) < 0.005


@pytest.fixture(scope="module")
def small_run():
    mission = open_mission("chatsworth", {"area.size_m": 2400, "duration_s": 120, "sensor.radius_m": 400})
    return mission.briefing.grid, gp_observations(mission)


@pytest.mark.parametrize("settings", RANGE, ids=name)
def test_a_short_run(small_run, settings):
    assert_matches_scikit_learn(*small_run, settings, every=13)


@pytest.mark.parametrize(
    "area",
    [{"area.size_m": [16_000, 700], "area.centre_m": [0, -850]}, {"area.polygons_m": random_polygons_m(3)}],
)
def test_long_and_ragged_areas(area):
    mission = open_mission("chatsworth", area | {"duration_s": 240})
    assert_matches_scikit_learn(mission.briefing.grid, gp_observations(mission), DEFAULT, every=40)


@pytest.mark.parametrize("shape", [(1, 1), (1, 9), (9, 1), (2, 3)])
def test_tiny_grids(shape):
    grid, random = Grid(0.0, 0.0, 100.0, *shape), np.random.default_rng(0)
    observations = [(np.arange(grid.size), *random.random((2, grid.size))) for _ in range(3)]
    assert_matches_scikit_learn(grid, observations, DEFAULT, every=1)


def test_a_map_of_zeros():
    regression = GridRegression(Grid(0.0, 0.0, 100.0, 9, 9), DEFAULT)
    regression.observe(np.arange(81), np.zeros(81), np.zeros(81))
    assert not regression.mean.any()
    assert (regression.deviation > 0).all()


@pytest.mark.acceptance
@pytest.mark.parametrize("settings", RANGE, ids=name)
def test_a_whole_run_on_the_reference_traffic(shared_data, settings):
    mission = open_mission("chatsworth", {"traffic.file": shared_data / "traffic/chatsworth.csv.gz"})
    assert_matches_scikit_learn(mission.briefing.grid, gp_observations(mission), settings, every=23)


@pytest.mark.acceptance
@pytest.mark.parametrize(
    ("scenario", "settings"),
    [
        ("sparse", {}),
        ("chatsworth", {"duration_s": 2400}),
        ("chatsworth", {"area.size_m": 7000, "team.count": 3}),
    ]
    + [("chatsworth", {"area.polygons_m": random_polygons_m(seed)}) for seed in range(4)],
)
def test_whole_runs_elsewhere(scenario, settings):
    mission = open_mission(scenario, settings)
    observations = gp_observations(mission)
    assert_matches_scikit_learn(
        mission.briefing.grid, observations, DEFAULT, every=len(observations) // 4 + 1
    )
