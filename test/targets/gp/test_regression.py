import numpy as np
import pytest
from random_areas import random_polygons_m

from benchmarks.mission import exact_posterior, gp_observations
from coop_search.jobs.loading import open_mission
from coop_search.models.site.grid import Grid
from coop_search.targets.gp.kernel import Kernel
from coop_search.targets.gp.pooling import unpooled_regression
from coop_search.targets.gp.regression import GridRegression
from coop_search.targets.gp.settings import GpSettings
from coop_search.targets.heat_map import HeatMap
from coop_search.targets.paper_rewards import GpRewards

DEFAULT = GpSettings()
RANGE = [
    DEFAULT,
    GpSettings(noise="counts"),
    GpSettings(length_scale_m=50),
    GpSettings(length_scale_m=200, signal_variance=1),
    GpSettings(length_scale_m=500, signal_variance=0.1, noise="counts"),
    GpSettings(length_scale_m=500, signal_variance=5, noise_floor=0.001),
    GpSettings(length_scale_m=1000, signal_variance=1),
    GpSettings(length_scale_m=1500, signal_variance=0.03),
    GpSettings(length_scale_m=3000, signal_variance=0.01, noise_floor=0.1),
]


def name(settings):
    return f"{settings.length_scale_m} m, {settings.signal_variance:g}, {settings.noise}"


def assert_matches_scikit_learn(grid, observations, settings, every):
    """At every cell, whether it was measured or not."""
    regression, errors = unpooled_regression(grid, kernel := Kernel.of(settings, grid.cell_m)), []
    for count, observation in enumerate(observations, 1):
        before = regression.mean + regression.deviation
        reported = regression.observe(*observation)
        assert set(np.flatnonzero(regression.mean + regression.deviation != before)) <= set(reported)
        if count % every == 0 or count == len(observations):
            exact = exact_posterior(grid, observations[:count], kernel)
            ours = regression.mean.ravel(), regression.deviation.ravel()
            errors.append(
                [np.abs(a - b).max() / (np.abs(b).max() or 1) for a, b in zip(ours, exact, strict=True)]
            )
    print(
        "worst errors of the mean and the deviation:", *(f"{error:.2%}" for error in np.max(errors, axis=0))
    )
    assert np.max(errors) < 0.005


@pytest.mark.parametrize("settings", RANGE, ids=name)
def test_a_short_run(settings):
    small = {"area.size_m": 2400, "duration_s": 75, "sensor.radius_m": 400, "strategy": "heatmap"}
    mission = open_mission("chatsworth", small)
    assert_matches_scikit_learn(mission.briefing.grid, gp_observations(mission, settings), settings, every=9)


def test_gp_trains_on_measured_cells_and_predicts_into_the_others():
    briefing = open_mission("sparse", {"area.size_m": 2000}).briefing
    heat, cell = HeatMap(briefing.grid), 10 * briefing.grid.columns + 10
    heat.tallies[:, cell] = 100, 200, 800  # a mean of 2, and a variance of 4
    for noise, (mean, variance) in {
        "mean": (2, 0.04),
        "counts": (201 / 102, 801 / 102 - (201 / 102) ** 2),
    }.items():
        model = GpRewards(briefing, GpSettings(signal_variance=1, noise=noise))
        model.worth(heat, np.array([cell, 0]))
        means = model.regression.mean.ravel()[[cell, cell + 1, 0]]
        assert means == pytest.approx(mean / (1 + variance) * np.array([1, np.exp(-1 / 1.2), 0]), abs=0.005)
        assert model.regression.deviation[0, 0] == pytest.approx(1)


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


def test_a_dwindling_mean_stays_finite():
    regression = GridRegression(Grid(0.0, 0.0, 5.0, 20, 20), Kernel(0.03, 1.2))
    for value in (1e-170, 0.0):
        regression.observe(np.arange(60), np.full(60, value), np.full(60, 0.01))
    assert np.abs(regression.mean).max() < 1e-100


def test_a_map_of_zeros():
    regression = GridRegression(Grid(0.0, 0.0, 100.0, 9, 9), Kernel(0.1, 1.0))
    regression.observe(np.arange(81), np.zeros(81), np.full(81, 0.01))
    assert not regression.mean.any()
    assert (regression.deviation > 0).all()


@pytest.mark.acceptance
@pytest.mark.parametrize("settings", RANGE, ids=name)
def test_a_whole_run_on_the_reference_traffic(shared_data, settings):
    mission = open_mission("chatsworth", {"traffic.file": shared_data / "traffic/chatsworth.csv.gz"})
    assert_matches_scikit_learn(mission.briefing.grid, gp_observations(mission, settings), settings, every=23)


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
