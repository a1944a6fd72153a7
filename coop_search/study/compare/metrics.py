"""How each metric is estimated, compared and printed."""

import math
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from coop_search.jobs.job import Metric
from coop_search.study.compare import statistics
from coop_search.study.compare.results import Arm, Results
from coop_search.study.compare.statistics import Interval

UNKNOWN = "n/a"


def estimate(metric: Metric, arm: Arm) -> Interval:
    values = arm.values(metric.name)
    if not len(values):
        return Interval(math.nan)
    if metric.per:
        return statistics.ratio_interval(values, arm.values(metric.per))
    if metric.binary:
        return statistics.rate_interval(values)
    return Interval(
        *np.clip(statistics.mean_interval(values), metric.least, 1 if metric.share else metric.most).tolist()
    )


def format_value(metric: Metric, value: float, like: float = 0.0, sign: str = "") -> str:
    """With the decimals that give three significant digits to `like`, or else to the value."""
    if math.isnan(value):
        return UNKNOWN
    magnitude = math.floor(math.log10(abs(like or value or 1)))
    return format(value, f"{sign}.1%" if metric.share else f"{sign}.{min(max(2 - magnitude, 0), 8)}f")


def metrics_of(results: Results, headline: bool) -> list[Metric]:
    """The study's main metrics, or the rest. If the job names none, all its figures are main ones."""
    known = [metric for metric in results.job.report.metrics if metric.name in results.figure_names]
    unknown = (name for name in results.figure_names if all(name != metric.name for metric in known))
    others = [Metric(name, name, headline=not known, least=-math.inf) for name in unknown]
    return [metric for metric in known + others if metric.headline == headline]


@dataclass(frozen=True)
class Contrast:
    """One arm against another. All but the two-sample test use only the seeds that both finished."""

    arm: Arm
    base: Arm
    pairs: int
    difference: Interval
    ratio: Interval
    paired_p: float
    two_sample_p: float
    adjusted_p: float = math.nan


def contrasts(results: Results, metric: Metric) -> list[Contrast]:
    """Every two strategies at each point; with only one strategy, each point against the first."""
    groups = list(results.flown_arms.values())
    if len(results.manifest.strategies) > 1:
        families = [list(combinations(arms, 2)) for arms in groups]
    else:
        families = [[(groups[0][0], arms[0]) for arms in groups[1:]]]
    found = []
    for family in families:
        tested = [contrast(arm, base, metric) for base, arm in family if _shared_seeds(arm, base, metric)]
        adjusted = statistics.holm([one.paired_p for one in tested])
        found += [replace(one, adjusted_p=p) for one, p in zip(tested, adjusted, strict=True)]
    return found


def _shared_seeds(arm: Arm, base: Arm, metric: Metric) -> list[int]:
    return sorted(arm.seeds_with(metric.name) & base.seeds_with(metric.name))


def contrast(arm: Arm, base: Arm, metric: Metric) -> Contrast:
    seeds = _shared_seeds(arm, base, metric)
    ours, theirs = arm.values(metric.name, seeds), base.values(metric.name, seeds)
    if metric.binary:
        difference = statistics.rate_difference_interval(ours, theirs)
        paired_p, two_sample_p = statistics.mcnemar_test(ours, theirs), math.nan
        ratio = Interval(statistics.ratio_interval(ours, theirs).value)
    else:
        difference, ratio = statistics.mean_interval(ours - theirs), statistics.ratio_interval(ours, theirs)
        paired_p = statistics.paired_t_test(ours, theirs)
        two_sample_p = statistics.two_sample_t_test(arm.values(metric.name), base.values(metric.name))
    return Contrast(arm, base, len(seeds), difference, ratio, paired_p, two_sample_p)
