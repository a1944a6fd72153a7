"""The processor time of one decision for ten robots, against that of `bayes`.

python -m benchmarks.source_decision
"""

import time

import numpy as np

from coop_search.jobs.loading import open_mission

SEEDS = range(20)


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


if __name__ == "__main__":
    for noise in (0, 0.05):
        mission, medians_ms = open_mission("illumination", {"team.count": 10, "sensor.noise": noise}), {}
        for strategy in ("bayes", "dhp"):
            mission.variant(strategy, 0).run()
            times_s = np.concatenate([decision_times_s(mission.variant(strategy, seed)) for seed in SEEDS])
            medians_ms[strategy], slow_ms = 1e3 * np.quantile(times_s, (0.5, 0.99))
            print(
                f"noise {noise:g}, {strategy}: median {medians_ms[strategy]:.1f} ms, 99th percentile "
                f"{slow_ms:.1f} ms: {medians_ms[strategy] / medians_ms['bayes']:.2f} times bayes"
            )
