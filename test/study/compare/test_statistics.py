import math

import numpy as np
import pytest
from scipy import stats

from coop_search.study.compare import statistics


@pytest.mark.parametrize("count", [2, 3, 10, 100])
def test_t_intervals_and_tests_agree_with_scipy(count):
    random = np.random.default_rng(count)
    first, second, longer = random.normal(1, 2, count), random.normal(0, 1, count), random.normal(0, 1, 150)
    interval = stats.ttest_1samp(first, 0).confidence_interval()
    assert statistics.mean_interval(first) == pytest.approx((first.mean(), *interval))
    assert statistics.paired_t_test(first, second) == pytest.approx(stats.ttest_rel(first, second).pvalue)
    assert statistics.two_sample_t_test(first, longer) == pytest.approx(stats.ttest_ind(first, longer).pvalue)


@pytest.mark.parametrize(("successes", "count"), [(0, 1), (0, 20), (7, 20), (20, 20), (98, 100)])
def test_rates_get_wilsons_interval(successes, count):
    expected = stats.binomtest(successes, count).proportion_ci(method="wilson")
    outcomes = (np.arange(count) < successes).astype(float)
    assert statistics.rate_interval(outcomes) == pytest.approx((successes / count, *expected), abs=1e-12)


def test_mcnemar_counts_only_the_seeds_that_disagree():
    first, second = np.repeat([[1.0, 0, 1, 0], [0, 1, 1, 0]], [9, 2, 30, 5], axis=1)
    assert statistics.mcnemar_test(first, second) == pytest.approx(stats.binomtest(9, 11).pvalue)
    assert statistics.mcnemar_test(first, first) == 1


def test_a_ratio_is_of_pooled_means_not_a_mean_of_ratios():
    assert statistics.ratio_interval(np.array([1.0, 9.0]), np.array([0.0, 5.0])).value == 2


def test_intervals_of_ratios_and_of_rate_differences_cover_the_truth_95_times_in_100():
    random, ratios, differences = np.random.default_rng(0), [], []
    for _ in range(1500):
        shortest = random.gamma(4, 0.1, 40)
        _, low, high = statistics.ratio_interval(shortest * random.gamma(9, 1.8 / 9, 40), shortest)
        ratios.append(low < 1.8 < high)
        luck = random.random(40)
        first, second = luck < 0.8, np.where(random.random(40) < 0.5, luck, random.random(40)) < 0.6
        _, low, high = statistics.rate_difference_interval(first * 1.0, second * 1.0)
        differences.append(low < 0.2 < high)
    assert np.mean(ratios) == pytest.approx(0.95, abs=0.02)
    assert np.mean(differences) == pytest.approx(0.95, abs=0.02)


def test_holm_steps_down_and_skips_what_is_unknown():
    adjusted = statistics.holm([0.01, 0.04, math.nan, 0.03, 0.005])
    assert adjusted == pytest.approx([0.03, 0.06, math.nan, 0.06, 0.02], nan_ok=True)


def test_one_run_gives_no_interval_and_equal_runs_no_difference():
    one, same = np.array([3.0]), np.ones(5)
    assert statistics.mean_interval(one) == pytest.approx((3, math.nan, math.nan), nan_ok=True)
    assert math.isnan(statistics.paired_t_test(one, one + 1))
    assert math.isnan(statistics.two_sample_t_test(one, one + 1))
    assert math.isnan(statistics.ratio_interval(same, 0 * same).value)
    assert statistics.paired_t_test(same, same) == statistics.two_sample_t_test(same, same) == 1
