"""Whether the stated chance of success is the share of subjects that are really found.

python -m benchmarks.calibration [CASE ...]

A find cuts a mission short, so the stated chance is the mean over missions with nobody to find. Beside it is
that of a mission with no false alarms to look at either. Each subject is drawn from the prior and gets a
whole mission, in which only a confirmed find at the right place counts.
"""

import sys
from statistics import fmean

from scipy.stats import binomtest
from threadpoolctl import threadpool_limits

from coop_search.jobs.loading import open_mission

SUBJECTS = 500
SMALL_SEARCH = {
    "duration_s": 700,
    "area.size_m": 2000,
    "subject": {"distances_km": [0.3, 0.6, 1.0, 2.5], "in_area": 0.9},
    "world.subject": {"distances_km": None, "feature_share": None},
    "team": {"count": 2, "endurance_s": 900},
    "sensor": {"detection_probability": 1, "false_alarms": 0},
    "terrain.cover": 1e-6,  # in place of the woods
    "rescue.effort": 0.02,
}
NOBODY = {"world.subject.at_m": [1e5, 0]}
MISSES = {"sensor.detection_probability": 0.6, "sensor.false_alarms": 0.002}
CASES = {
    "a sure camera": {},
    "misses and false alarms": MISSES,
    "cover": {"terrain.cover": 0.5},
    "a walker": {"subject.speed_mps": 0.7},
    "all, and a lossy radio": MISSES | {"terrain.cover": 0.3, "subject.speed_mps": 0.7, "link.loss": 0.3},
    "cover, on other seeds": {"terrain.cover": 0.5},
}


def figures_of(mission, seed):
    return mission.variant("rescue", seed).run(keeps_frames=False).figures()


def measure(name, subjects):
    """The undisturbed and stated chances, a test of the count found against the latter, and false finds."""
    first = 10_000 * (1 + list(CASES).index(name))  # seeds of its own, so that the cases are independent
    mission, empty = (open_mission("hiker", SMALL_SEARCH | CASES[name] | each) for each in ({}, NOBODY))
    undisturbed = figures_of(mission.without_detections(), 0)["success_probability"]
    seeds = range(first + subjects, first + subjects + subjects // 10)
    stated = fmean(figures_of(empty, seed)["success_probability"] for seed in seeds)
    runs = [figures_of(mission, seed) for seed in range(first, first + subjects)]
    test = binomtest(sum(run["found"] for run in runs), subjects, stated)
    return undisturbed, stated, test, sum(run["false_finds"] for run in runs)


if __name__ == "__main__":
    print(f"{'':24} undisturbed  stated  found  95% interval  false finds")
    with threadpool_limits(1):
        for name in sys.argv[1:] or CASES:
            *chances, outcome, false_finds = measure(name, SUBJECTS)
            shares = "{:11.1%} {:7.1%} {:6.1%}  {:.1%} to {:.1%}"
            row = shares.format(*chances, outcome.statistic, *outcome.proportion_ci())
            print(f"{name:24} {row} {false_finds:8.0f}", flush=True)
