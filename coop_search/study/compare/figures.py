"""How each figure is named, estimated, compared and printed."""

import math
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from coop_search.study.compare import statistics
from coop_search.study.compare.results import Arm, Results
from coop_search.study.compare.statistics import Interval

UNKNOWN = "n/a"


@dataclass(frozen=True)
class Figure:
    name: str
    title: str
    better: int = 0  # 1 if more is better, -1 if less is
    share: bool = False
    headline: bool = False
    binary: bool = False
    most: float = math.inf
    per: str | None = None  # the figure by whose pooled mean this one's is divided

    def estimate(self, arm: Arm) -> Interval:
        values = arm.values(self.name)
        if self.per:
            return statistics.ratio_interval(values, arm.values(self.per))
        if self.binary:
            return statistics.rate_interval(values)
        return Interval(
            *np.clip(statistics.mean_interval(values), 0, 1 if self.share else self.most).tolist()
        )

    def text(self, value: float, like: float = 0.0, sign: str = "") -> str:
        """With the decimals that give three significant digits to `like`, or else to the value."""
        if math.isnan(value):
            return UNKNOWN
        magnitude = math.floor(math.log10(abs(like or value or 1)))
        return format(value, f"{sign}.1%" if self.share else f"{sign}.{min(max(2 - magnitude, 0), 8)}f")


SEEN = Figure("seen_fraction", "Targets seen", 1, share=True, headline=True)
TRACKED = Figure("tracked_fraction", "Targets tracked", 1, share=True, headline=True)
MAP_ERROR = Figure("map_rmse", "Map error", -1, headline=True)
SUCCESS = Figure("success", "Success", 1, share=True, headline=True, binary=True)
# A wrong early stop is short and quick, so a shorter route is not called better.
ROUTE = Figure("route_length", "Route (m)", headline=True)
FIGURES = (
    SEEN,
    TRACKED,
    MAP_ERROR,
    Figure("raw_map_rmse", "Raw map error", -1),
    Figure("found_fraction", "Targets found", 1, share=True),
    Figure("coverage", "Coverage", 1, share=True),
    Figure("max_idle_s", "Longest idle (s)", -1),
    SUCCESS,
    Figure("spl", "SPL", 1, headline=True, most=1),
    ROUTE,
    Figure("route_length", "Route / shortest", headline=True, per="shortest_length"),
    Figure("shortest_length", "Shortest route (m)"),
    Figure("search_time_s", "Search time (s)"),
)
TRADES = {"uav": (SEEN, MAP_ERROR), "source": (SUCCESS, ROUTE)}


def figures_of(results: Results, headline: bool) -> list[Figure]:
    """The study's main figures, or the rest."""
    known = [figure for figure in FIGURES if figure.name in results.figure_names]
    others = [Figure(name, name) for name in results.figure_names if all(name != one.name for one in known)]
    return [figure for figure in known + others if figure.headline == headline]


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


def contrasts(results: Results, figure: Figure) -> list[Contrast]:
    """Every two strategies at each point; with only one strategy, each point against the first."""
    groups = list(results.flown_arms.values())
    if len(results.manifest.strategies) > 1:
        families = [list(combinations(arms, 2)) for arms in groups]
    else:
        families = [[(groups[0][0], arms[0]) for arms in groups[1:]]]
    found = []
    for family in families:
        tested = [contrast(arm, base, figure) for base, arm in family if arm.runs.keys() & base.runs.keys()]
        adjusted = statistics.holm([one.paired_p for one in tested])
        found += [replace(one, adjusted_p=p) for one, p in zip(tested, adjusted, strict=True)]
    return found


def contrast(arm: Arm, base: Arm, figure: Figure) -> Contrast:
    seeds = sorted(arm.runs.keys() & base.runs.keys())
    ours, theirs = arm.values(figure.name, seeds), base.values(figure.name, seeds)
    if figure.binary:
        difference = statistics.rate_difference_interval(ours, theirs)
        paired_p, two_sample_p = statistics.mcnemar_test(ours, theirs), math.nan
        ratio = Interval(statistics.ratio_interval(ours, theirs).value)
    else:
        difference, ratio = statistics.mean_interval(ours - theirs), statistics.ratio_interval(ours, theirs)
        paired_p = statistics.paired_t_test(ours, theirs)
        two_sample_p = statistics.two_sample_t_test(arm.values(figure.name), base.values(figure.name))
    return Contrast(arm, base, len(seeds), difference, ratio, paired_p, two_sample_p)
