"""`dhp` against its rivals on the gas leak: a table of docs/measurements.md.

python -m benchmarks.dhp FOLDER   keeps its runs in FOLDER, and resumes from there.
"""

import subprocess
import sys
from pathlib import Path

import polars as pl
from scipy.stats import bootstrap

from coop_search.study.compare import compare

FIRST_SEED, RUNS = 30_000, 200  # seeds that neither tuning nor training saw
GREEDY_RUNS, LOOKAHEAD_RUNS = 60, 120  # they are long
LOOKAHEAD = f"{Path(__file__).with_name('lookahead.py')}:Lookahead"


def leak(strategy, folder=None, settings=None, runs=RUNS):
    return compare("leak", [strategy], runs, overrides={"seed": FIRST_SEED} | (settings or {}), out=folder)


def without_foresight(folder):
    """A discount of 0 gives the plume's critic no say, so more training would change nothing on `leak`."""
    if not (folder / "dhp_weights.npz").exists():
        options = ["--discount=0", "--effort=0.001", "--out", folder]
        subprocess.check_call([sys.executable, "-m", "coop_search", "train", *options])
    return {"dhp.file": folder / "dhp_weights.npz"}


def time_ratio(runs, rival):
    """Of the mean times, and its 95% interval over resampled seeds."""
    times_s = [
        each.group_by("seed").agg(pl.col("search_time_s").mean()).sort("seed")["search_time_s"].to_numpy()
        for each in (runs.filter(pl.col("seed") <= rival["seed"].max()), rival)
    ]

    def ratio(ours, theirs):
        return ours.mean() / theirs.mean()

    return ratio(*times_s), *bootstrap(
        times_s, ratio, paired=True, n_resamples=2000, random_state=0
    ).confidence_interval


def show(name, runs, dhp):
    means = runs.select("success", "wrong_stop", "search_time_s", "route_length").mean().row(0)
    print(name, "| success {:.1%} | wrong {:.1%} | {:.1f} s | {:.3g} m".format(*means), end="", flush=True)
    print(
        "" if runs is dhp else " | dhp takes {:.2f} ({:.2f} to {:.2f})".format(*time_ratio(dhp, runs)),
        flush=True,
    )


def report_leak(folder):
    show("dhp", dhp := leak("dhp", folder / "dhp"), dhp)
    for name in ("infotaxis-space-aware", "infotaxis"):
        show(name, leak(name, folder / name), dhp)
    show("three runs ahead", leak(LOOKAHEAD, folder / "lookahead", runs=LOOKAHEAD_RUNS), dhp)
    show(
        "dhp, discount 0",
        leak("dhp", folder / "greedy", without_foresight(folder / "discount-0"), GREEDY_RUNS),
        dhp,
    )


if __name__ == "__main__":
    report_leak(Path(sys.argv[1]))
