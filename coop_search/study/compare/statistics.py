"""Confidence intervals (95%) and two-sided tests. What too few runs cannot tell is NaN."""

import math
import warnings
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import stats

from coop_search.core.arrays import Floats

ALPHA = 0.05
Z = float(stats.norm.ppf(1 - ALPHA / 2))


class Interval(NamedTuple):
    """An estimate, and the ends of its confidence interval."""

    value: float
    low: float = math.nan
    high: float = math.nan


def deviation(values: Floats) -> float:
    return float(values.std(ddof=1)) if len(values) > 1 else math.nan


def mean_interval(values: Floats) -> Interval:
    """Student's t."""
    mean, count = float(values.mean()), len(values)
    half = float(stats.t.ppf(1 - ALPHA / 2, count - 1)) * deviation(values) / math.sqrt(count)
    return Interval(mean, mean - half, mean + half)


def rate_interval(outcomes: Floats) -> Interval:
    """Wilson's score interval, which stays honest when every run succeeds or none does."""
    result = stats.binomtest(int(outcomes.sum()), len(outcomes))
    return Interval(result.statistic, *map(float, result.proportion_ci(1 - ALPHA, "wilson")))


def ratio_interval(above: Floats, below: Floats) -> Interval:
    """The ratio of the pooled means of paired values, by the delta method on its logarithm."""
    if below.mean() <= 0:
        return Interval(math.nan)
    ratio = float(above.mean() / below.mean())
    if ratio <= 0:
        return Interval(ratio)
    _, low, high = mean_interval(above / above.mean() - below / below.mean())
    return Interval(ratio, ratio * math.exp(low), ratio * math.exp(high))


def rate_difference_interval(first: Floats, second: Floats) -> Interval:
    """For paired outcomes: Bonett and Price's adjusted Wald interval."""
    wins, losses = (
        (float(np.sum(a > b)) + 1) / (len(first) + 2) for a, b in ((first, second), (second, first))
    )
    half = Z * math.sqrt((wins + losses - (wins - losses) ** 2) / (len(first) + 2))
    return Interval(
        float(np.mean(first - second)), max(wins - losses - half, -1), min(wins - losses + half, 1)
    )


def paired_t_test(first: Floats, second: Floats) -> float:
    return _t_test(stats.ttest_rel, first, second) if len(first) > 1 else math.nan


def two_sample_t_test(first: Floats, second: Floats) -> float:
    """Student's, with a pooled variance. It ignores the seeds, as the UAV paper does."""
    return _t_test(stats.ttest_ind, first, second) if len(first) + len(second) > 2 else math.nan


def mcnemar_test(first: Floats, second: Floats) -> float:
    """Exact: a sign test on the seeds where just one of the two succeeded."""
    wins, losses = int(np.sum(first > second)), int(np.sum(first < second))
    return float(stats.binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values adjusted for being several."""
    known = sorted((p, index) for index, p in enumerate(p_values) if not math.isnan(p))
    adjusted, highest = list(p_values), 0.0
    for rank, (p, index) in enumerate(known):
        highest = adjusted[index] = min(1.0, max(highest, (len(known) - rank) * p))
    return adjusted


def _t_test(test: Callable[[Floats, Floats], Any], first: Floats, second: Floats) -> float:
    """Runs that are all alike, such as full coverage, make scipy warn and divide 0 by 0."""
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        return float(np.nan_to_num(test(first, second).pvalue, nan=1.0))
