"""Tracking among false alarms and misses, over whole `gp` missions.

python -m benchmarks.clutter [TRAFFIC_FILE]

A false track is a reported one with no target of its own within 50 m. All figures are means over the steps.
"""

import sys

import numpy as np

from coop_search.jobs.loading import open_mission
from coop_search.jobs.uav.matching import count_matches

SENSORS = ((0, 1.0), (50, 1.0), (0, 0.7), (50, 0.7), (200, 1.0))  # false alarms, detection probability
SEEDS = (0, 1, 2)


def measure(mission):
    """Tracked and seen fractions, tracks, false tracks, and GOSPA."""
    (host, recorder), steps = mission.start(), []
    for _ in host.steps():
        truth_m, tracks_m = recorder.truth.positions_m, recorder.track_states()[:, :2]
        false = len(tracks_m) - count_matches(truth_m, tracks_m)
        steps.append((len(tracks_m), false))
    figures = recorder.figures()
    return figures["tracked_fraction"], figures["seen_fraction"], *np.mean(steps, axis=0), figures["gospa_m"]


if __name__ == "__main__":
    worlds = [("chatsworth", {"traffic.file": file}) for file in sys.argv[1:]]
    for false_alarms, probability in SENSORS:
        sensor = {"sensor.false_alarms": false_alarms, "sensor.detection_probability": probability}
        for scenario, traffic in worlds or [("chatsworth", {}), ("sparse", {})]:
            mission = open_mission(scenario, traffic | sensor)
            runs = np.array([measure(mission.variant("gp", seed)) for seed in SEEDS])
            tracked, seen, tracks, false, error_m = runs.mean(axis=0)
            print(
                f"{scenario}, {false_alarms} false alarms, Pd {probability}: "
                f"tracked {tracked / seen:.0%} of seen "
                f"(least {min(runs[:, 0] / runs[:, 1]):.0%}), {false:.2f} of {tracks:.1f} tracks false, "
                f"GOSPA {error_m:.0f} m",
                flush=True,
            )
