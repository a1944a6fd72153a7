"""Targets seen and coverage against the radio's loss and range: the chart in docs/measurements.md.

python -m benchmarks.radio   keeps its runs in results/radio, and carries on where it was stopped.
"""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

import coop_search
from coop_search.study.compare.statistics import mean_interval, ratio_interval

RUNS = 10
STRATEGIES = ("gp", "forecast")
FIGURES = {"seen_fraction": "Targets seen", "coverage": "Coverage"}
SWEEPS = {
    "link.loss": ("Share of messages lost", (0, 0.3, 0.6, 0.9, 1)),
    "link.range_m": ("Radio range (m)", (250, 1000, 2000, 4000)),
}


def by_value(table, key, strategy, figure):
    """A row of seeds for each swept value."""
    return table.filter(strategy=strategy).sort(key, "seed")[figure].to_numpy().reshape(-1, RUNS)


def draw(tables):
    chart = Figure((8, 4.6), layout="constrained")
    grid = chart.subplots(len(FIGURES), len(SWEEPS), sharex="col", sharey="row")
    for panels, (figure, title) in zip(grid, FIGURES.items(), strict=True):
        for panel, (key, (label, values)) in zip(panels, SWEEPS.items(), strict=True):
            for strategy in STRATEGIES:
                rows = by_value(tables[key], key, strategy, figure)
                mean, low, high = np.array([mean_interval(row) for row in rows]).T
                panel.errorbar(values, mean, (mean - low, high - mean), marker="o", capsize=3, label=strategy)
            panel.set(xlabel=label, ylabel=title, xticks=values)
            panel.yaxis.set_major_formatter(PercentFormatter(1, 0))
            panel.label_outer()
    grid[0, 0].set_ylim(bottom=0)
    grid[0, 0].legend(frameon=False)
    chart.savefig("docs/images/radio.png")


if __name__ == "__main__":
    town = coop_search.load("chatsworth")
    tables = {
        key: town.compare(STRATEGIES, RUNS, sweep={key: values}, out=f"results/radio/{key}")
        for key, (_, values) in SWEEPS.items()
    }
    draw(tables)
    for strategy in STRATEGIES:
        seen = by_value(tables["link.loss"], "link.loss", strategy, "seen_fraction")
        for loss, row in zip(SWEEPS["link.loss"][1], seen, strict=True):
            ratio = "{:.2f} ({:.2f} to {:.2f})".format(*ratio_interval(row, seen[0]))
            print(f"{strategy}, loss {loss}: {row.mean():.1%} seen, {ratio} of a perfect radio's")
