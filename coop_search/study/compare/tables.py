"""A study's tables as text, the same in the terminal and in the report."""

import math
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import compress
from typing import NamedTuple

from coop_search.jobs.job import Metric
from coop_search.study.compare.metrics import UNKNOWN, Contrast, contrasts, estimate, format_value
from coop_search.study.compare.results import Arm, Results
from coop_search.study.compare.statistics import ALPHA, Interval, deviation

LISTED_SEEDS = 8


class Cell(NamedTuple):
    """A name, or a number with its interval and standard deviation."""

    text: str
    interval: str = ""
    spread: str = ""


class TextTable(NamedTuple):
    """A table whose cells are already text."""

    header: list[str]
    rows: list[list[Cell]]
    labels: int  # the leading columns, which hold names and not numbers
    swept: int = 0  # of those, the ones that hold swept values

    def without(self, *titles: str) -> "TextTable":
        """Less these columns of numbers."""
        kept = [title not in titles for title in self.header]
        rows = [list(compress(row, kept)) for row in self.rows]
        return self._replace(header=list(compress(self.header, kept)), rows=rows)


def means_sheet(results: Results, metrics: list[Metric]) -> TextTable:
    rows = []
    for arm in results.arms:
        count = f"{len(arm.runs)} (+{arm.failed} failed)" if arm.failed else str(len(arm.runs))
        names = map(Cell, [*results.swept_values(arm.point), arm.strategy, count])
        rows.append([*names, *(_mean_cell(arm, metric) for metric in metrics)])
    labels = [*results.swept_keys, "Strategy"]
    return TextTable(
        [*labels, "Runs", *(metric.title for metric in metrics)], rows, len(labels), len(labels) - 1
    )


def contrasts_sheet(results: Results, metric: Metric) -> TextTable:
    by_strategy = len(results.manifest.strategies) > 1
    rows = []
    for one in contrasts(results, metric):
        if by_strategy:
            names = [*results.swept_values(one.arm.point), one.arm.strategy, one.base.strategy]
        else:
            names = [results.point_title(one.arm.point), results.point_title(one.base.point)]
        p_values = [one.paired_p, one.adjusted_p] + [one.two_sample_p] * (not metric.binary)
        rows.append(
            [
                *map(Cell, [*names, verdict(one, metric), str(one.pairs)]),
                _difference_cell(one, metric),
                _cell(one.ratio, lambda value: UNKNOWN if math.isnan(value) else f"{value:.2f}"),
                *(Cell(p_text(p)) for p in p_values),
            ]
        )
    labels = [*results.swept_keys, "Strategy"] if by_strategy else ["Setting"]
    labels += ["Against", "Verdict"]
    tests = ["p, McNemar", "p, Holm"] if metric.binary else ["p, paired", "p, Holm", "p, two-sample"]
    return TextTable([*labels, "Pairs", "Difference", "Ratio", *tests], rows, len(labels), len(labels) - 3)


def failures_sheet(results: Results) -> TextTable:
    """Runs that failed in the same way share a row."""
    seeds = defaultdict(list)
    for run in results.failures:
        seeds[run.key.point, run.key.strategy, str(run.error)].append(str(run.key.seed))
    rows = []
    for (point, strategy, error), listed in seeds.items():
        more = f" and {len(listed) - LISTED_SEEDS} more" if len(listed) > LISTED_SEEDS else ""
        texts = [*results.swept_values(point), strategy, ", ".join(listed[:LISTED_SEEDS]) + more, error]
        rows.append(list(map(Cell, texts)))
    header = [*results.swept_keys, "Strategy", "Seeds", "Error"]
    return TextTable(header, rows, len(header))


def caveats(results: Results) -> list[str]:
    """What a reader of the means must know."""
    notes = []
    if results.unflown:
        notes.append(f"Unfinished: {results.unflown} runs are still to do. Repeat the command to resume.")
    if results.failures:
        notes.append(
            f"{len(results.failures)} of {len(results.runs)} runs failed. They are missing from the means, "
            "which may be biased by that. The same command tries them again."
        )
    elif not results.unflown and len({tuple(arm.runs) for arm in results.arms}) > 1:
        notes.append(
            "The rows were flown on different seeds. Paired tests use the seeds that both rows have."
        )
    return notes


def verdict(contrast: Contrast, metric: Metric) -> str:
    if not contrast.adjusted_p < ALPHA:
        return "unclear"
    change = 1 if contrast.difference.value > 0 else -1
    if not metric.better:
        return "higher" if change > 0 else "lower"
    return "better" if change == metric.better else "worse"


def p_text(p: float) -> str:
    if math.isnan(p):
        return UNKNOWN
    return f"{p:.3f}" if p >= 0.001 else f"{p:.1e}" if p >= 1e-16 else "<1e-16"


def _mean_cell(arm: Arm, metric: Metric) -> Cell:
    if not arm.seeds_with(metric.name):
        return Cell(UNKNOWN)
    mean = estimate(metric, arm)
    text = partial(format_value, metric, like=mean.value)
    spread = len(arm.seeds_with(metric.name)) > 1 and not (metric.binary or metric.per)
    return _cell(mean, text)._replace(spread=f"sd {text(deviation(arm.values(metric.name)))}" * spread)


def _difference_cell(contrast: Contrast, metric: Metric) -> Cell:
    like = estimate(metric, contrast.base).value
    return _cell(
        contrast.difference, lambda value: format_value(metric, value, like, "+").replace("%", " pt")
    )


def _cell(interval: Interval, text: Callable[[float], str]) -> Cell:
    bounds = "" if math.isnan(interval.low) else f"{text(interval.low)} to {text(interval.high)}"
    return Cell(text(interval.value), bounds.replace(" pt", ""))
