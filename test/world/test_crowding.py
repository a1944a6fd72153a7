import numpy as np
import pytest

from coop_search.core.errors import InputError
from coop_search.core.messages import Inbox
from coop_search.jobs.loading import open_mission
from coop_search.world.camps import Camps
from coop_search.world.uav_simulator import UavSimulator, check_targets


def crowd(settings):
    """50,000 targets in five camps, and a mission with these settings to look at them."""
    mission = open_mission("sparse", settings)
    camps = mission.scenario.world.camps.model_copy(update={"count": 5, "targets": 10_000})
    return Camps(camps, mission.briefing.area, np.random.default_rng(0)), mission


def test_too_many_targets_in_view_are_refused_before_the_run():
    targets, mission = crowd({"sensor.radius_m": 8000})
    with pytest.raises(
        InputError, match=r"50,000 detections, and the limit is 10,000; lower sensor.radius_m"
    ):
        check_targets(targets, mission.true_team, mission.briefing.duration_s)


def test_as_many_targets_pass_if_few_are_in_view_at_once():
    targets, mission = crowd({"sensor.radius_m": 300})
    check_targets(targets, mission.true_team, mission.briefing.duration_s)


def test_a_scan_over_the_limit_stops_the_simulator():
    targets, mission = crowd({"sensor.radius_m": 8000})
    simulator = UavSimulator(mission.air_fleet(), targets, 0)
    with pytest.raises(InputError, match="50,000 detections"):
        simulator.step(0.0, Inbox({}))
