"""Confidence intervals (95%) and two-sided tests. What too few runs cannot tell is NaN."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

from coop_search.core.arrays import Floats

ALPHA = 0.05
Z = float(special.ndtri(1 - ALPHA / 2))


class Interval(NamedTuple):
    value: float
    low: float = math.nan
    high: float = math.nan


def deviation(values: Floats) -> float:
    return float(values.std(ddof=1)) if len(values) > 1 else math.nan


def mean_interval(values: Floats) -> Interval:
    """Student's t."""
    mean, count = float(values.mean()), len(values)
    half = float(special.stdtrit(count - 1, 1 - ALPHA / 2)) * deviation(values) / math.sqrt(count)
    return Interval(mean, mean - half, mean + half)


def rate_interval(outcomes: Floats) -> Interval:
    """Wilson's score interval, which stays honest when every run succeeds or none does."""
    rate, count = float(outcomes.mean()), len(outcomes)
    centre = (rate * count + Z**2 / 2) / (count + Z**2)
    half = Z * math.sqrt(count * rate * (1 - rate) + Z**2 / 4) / (count + Z**2)
    return Interval(rate, min(rate, max(centre - half, 0.0)), max(rate, min(centre + half, 1.0)))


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
    differences = first - second
    error = deviation(differences) / math.sqrt(len(differences))
    return _t_test(float(differences.mean()), error, len(differences) - 1)


def two_sample_t_test(first: Floats, second: Floats) -> float:
    """Student's, with a pooled variance. It ignores the seeds, as the UAV paper does."""
    freedom = len(first) + len(second) - 2
    variance = (first.var() * len(first) + second.var() * len(second)) / max(freedom, 1)
    error = math.sqrt(variance * (1 / len(first) + 1 / len(second)))
    return _t_test(float(first.mean() - second.mean()), error, freedom)


def mcnemar_test(first: Floats, second: Floats) -> float:
    """Exact: a sign test on the seeds where just one of the two succeeded."""
    wins, losses = int(np.sum(first > second)), int(np.sum(first < second))
    return min(1.0, 2 * float(special.bdtr(min(wins, losses), wins + losses, 0.5)))


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values adjusted for being several."""
    known = sorted((p, index) for index, p in enumerate(p_values) if not math.isnan(p))
    adjusted, highest = list(p_values), 0.0
    for rank, (p, index) in enumerate(known):
        highest = adjusted[index] = min(1.0, max(highest, (len(known) - rank) * p))
    return adjusted


def _t_test(difference: float, error: float, freedom: int) -> float:
    if freedom < 1:
        return math.nan
    if not error:
        return 0.0 if difference else 1.0
    return 2 * float(special.stdtr(freedom, -abs(difference) / error))
