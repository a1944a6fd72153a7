"""Whole missions with cameras, against the true targets."""

import numpy as np
import pytest
from random_terrain import random_hills

from coop_search.jobs.loading import open_mission

TEAM = {
    "duration_s": 900,
    "area.size_m": 800,
    "team.kind": "multirotor",
    "team.count": 3,
    "sensor.kind": "camera",
    "world.camps": {"count": 6, "targets": 40, "radius_m": 200, "max_speed_mps": 2, "separation_m": 200},
}
POOR = {
    "sensor.detection_probability": 0.7,
    "sensor.false_alarms": 1,
    "sensor.tilt_deg": 45,
    "terrain.cover": 0.3,
}
MIXED = [{"sensor": {"kind": "disc", "radius_m": 100}}, {"sensor": {"stabilised": False, "tilt_deg": 0}}]


def mapped_over_true(folder, strategy, seed, vehicles):
    """The totals of the map and of the plain counts, over the ground that was searched."""
    random_hills(folder / "hills.asc", np.random.default_rng(seed), 1200, 120)
    chosen = {
        "strategy": strategy,
        "seed": seed,
        "team.vehicles": vehicles,
        "terrain.file": folder / "hills.asc",
    }
    recorder = open_mission("sparse", TEAM | POOR | chosen).run()
    searched = recorder.in_view_s > 0
    totals = [each[searched].sum() for each in (recorder.density, recorder.heat.density())]
    return totals / recorder.target_score.true_density()[searched].sum()


@pytest.mark.acceptance
@pytest.mark.parametrize("vehicles", [[], MIXED], ids=["cameras", "mixed"])
@pytest.mark.parametrize("strategy", ["heatmap", "gp", "forecast"])
def test_maps_hold_the_true_total_with_poor_cameras_over_hills(tmp_path, strategy, vehicles):
    assert mapped_over_true(tmp_path, strategy, 2, vehicles) == pytest.approx([1, 1], abs=0.1)
