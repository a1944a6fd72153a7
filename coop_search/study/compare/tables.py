"""A study's tables as text, the same in the terminal and in the report."""

import math
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import compress
from typing import NamedTuple

from coop_search.study.compare.figures import UNKNOWN, Contrast, Figure, contrasts
from coop_search.study.compare.results import Arm, Results
from coop_search.study.compare.statistics import ALPHA, Interval, deviation

LISTED_SEEDS = 8


class Cell(NamedTuple):
    text: str
    interval: str = ""
    spread: str = ""


class Sheet(NamedTuple):
    header: list[str]
    rows: list[list[Cell]]
    labels: int  # the leading columns, which hold names and not numbers
    swept: int = 0  # of those, the ones that hold swept values

    def without(self, *titles: str) -> "Sheet":
        """Less these columns of numbers."""
        kept = [title not in titles for title in self.header]
        rows = [list(compress(row, kept)) for row in self.rows]
        return self._replace(header=list(compress(self.header, kept)), rows=rows)


def means_sheet(results: Results, figures: list[Figure]) -> Sheet:
    rows = []
    for arm in results.arms:
        count = f"{len(arm.runs)} (+{arm.failed} failed)" if arm.failed else str(len(arm.runs))
        names = map(Cell, [*results.swept_values(arm.point), arm.strategy, count])
        rows.append([*names, *(_mean_cell(arm, figure) for figure in figures)])
    labels = [*results.swept_keys, "Strategy"]
    return Sheet([*labels, "Runs", *(figure.title for figure in figures)], rows, len(labels), len(labels) - 1)


def contrasts_sheet(results: Results, figure: Figure) -> Sheet:
    by_strategy = len(results.manifest.strategies) > 1
    rows = []
    for one in contrasts(results, figure):
        if by_strategy:
            names = [*results.swept_values(one.arm.point), one.arm.strategy, one.base.strategy]
        else:
            names = [results.point_title(one.arm.point), results.point_title(one.base.point)]
        p_values = [one.paired_p, one.adjusted_p] + [one.two_sample_p] * (not figure.binary)
        rows.append(
            [
                *map(Cell, [*names, verdict(one, figure), str(one.pairs)]),
                _difference_cell(one, figure),
                _cell(one.ratio, lambda value: UNKNOWN if math.isnan(value) else f"{value:.2f}"),
                *(Cell(p_text(p)) for p in p_values),
            ]
        )
    labels = [*results.swept_keys, "Strategy"] if by_strategy else ["Setting"]
    labels += ["Against", "Verdict"]
    tests = ["p, McNemar", "p, Holm"] if figure.binary else ["p, paired", "p, Holm", "p, two-sample"]
    return Sheet([*labels, "Pairs", "Difference", "Ratio", *tests], rows, len(labels), len(labels) - 3)


def failures_sheet(results: Results) -> Sheet:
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
    return Sheet(header, rows, len(header))


def caveats(results: Results) -> list[str]:
    """What a reader of the means must know."""
    notes = []
    if results.unflown:
        notes.append(f"Unfinished: {results.unflown} runs are still to fly. The same command carries on.")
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


def verdict(contrast: Contrast, figure: Figure) -> str:
    if not contrast.adjusted_p < ALPHA:
        return "unclear"
    change = 1 if contrast.difference.value > 0 else -1
    if not figure.better:
        return "higher" if change > 0 else "lower"
    return "better" if change == figure.better else "worse"


def p_text(p: float) -> str:
    if math.isnan(p):
        return UNKNOWN
    return f"{p:.3f}" if p >= 0.001 else f"{p:.1e}" if p >= 1e-16 else "<1e-16"


def _mean_cell(arm: Arm, figure: Figure) -> Cell:
    if not arm.runs:
        return Cell(UNKNOWN)
    estimate = figure.estimate(arm)
    text = partial(figure.text, like=estimate.value)
    spread = len(arm.runs) > 1 and not (figure.binary or figure.per)
    return _cell(estimate, text)._replace(spread=f"sd {text(deviation(arm.values(figure.name)))}" * spread)


def _difference_cell(contrast: Contrast, figure: Figure) -> Cell:
    like = figure.estimate(contrast.base).value
    return _cell(contrast.difference, lambda value: figure.text(value, like, "+").replace("%", " pt"))


def _cell(interval: Interval, text: Callable[[float], str]) -> Cell:
    bounds = "" if math.isnan(interval.low) else f"{text(interval.low)} to {text(interval.high)}"
    return Cell(text(interval.value), bounds.replace(" pt", ""))
