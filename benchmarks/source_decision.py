"""The processor time of one decision for ten robots, and whether it grows as readings pile up.

python -m benchmarks.source_decision [MAP.yaml]   by default on the bundled building
"""

import sys
import time

import numpy as np
from threadpoolctl import threadpool_limits

from coop_search.jobs.loading import open_mission

SEEDS = range(8)


def decision_times_s(mission):
    """The controller's whole step: merging the readings, the estimate, the steering and the orders."""
    host, _ = mission.start()
    controller, times_s = host.runners["controller"].component, []
    decide = controller.decide

    def timed(now_s, inbox):
        began_s = time.process_time()
        messages = decide(now_s, inbox)
        times_s.append(time.process_time() - began_s)
        return messages

    controller.decide = timed
    list(host.steps())
    return times_s


def compare_strategies():
    for noise in (0, 0.05):
        mission, medians_ms = open_mission("illumination", {"team.count": 10, "sensor.noise": noise}), {}
        for strategy in ("bayes", "dhp"):
            medians_ms[strategy] = report(f"light, noise {noise:g}, {strategy}", mission, strategy)
        print(f"dhp takes {medians_ms['dhp'] / medians_ms['bayes']:.2f} times as long as bayes")


def report(title, mission, strategy):
    mission.variant(strategy, 0).run()
    times_s = np.concatenate([decision_times_s(mission.variant(strategy, seed)) for seed in SEEDS])
    median_ms, slow_ms = 1e3 * np.quantile(times_s, (0.5, 0.99))
    print(f"{title}: median {median_ms:.1f} ms, 99th percentile {slow_ms:.1f} ms", flush=True)
    return median_ms


def indoors(area):
    """For the long run there is no source, and the one looked for is too weak ever to be ruled out."""
    team = area | {"team.count": 10}
    for kind in ("radiation", "radio"):
        report(kind, open_mission("building", team | {"field.kind": kind}), "bayes")
    endless = {"field.sources": 0, "prior.min_strength": 1e-3, "duration_s": 600}
    times_s = decision_times_s(open_mission("building", team | endless))
    early_ms, late_ms = (1e3 * np.median(times_s[first : first + 100]) for first in (50, 450))
    print(f"with 1,000 readings {early_ms:.1f} ms, and with 5,000 {late_ms / early_ms:.2f} times that")


if __name__ == "__main__":
    with threadpool_limits(1):
        indoors({"area.file": sys.argv[1]} if sys.argv[1:] else {})
        compare_strategies()
