"""The figures of docs/forecast.md: `forecast` against the other strategies, its settings, and its ablations.

python -m benchmarks.forecast_report DATA FOLDER [SECTION ...]

DATA holds the real maps and traffic. FOLDER keeps the runs and the picture; empty it when the code changes.
"""

import sys
from pathlib import Path

import numpy as np

from benchmarks.forecast_runs import ABLATIONS, Runs

SEEDS = range(2000, 2050)  # never used for tuning
FEWER_SEEDS, FEW_SEEDS = SEEDS[:20], SEEDS[:10]
OTHERS = ("uniform", "heatmap", "gp", "lawnmower")
ELSEWHERE = ("bologna", "helsinki", "1 UAV", "6 UAVs", "poor sensor", "even")
EXPLORING = (0, 0.4, 1, 2.5, 8)
RATIOS = ("seen_fraction", "map_rmse", "raw_map_rmse", "found_fraction")


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def ratio(ours, theirs, figure):
    """Of the means, and the half-width of its 95% interval by the delta method, seed by seed."""
    top, bottom = ours[figure], theirs[figure]
    value, spread = top.mean() / bottom.mean(), np.std(top / top.mean() - bottom / bottom.mean(), ddof=1)
    return f"{value:.2f} ± {1.96 * value * spread / np.sqrt(len(top)):.2f}"


def seen(figures):
    return figures["seen_fraction"].mean()


def against_gp(runs):
    row("world", "gp", "forecast", "oracle", "gap closed", *RATIOS, "time", "coverage")
    for world in ("reference", "chatsworth", "sparse"):
        ours, gp, oracle = (runs.figures(world, name, SEEDS) for name in ("forecast", "gp", "oracle"))
        closed = (seen(ours) - seen(gp)) / (seen(oracle) - seen(gp))
        shares = (f"{seen(each):.1%}" for each in (gp, ours, oracle))
        ratios = (ratio(ours, gp, figure) for figure in (*RATIOS, "cpu_s"))
        coverage = f"{ours['coverage'].mean():.0%} against {gp['coverage'].mean():.0%}"
        row(world, *shares, f"{closed:.0%}", *ratios, coverage)
    print(f"both camps found in {ours['both_camps'].mean():.0%} of runs")


def best_other(runs, world):
    return max(OTHERS, key=lambda name: seen(runs.figures(world, name, SEEDS)))


def elsewhere(runs):
    """Against the best of the others, and on even targets against `uniform`."""
    row("world", "rival", "its share", "forecast's", *RATIOS)
    for world in ELSEWHERE:
        rival = "uniform" if world == "even" else best_other(runs, world)
        ours, theirs = (runs.figures(world, name, SEEDS) for name in ("forecast", rival))
        shares = (f"{seen(each):.1%}" for each in (theirs, ours))
        row(world, rival, *shares, *(ratio(ours, theirs, figure) for figure in RATIOS))


def moved(runs):
    row("strategy", "seen_fraction", "both camps found", "map_rmse")
    for name in ("gp", "forecast", "no alarm"):
        figures = runs.figures("moved", name, SEEDS)
        row(
            name,
            f"{seen(figures):.1%}",
            f"{figures['both_camps'].mean():.0%}",
            f"{figures['map_rmse'].mean():.3f}",
        )


def ablation(runs):
    """Against the whole strategy."""
    row("variant", *(f"{world} {figure}" for world in ("chatsworth", "sparse") for figure in RATIOS[:2]))
    for variant in (*ABLATIONS, "map prior", "road prior"):
        worlds = ("chatsworth",) if variant.endswith("prior") else ("chatsworth", "sparse")
        pairs = [
            [runs.figures(world, name, FEWER_SEEDS) for name in (variant, "forecast")] for world in worlds
        ]
        row(variant, *(ratio(*pair, figure) for pair in pairs for figure in RATIOS[:2]))


def idle(runs):
    row("world", "limit", "worst max_idle_s", "runs within it", "seen_fraction")
    for world, limit_s in (("chatsworth", 1100), ("chatsworth", 1600), ("6 UAVs", 700), ("chatsworth", 2400)):
        figures = runs.figures(world, f"duration_s=2400 forecast.max_idle_s={limit_s}", FEW_SEEDS)
        kept = f"{(figures['max_idle_s'] <= limit_s).sum()} of {len(FEW_SEEDS)}"
        row(world, limit_s, figures["max_idle_s"].max(), kept, f"{seen(figures):.1%}")


def trade_off(runs):
    import matplotlib.pyplot as plt

    def point(world, variant):
        figures = runs.figures(world, variant, FEWER_SEEDS)
        return figures["map_rmse"].mean(), 100 * seen(figures)

    figure, panels = plt.subplots(1, 2, figsize=(10, 4.2), sharey=True, layout="constrained")
    for axes, world, title in zip(
        panels, ("reference", "chatsworth"), ("Real Chatsworth roads", "Bundled chatsworth"), strict=True
    ):
        curve = [
            point(world, "forecast" if value == 1 else f"forecast.exploring={value}") for value in EXPLORING
        ]
        axes.plot(*zip(*curve, strict=True), "o-", color="#0072b2", label="forecast, by forecast.exploring")
        for value, place in zip(EXPLORING, curve, strict=True):
            axes.annotate("1 (default)" if value == 1 else value, place, (5, -11), textcoords="offset points")
            row(world, f"exploring {value}", *np.round(place, 3))
        for name, marker in zip((*OTHERS, "oracle"), "s^Dv*", strict=True):
            axes.plot(*point(world, name), marker, label=name, markersize=11 if name == "oracle" else 7)
        axes.set(title=title, xlabel="Map error (targets per cell; less is better)")
        axes.margins(0.1)
        axes.grid(alpha=0.3)
    panels[0].set_ylabel("Targets in view (%)")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=6, frameon=False)
    figure.savefig(runs.folder / "forecast-trade-off.png", dpi=90)


SECTIONS = {
    section.__name__: section for section in (against_gp, elsewhere, moved, trade_off, ablation, idle)
}

if __name__ == "__main__":
    data, folder, *chosen = sys.argv[1:]
    kept_runs = Runs(Path(data), Path(folder))
    for name in chosen or SECTIONS:
        print(f"\n{name}")
        SECTIONS[name](kept_runs)
