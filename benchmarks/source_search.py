"""Every strategy in the paper's world, and the paper's figures 7 and 8.

python -m benchmarks.source_search FOLDER   keeps its runs in FOLDER, and resumes from there.
"""

import sys
from pathlib import Path

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from benchmarks.dhp import time_ratio
from coop_search.core.palette import vehicle_colour
from coop_search.sources.strategies import STRATEGIES
from coop_search.study.compare import compare

FIRST_SEED = 20_000  # neither tuning nor training saw these seeds
RUNS = {"dhp": 50, "bayes": 50, "stochastic": 25, "gradient": 25}  # in each cell
FEW_RUNS = 8  # for the other strategies, which are slow
SOURCES, ROBOTS, NOISE = "field.sources", "team.count", "sensor.noise"
CELLS = {SOURCES: [2, 4], ROBOTS: [1, 2, 4, 10], NOISE: [0.0, 0.05]}
FIGURES = {
    "success": pl.col("success").mean(),
    "wrong_stop": pl.col("wrong_stop").mean(),
    "route": pl.col("route_length").mean(),
    "detour": pl.col("route_length").mean() / pl.col("shortest_length").mean(),
    "spl": pl.col("spl").mean(),
    "time_s": pl.col("search_time_s").mean(),
}


def study(strategy, folder, count=None):
    overrides = {"seed": FIRST_SEED}
    count = count or RUNS.get(strategy, FEW_RUNS)
    runs = compare("illumination", [strategy], count, overrides=overrides, sweep=CELLS, out=folder)
    return runs.cast({SOURCES: int, ROBOTS: int, NOISE: float}).sort(*CELLS, "seed")


def means(runs, *keys):
    return runs.group_by(keys, maintain_order=True).agg(**FIGURES)


def draw(cells, path):
    """The paper's figures 7 and 8, without and with noise, over the success rates."""
    figure = Figure(figsize=(12, 6), layout="constrained")
    routes, successes = figure.subplots(2, 4, sharex=True, sharey="row")
    panels = cells.sort(NOISE, SOURCES, maintain_order=True).group_by(NOISE, SOURCES, maintain_order=True)
    for ((noise, sources), panel), route, success in zip(panels, routes, successes, strict=True):
        for index, name in enumerate(STRATEGIES):
            line, style = (
                panel.filter(strategy=name),
                {"color": vehicle_colour(index), "marker": "osd^vx*+"[index]},
            )
            route.plot(line[ROBOTS], line["route"], label=name, markersize=4, **style)
            success.plot(line[ROBOTS], 100 * line["success"], markersize=4, **style)
        shortest = np.divide(line["route"], line["detour"])
        route.plot(line[ROBOTS], shortest, "k:", label="shortest")
        route.set(title=f"{sources} sources, {noise:.0%} noise", xscale="log", yscale="log")
        route.set_yticks([0.5, 1, 2, 3], ["0.5", "1", "2", "3"])
        route.minorticks_off()
        success.set_xticks(CELLS[ROBOTS], CELLS[ROBOTS])
        success.set_xlabel("robots")
    routes[0].set_ylabel("route per robot, in sides")
    successes[0].set_ylabel("success, %")
    figure.legend(*routes[0].get_legend_handles_labels(), loc="outside lower center", ncols=5)
    figure.savefig(path, dpi=80)


def report(folder):
    runs = pl.concat(study(name, folder / name) for name in STRATEGIES)
    cells = means(runs, "strategy", *CELLS)
    print(means(runs, "strategy", NOISE), means(runs, "strategy"))
    print(cells.filter(pl.col("strategy").is_in(["dhp", "bayes", "stochastic"])))
    print("time of dhp against bayes", time_ratio(runs.filter(strategy="dhp"), runs.filter(strategy="bayes")))
    draw(cells, folder / "source-routes.png")


if __name__ == "__main__":
    with pl.Config(tbl_rows=-1, tbl_cols=-1, float_precision=3, tbl_formatting="ASCII_MARKDOWN"):
        report(Path(sys.argv[1]))
