"""Which charts a study has, for its report and for a paper."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from matplotlib.figure import Figure

from coop_search.jobs.job import Metric
from coop_search.study.compare import charts, pictures
from coop_search.study.compare.results import Arm, Results


class Chart(NamedTuple):
    """One that is yet to be drawn."""

    name: str
    draw: Callable[[], Figure]
    title: str
    caption: str


def sweep_chart(results: Results, metrics: list[Metric]) -> Chart:
    caption = f"Means with 95% intervals. At most {charts.SWEEP_ROWS} rows of charts are drawn."
    return Chart("sweep", partial(charts.draw_sweep, results, metrics), "The sweep", caption)


def point_charts(results: Results, arms: list[Arm], metrics: list[Metric]) -> Iterator[Chart]:
    """Of the strategies at one point of the sweep."""
    dots = f"Dots are single runs (at most {charts.DOTS} a strategy); marks are means with 95% intervals."
    yield Chart("runs", partial(charts.draw_spread, results, arms, metrics), "Means and runs", dots)
    report = results.job.report
    if curve := report.curve:
        yield Chart(
            "error", partial(charts.draw_curves, results, arms, curve.axis), curve.title, curve.caption
        )
    if trade := report.trade_off:
        draw = partial(charts.draw_trade, results, arms, trade.across, trade.up)
        key = "Means with 95% intervals." if trade.up.binary else dots
        yield Chart("trade-off", draw, trade.title, f"{trade.caption} {key}")
    seed, scenes = pictures.scenes_of(arms)
    if scenes:
        key = f"Paths start at the open dots. {report.pictures_note}"
        yield Chart("paths", partial(pictures.draw_scenes, scenes), f"Paths and maps of seed {seed}", key)
