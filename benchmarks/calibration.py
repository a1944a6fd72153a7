"""Whether the stated chance of success is the share of subjects that are really found.

python -m benchmarks.calibration [SUBJECTS]

The stated chance is that of the plan, flown with no detections. Each subject is drawn from the prior and gets
a whole mission, in which only a confirmed find at the right place counts.
"""

import sys
from dataclasses import replace

from scipy.stats import binomtest
from threadpoolctl import threadpool_limits

from coop_search.jobs.loading import open_mission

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
MISSES = {"sensor.detection_probability": 0.6, "sensor.false_alarms": 0.002}
CASES = {
    "a sure camera": {},
    "misses and false alarms": MISSES,
    "cover": {"terrain.cover": 0.5},
    "a walker": {"subject.speed_mps": 0.7},
    "all, and a lossy radio": MISSES | {"terrain.cover": 0.3, "subject.speed_mps": 0.7, "link.loss": 0.3},
}


def measure(changes, subjects):
    """The stated chance, the test of the count found against it, and the count of false finds."""
    mission = open_mission("hiker", SMALL_SEARCH | changes)
    stated = replace(mission, detects=False).run().figures()["success_probability"]
    runs = [mission.variant("rescue", seed).run().figures() for seed in range(subjects)]
    test = binomtest(sum(run["found"] for run in runs), subjects, stated)
    return stated, test, sum(run["false_finds"] for run in runs)


if __name__ == "__main__":
    print(f"{'':24} stated  found  95% interval  false finds")
    with threadpool_limits(1):
        for name, case in CASES.items():
            chance, outcome, false_finds = measure(case, int([*sys.argv[1:], 500][0]))
            low, high = outcome.proportion_ci()
            shares = f"{chance:6.1%} {outcome.statistic:6.1%}  {low:.1%} to {high:.1%}"
            print(f"{name:24} {shares} {false_finds:8.0f}", flush=True)
