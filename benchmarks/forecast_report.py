"""`forecast` against other strategies, with its settings and ablations: tables of docs/measurements.md.

python -m benchmarks.forecast_report DATA FOLDER [SECTION ...]

DATA holds the real maps and traffic. FOLDER keeps the runs; empty it when the code changes.
"""

import sys
from pathlib import Path

import numpy as np

from benchmarks.forecast_runs import ABLATIONS, Runs

SEEDS = range(2000, 2050)  # never used for tuning
TOWN_SEEDS, FEWER_SEEDS, FEW_SEEDS = SEEDS[:30], SEEDS[:20], SEEDS[:10]
TOWNS = ("chatsworth", "reference", "bologna", "helsinki")
ELSEWHERE = ("sparse", "1 UAV", "6 UAVs", "poor sensor", "even")
SWEEPERS = ("gp", "heatmap", "lawnmower")
RATIOS = ("seen_fraction", "map_rmse")


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def ratio(ours, theirs, figure):
    """Of the means, and the half-width of its 95% interval by the delta method, seed by seed."""
    top, bottom = ours[figure], theirs[figure]
    value, spread = top.mean() / bottom.mean(), np.std(top / top.mean() - bottom / bottom.mean(), ddof=1)
    return f"{value:.2f} ± {1.96 * value * spread / np.sqrt(len(top)):.2f}"


def seen(figures):
    return figures["seen_fraction"].mean()


def best_rival(runs, world, seeds):
    """Of those that sweep, only one that is near the chaser in the first ten seeds flies the rest."""
    shares = {name: seen(runs.figures(world, name, FEW_SEEDS)) for name in ("chaser", *SWEEPERS)}
    near = [name for name, share in shares.items() if share > 0.85 * max(shares.values())]
    return max(near, key=lambda name: seen(runs.figures(world, name, seeds)))


def towns(runs):
    """What is seen against the best simple rival, and the common map error against that of `gp`."""
    row(
        "town", "rival", "its share", "forecast's", "ratio", "oracle's", "map / gp", "map / rival", "coverage"
    )
    for world in TOWNS:
        rival = best_rival(runs, world, TOWN_SEEDS)
        ours, theirs, gp = (runs.figures(world, name, TOWN_SEEDS) for name in ("forecast", rival, "gp"))
        told = ratio(*(runs.figures(world, name, FEW_SEEDS) for name in ("oracle", rival)), "seen_fraction")
        shares = (f"{seen(each):.1%}" for each in (theirs, ours))
        maps = (ratio(ours, each, "common_map_rmse") for each in (gp, theirs))
        coverage = f"{ours['coverage'].mean():.0%}"
        row(world, rival, *shares, ratio(ours, theirs, "seen_fraction"), told, *maps, coverage)


def exploring(runs):
    row("forecast.exploring", "seen / chaser", "common map error / gp", "coverage")
    chaser, gp = (runs.figures("reference", name, FEWER_SEEDS) for name in ("chaser", "gp"))
    for value in (0, 1, 2, 4):
        ours = runs.figures(
            "reference", "forecast" if value == 1 else f"forecast.exploring={value}", FEWER_SEEDS
        )
        ratios = ratio(ours, chaser, "seen_fraction"), ratio(ours, gp, "common_map_rmse")
        row(value, *ratios, f"{ours['coverage'].mean():.0%}")


def elsewhere(runs):
    row("world", "chaser's share", "forecast's", "ratio", "common map error / chaser")
    for world in ELSEWHERE:
        ours, theirs = (runs.figures(world, name, FEW_SEEDS) for name in ("forecast", "chaser"))
        ratios = (ratio(ours, theirs, figure) for figure in ("seen_fraction", "common_map_rmse"))
        row(world, f"{seen(theirs):.1%}", f"{seen(ours):.1%}", *ratios)


def moved(runs):
    row("strategy", "seen_fraction", "both camps found", "map_rmse")
    for name in ("forecast", "no alarm"):
        figures = runs.figures("moved", name, SEEDS)
        row(
            name,
            f"{seen(figures):.1%}",
            f"{figures['both_camps'].mean():.0%}",
            f"{figures['map_rmse'].mean():.3f}",
        )


def ablation(runs):
    """Against the whole strategy."""
    row("variant", *(f"{world} {figure}" for world in ("chatsworth", "sparse") for figure in RATIOS))
    for variant in (*ABLATIONS, "map prior", "road prior"):
        worlds = ("chatsworth",) if variant.endswith("prior") else ("chatsworth", "sparse")
        pairs = [
            [runs.figures(world, name, FEWER_SEEDS) for name in (variant, "forecast")] for world in worlds
        ]
        row(variant, *(ratio(*pair, figure) for pair in pairs for figure in RATIOS))


def idle(runs):
    row("world", "limit", "worst max_idle_s", "runs within it", "seen_fraction")
    for world, limit_s in (("chatsworth", 1100), ("chatsworth", 1600), ("6 UAVs", 700), ("chatsworth", 2400)):
        figures = runs.figures(world, f"duration_s=2400 forecast.max_idle_s={limit_s}", FEW_SEEDS)
        kept = f"{(figures['max_idle_s'] <= limit_s).sum()} of {len(FEW_SEEDS)}"
        row(world, limit_s, figures["max_idle_s"].max(), kept, f"{seen(figures):.1%}")


SECTIONS = {section.__name__: section for section in (towns, exploring, elsewhere, moved, ablation, idle)}

if __name__ == "__main__":
    data, folder, *chosen = sys.argv[1:]
    kept_runs = Runs(Path(data), Path(folder))
    for name in chosen or SECTIONS:
        print(f"\n{name}")
        SECTIONS[name](kept_runs)
