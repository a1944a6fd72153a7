"""The world may differ from what the searchers assume, and they are not told."""

import numpy as np
import pytest

import coop_search
from coop_search.jobs.loading import open_mission


def test_aircraft_fly_at_their_true_speed():
    mission = open_mission("sparse", {"world.team.speed_mps": 24, "duration_s": 20})
    steps_m = np.hypot(*np.diff(mission.run().poses()["uav_0"][:, 1:3], axis=0).T)
    assert steps_m == pytest.approx(24, rel=0.01)
    assert mission.briefing.team["uav_0"].motion.speed_mps == 30


def test_a_sensor_that_is_worse_than_assumed_biases_the_map():
    town = coop_search.load("chatsworth").change(strategy="lawnmower", duration_s=200)
    perfect, known, unknown = (
        sum(np.nansum(town.change(changes).change(seed=seed).run().density) for seed in range(3))
        for changes in (
            {},
            {"sensor.detection_probability": 0.5},
            {"world.sensor.detection_probability": 0.5},
        )
    )
    assert (known / perfect, unknown / perfect) == pytest.approx((1.0, 0.5), abs=0.06)


def test_robots_drive_and_read_by_the_true_models():
    changes = {"world.team.speed_mps": 0.01, "sensor.noise": 0.1, "prior.noise": 0.02, "duration_s": 10}
    mission = open_mission("illumination", changes | {"strategy": "random"})
    assert mission.run().figures()["route_length"] == pytest.approx(0.1)
    assert (mission.briefing.speed_mps, mission.briefing.noise, mission.truth.field.noise) == (
        0.02,
        0.02,
        0.1,
    )


@pytest.mark.parametrize(
    ("scenario", "key", "choice"),
    [
        ("sparse", "team.kind", "fixed-wing"),
        ("sparse", "sensor.kind", "disc"),
        ("illumination", "field.kind", "light"),
    ],
)
def test_a_kind_may_be_in_any_case_and_an_unknown_one_is_named(scenario, key, choice):
    assert open_mission(scenario, {key: choice.upper()}).scenario == open_mission(scenario).scenario
    with pytest.raises(coop_search.InputError, match=f"{key}: cannot be 'zeppelin'; use one of {choice}"):
        open_mission(scenario, {key: "zeppelin"})
