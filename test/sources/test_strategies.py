"""What holds for every source strategy, judged on whole runs."""

import math

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from coop_search.jobs.loading import open_mission
from coop_search.sources.strategies import STRATEGIES


def run(strategy, **settings):
    brief = {"duration_s": 90} if strategy in ("dhp-paper", "random") else {}  # they may roam to the end
    return open_mission("illumination", {"strategy": strategy, "seed": 1} | brief | settings).run()


def poses_of(recorder):
    """As [step, robot, x y heading]."""
    return np.stack([poses[:, 1:] for poses in recorder.poses().values()], 1)


@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize("noise", [0, 0.05])
def test_the_brightness_of_the_field_changes_nothing(strategy, noise):
    settings = {"sensor.noise": noise, "team.count": 2}
    usual, dim, bright = (run(strategy, **settings, **{"field.intensity": scale}) for scale in (1, 0.3, 10))
    assert usual.stopped
    for scaled in (dim, bright):
        np.testing.assert_allclose(poses_of(scaled)[..., :2], poses_of(usual)[..., :2], atol=1e-5)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_robots_keep_their_speed_turn_limit_separation_and_area(strategy):
    limits = {"team.max_turn_dps": 30, "team.separation_m": 0.03, "team.count": 5, "sensor.noise": 0.02}
    recorder = run(strategy, **limits)
    poses = poses_of(recorder)
    steps = np.diff(poses, axis=0)
    assert np.hypot(steps[..., 0], steps[..., 1]).max() <= 0.02 + 1e-9
    assert abs(np.angle(np.exp(1j * steps[..., 2]))).max() == pytest.approx(math.radians(30))
    assert min(pdist(team[:, :2]).min() for team in poses) >= 0.03 - 1e-9
    assert abs(poses[..., :2] - 0.5).max() <= 0.5 + 1e-9
    assert recorder.figures()["success"] or strategy not in ("dhp", "bayes", "stochastic")


@pytest.mark.parametrize("strategy", ["dhp", "bayes"])
@pytest.mark.parametrize("seed", range(8))
def test_a_lone_robot_leaves_the_decoy_that_it_starts_under(strategy, seed):
    field = {
        "field.positions_m": [[0.8, 0.7], [0.2, 0.3]],
        "field.sources": 2,
        "team.starts_m": [[0.22, 0.3]],
    }
    assert run(strategy, seed=seed, **field, **{"team.count": 1}).figures()["success"]


def test_an_oblong_field_of_any_size_far_from_the_origin():
    area = {"area.size_m": [300, 120], "area.corner_m": [5e5, -4e6], "sensor.noise": 0.05}
    recorder = run("dhp", **area, **{"prior.falloff": [2, 2]})  # or the level at 1 m is a far extrapolation
    target = recorder.estimates[0]
    assert recorder.figures()["success"]
    assert math.dist(target[:2], recorder.truth.sources.positions_m[0]) < 15
    assert target.intensity == pytest.approx(1, rel=0.3)


def test_a_least_pace_of_one_hurries_weights_that_drive_slowly(shared_data):
    settings = {
        "sensor.noise": 0.05,
        "team.count": 1,
        "dhp.file": shared_data / "format-1" / "dhp_weights.npz",
    }
    leisurely, hurried = (run("dhp", **settings, **{"dhp.min_pace": pace}) for pace in (0, 1))
    assert hurried.figures()["route_length"] / hurried.time_s > 0.018
    assert leisurely.figures()["route_length"] / leisurely.time_s < 0.015
