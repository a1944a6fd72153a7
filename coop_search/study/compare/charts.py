"""The report's statistical charts."""

import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from io import StringIO
from typing import Any

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from coop_search.jobs.job import Metric
from coop_search.study.compare.metrics import estimate
from coop_search.study.compare.results import Arm, Results, is_number, title_of, value_text
from coop_search.study.compare.statistics import Interval, mean_interval

COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#444444", "#d55e00", "#56b4e9", "#7b3294")
MARKERS = "osD^vP*"
WIDTH_IN = 10.0
DOTS = 300  # of single runs, for each strategy
LABEL_LENGTH = 26
SWEEP_ROWS = 8
NO_METADATA = {"svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}
STYLE = {
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "svg.fonttype": "none",
    "svg.hashsalt": "coop_search",
    "text.parse_math": False,
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": 10,
    "axes.titlesize": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#777777",
    "axes.axisbelow": True,
    "grid.color": "#ececec",
    "legend.frameon": False,
    "figure.constrained_layout.use": True,
}


def svg_of(draw: Callable[..., Figure], *arguments: Any) -> str:
    """Text stays text, so the browser's fonts draw any letters that matplotlib's lack."""
    with chart_style():
        draw(*arguments).savefig(svg := StringIO(), format="svg", dpi=150, metadata=NO_METADATA["svg"])
    return svg.getvalue()


@contextmanager
def chart_style() -> Iterator[None]:
    with style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


def short(name: str) -> str:
    name = "".join(filter(str.isprintable, name))
    return name if len(name) <= LABEL_LENGTH else f"…{name[1 - LABEL_LENGTH :]}"


def draw_spread(results: Results, arms: list[Arm], metrics: list[Metric]) -> Figure:
    """Each run as a dot, under the mean and its interval."""
    figure = Figure((WIDTH_IN, 0.9 + 0.45 * len(arms)))
    panels = figure.subplots(1, len(metrics), sharey=True, squeeze=False)[0]
    for panel, metric in zip(panels, metrics, strict=True):
        for row, arm in enumerate(arms):
            look = _look(results, arm.strategy)
            if not (metric.binary or metric.per):
                values = arm.values(metric.name)[:DOTS]
                jitter = np.random.default_rng(0).uniform(-0.27, 0.27, len(values))
                panel.scatter(values, row + jitter, 9, look["color"], alpha=0.3, linewidths=0)
            _mark(panel, estimate(metric, arm), Interval(row), look)
        _label(panel.xaxis, metric)
        panel.grid(axis="x")
    panels[0].set_yticks(range(len(arms)), [short(arm.strategy) for arm in arms])
    panels[0].set_ylim(len(arms) - 0.5, -0.5)
    return figure


def draw_curves(results: Results, arms: list[Arm], title: str) -> Figure:
    figure = Figure((WIDTH_IN, 3.9))
    panel = figure.subplots()
    for arm in arms:
        curves = np.array([run.curve for run in arm.runs.values()])
        mean, low, high = np.array([mean_interval(errors) for errors in curves[:, 1].T]).T
        look = _look(results, arm.strategy)
        panel.fill_between(curves[0, 0], low.clip(0), high, color=look["color"], alpha=0.15, linewidth=0)
        panel.plot(curves[0, 0], mean, markevery=5, markersize=4, **look)
    panel.set(xlabel="Time (s)", ylabel=title, xmargin=0.01)
    panel.grid()
    _legend(figure, results, arms)
    return figure


def draw_trade(results: Results, arms: list[Arm], across: Metric, up: Metric) -> Figure:
    figure = Figure((WIDTH_IN, 4.2))
    panel = figure.subplots()
    for arm in arms:
        look = _look(results, arm.strategy)
        if not up.binary:
            dots = arm.values(across.name)[:DOTS], arm.values(up.name)[:DOTS]
            panel.scatter(*dots, 11, look["color"], alpha=0.25, linewidths=0)
        _mark(panel, estimate(across, arm), estimate(up, arm), look)
    _label(panel.xaxis, across)
    _label(panel.yaxis, up)
    panel.grid()
    _legend(figure, results, arms)
    return figure


def draw_sweep(results: Results, metrics: list[Metric]) -> Figure:
    """Each figure against the setting that has most values, with a row for each combination of the others."""
    points = results.manifest.points
    key = max(results.swept_keys, key=lambda key: len({value_text(point[key]) for point in points}))
    numeric = all(is_number(point[key]) for point in points)
    names = list(dict.fromkeys(value_text(point[key]) for point in points))
    places = [point[key] if numeric else names.index(value_text(point[key])) for point in points]
    rows: dict[str, dict[str, list[Arm]]] = defaultdict(lambda: defaultdict(list))
    flown = [arm for arm in results.arms if arm.runs]
    for arm in sorted(flown, key=lambda arm: places[arm.point]):
        others = {other: value for other, value in points[arm.point].items() if other != key}
        rows[title_of(others)][arm.strategy].append(arm)

    shown = list(rows.items())[:SWEEP_ROWS]
    figure = Figure((WIDTH_IN, 0.8 + 2.5 * len(shown)))
    grid = figure.subplots(len(shown), len(metrics), sharex=True, sharey="col", squeeze=False)
    for panels, (title, lines) in zip(grid, shown, strict=True):
        panels[0].set_title(title, loc="left").set_in_layout(len(title) < LABEL_LENGTH)
        for panel, metric in zip(panels, metrics, strict=True):
            for strategy, arms in lines.items():
                mean, low, high = np.array([estimate(metric, arm) for arm in arms]).T
                at, bars = [places[arm.point] for arm in arms], np.abs([mean - low, high - mean])
                line = "-" if numeric else "none"
                panel.errorbar(at, mean, bars, capsize=2, markersize=4, ls=line, **_look(results, strategy))
            _label(panel.yaxis, metric)
            panel.grid()
    for panel in grid[-1]:
        panel.set_xlabel(key)
        if not numeric:
            panel.set_xticks(range(len(names)), list(map(short, names)), rotation=25, ha="right")
        elif len(names) <= 5:
            panel.set_xticks(sorted(set(places)))
    _legend(figure, results, flown, "outside lower center")
    return figure


def _look(results: Results, strategy: str) -> dict[str, Any]:
    index = list(results.manifest.strategies).index(strategy)
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}


def _mark(panel: Axes, across: Interval, up: Interval, look: dict[str, Any]) -> None:
    x_bar, y_bar = (np.abs([[one.value - one.low], [one.high - one.value]]) for one in (across, up))
    panel.errorbar(across.value, up.value, y_bar, x_bar, ecolor="#222222", capsize=3, mec="#222222", **look)


def _label(axis: Axis, metric: Metric) -> None:
    axis.set_label_text(metric.title)
    if metric.share:
        axis.set_major_formatter(lambda share, _: f"{100 * share:z.4g}%")


def _legend(
    figure: Figure, results: Results, arms: Sequence[Arm], place: Any = "outside right upper"
) -> None:
    names = list(dict.fromkeys(arm.strategy for arm in arms))
    handles = [Line2D([], [], **_look(results, name)) for name in names]
    legend = figure.legend(handles, ["name"] * len(names), loc=place, ncols=5 if "lower" in place else 1)
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(short(name))  # given as a label, a name that starts with _ would be hidden
