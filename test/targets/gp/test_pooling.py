import numpy as np
import pytest

from benchmarks.mission import exact_posterior, gp_observations
from benchmarks.plain import refit
from coop_search.jobs.loading import open_mission
from coop_search.models.site.grid import Grid
from coop_search.targets.gp.kernel import Kernel
from coop_search.targets.gp.pooling import PooledRegression, block_side, regression_over

SLOW_AND_SMALL = {
    "team.speed_mps": 10,
    "world.camps.radius_m": 80,
    "duration_s": 60,
    "strategy": "heatmap",
    "gp.noise": "counts",
}


@pytest.mark.parametrize(
    "settings",
    [
        {"sensor.radius_m": 15, "area.size_m": 230},
        {"sensor.radius_m": 30, "area.polygons_m": [[[[0, 0], [530, 0], [530, 300], [250, 490], [0, 300]]]]},
        {"sensor.radius_m": 100, "area.size_m": 460, "grid.cell_m": 10},
    ],
)
def test_a_cells_worth_is_near_that_of_the_exact_gp_on_all_cells(settings):
    mission = open_mission("sparse", SLOW_AND_SMALL | settings)
    grid, inside, observations = mission.briefing.grid, mission.briefing.inside, gp_observations(mission)
    regression = regression_over(grid, kernel := Kernel(0.1, 500 / grid.cell_m))
    assert isinstance(regression, PooledRegression)
    for observation in observations:
        before = regression.mean + regression.deviation
        reported = regression.observe(*observation)
        assert set(np.flatnonzero(regression.mean + regression.deviation != before)) <= set(reported)
    exact = sum(exact_posterior(grid, observations, kernel))[inside]
    errors = ((regression.mean + regression.deviation).ravel()[inside] - exact) / exact.max()
    print(f"errors: {np.sqrt(np.mean(errors**2)):.1%} RMS, {np.abs(errors).max():.1%} at worst")
    assert np.sqrt(np.mean(errors**2)) < 0.02
    assert np.abs(errors).max() < 0.1


def test_the_blocks_centres_match_scikit_learn_on_the_pooled_cells():
    grid, random = Grid(0.0, 0.0, 10.0, 60, 45), np.random.default_rng(0)
    values, variances = random.random(grid.shape), random.uniform(0.02, 0.5, grid.shape)
    regression = PooledRegression(grid, Kernel(0.1, 50.0), 3)
    regression.observe(np.arange(grid.size), values.ravel(), variances.ravel())
    sums, precisions = ((each / variances).reshape(20, 3, 15, 3).sum((1, 3)).ravel() for each in (values, 1))
    centres_m = Grid(0.0, 0.0, 30.0, 20, 15).centres_m()
    exact = refit(centres_m, sums / precisions, 1 / precisions, 0.1, 500)
    for ours, theirs in zip((regression.mean, regression.deviation), exact, strict=True):
        assert ours[1::3, 1::3].ravel() == pytest.approx(theirs, abs=0.005 * theirs.max())


@pytest.mark.parametrize(
    ("cell_m", "cells", "length_scale_m", "pooled"),
    [
        (100, 50, 500, False),
        (100, 1000, 500, False),
        (50, 100, 250, False),
        (100, 50, 800, False),
        (5, 1000, 500, True),
        (1, 300, 500, True),
        (100, 1000, 3000, True),
        (100, 50, 100_000, True),
    ],
)
def test_only_a_grid_that_is_fine_against_its_kernel_is_pooled(cell_m, cells, length_scale_m, pooled):
    kernel = Kernel(0.1, length_scale_m / cell_m)
    assert (block_side(Grid(0.0, 0.0, cell_m, cells, cells), kernel) > 1) == pooled


def test_gp_flies_with_a_15_m_sensor():
    host, recorder = open_mission("chatsworth", {"sensor.radius_m": 15, "duration_s": 10}).start()
    list(host.steps())
    assert recorder.figures()["coverage"] > 0
