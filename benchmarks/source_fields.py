"""The source search in fields that the searchers are not told of: tables of docs/measurements.md.

python -m benchmarks.source_fields            lamps
python -m benchmarks.source_fields MAP.yaml   radiation and radio on a floor plan
"""

import math
import sys

import polars as pl

from coop_search.jobs.loading import open_mission

SEEDS = range(30_000, 30_200)  # that tuning never saw
LAMPS = {
    "the paper's world": {},
    "fall-off 3": {"field.falloff": 3},
    "fall-off 4": {"field.falloff": 4},
    "background": {"field.background": 1},
    "saturation": {"sensor.saturation": 0.5},
    "gains": {"sensor.gain_spread": 0.1},
    "high lamps": {"area.size_m": 6, "field.altitude_m": 2.4},
    "ten sources": {"field.sources": 10},
    "outliers": {"sensor.outliers": 0.05},
}


def outcome(recorder):
    """A run's figures, and whether the radius that it states holds the target."""
    target_m = recorder.truth.sources.positions_m[0]
    held = any(math.dist(each[:2], target_m) <= each.radius_m for each in recorder.estimates[:1])
    return recorder.figures() | {"held": held}


def means(outcomes):
    table = pl.DataFrame(list(outcomes))
    return table.select("success", "wrong_stop", "held", "spl", "search_time_s").mean().row(0, named=True)


def trial(scenario, settings, seeds=SEEDS, strategy=None):
    mission = open_mission(scenario, settings)
    return means(
        outcome(mission.variant(strategy or mission.scenario.strategy, seed).run(keeps_frames=False))
        for seed in seeds
    )


def show(title, figures):
    print(f"{title:32}", *(f"{name} {value:.3f}" for name, value in figures.items()), flush=True)


if __name__ == "__main__":
    for path in sys.argv[1:]:
        for kind in ("radiation", "radio"):
            show(kind, trial("building", {"area.file": path, "field.kind": kind}))
    for noise in () if sys.argv[1:] else (0, 0.05):
        for name, settings in LAMPS.items():
            show(f"{name}, noise {noise:g}", trial("illumination", settings | {"sensor.noise": noise}))
