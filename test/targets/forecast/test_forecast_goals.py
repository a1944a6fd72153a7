"""What `forecast` promises, over 50 seeds that it was not developed on."""

import pytest

from benchmarks.forecast_report import SEEDS, SWEEPERS, TOWNS
from benchmarks.forecast_runs import Runs

pytestmark = pytest.mark.acceptance


@pytest.fixture(scope="module")
def mean(shared_data, tmp_path_factory):
    runs = Runs(shared_data, tmp_path_factory.mktemp("forecast"))
    return lambda world, strategy, figure: runs.figures(world, strategy, SEEDS)[figure].mean()


def over_gp(mean, world, figure):
    return mean(world, "forecast", figure) / mean(world, "gp", figure)


@pytest.mark.parametrize("world", ["reference", "chatsworth"])
def test_in_town_it_sees_half_as_much_again_with_no_worse_a_map(mean, world):
    assert over_gp(mean, world, "seen_fraction") >= 1.5
    assert over_gp(mean, world, "map_rmse") <= 1
    assert over_gp(mean, world, "found_fraction") >= 0.9


def test_in_open_country_it_sees_three_times_as_much_and_finds_both_camps(mean):
    assert over_gp(mean, "sparse", "seen_fraction") >= 3
    assert over_gp(mean, "sparse", "map_rmse") <= 1
    assert mean("sparse", "forecast", "both_camps") >= 0.9


@pytest.mark.parametrize("world", ["bologna", "helsinki", "1 UAV", "6 UAVs", "poor sensor"])
def test_it_sees_more_than_any_strategy_that_sweeps(mean, world):
    assert mean(world, "forecast", "seen_fraction") > max(
        mean(world, name, "seen_fraction") for name in ("uniform", *SWEEPERS)
    )


def over_chaser(mean, world):
    return mean(world, "forecast", "seen_fraction") / mean(world, "chaser", "seen_fraction")


NOT_REACHED = pytest.mark.xfail(raises=AssertionError, strict=True, reason="see docs/measurements.md")


@NOT_REACHED
def test_it_sees_a_third_more_than_the_chaser(mean):
    ratios = [over_chaser(mean, town) for town in TOWNS]
    assert sum(ratios) >= 1.3 * len(ratios)
    assert min(ratios) >= 1.1


@NOT_REACHED
def test_its_flight_maps_nearly_as_well_as_that_of_gp(mean):
    assert max(over_gp(mean, town, "common_map_rmse") for town in TOWNS) <= 1.05


def test_it_is_no_worse_than_uniform_where_targets_are_evenly_spread(mean):
    assert mean("even", "forecast", "seen_fraction") >= mean("even", "uniform", "seen_fraction")


def test_it_finds_a_hot_spot_that_has_moved(mean):
    assert mean("moved", "forecast", "both_camps") >= 0.9
