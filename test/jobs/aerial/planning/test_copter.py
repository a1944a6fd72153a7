from pathlib import Path

import numpy as np
import pytest

from coop_search.jobs.aerial.planning.copter import Copter
from coop_search.jobs.loading import open_mission

FLOWN = Path(__file__).parents[3] / "data" / "flown_waypoints.csv"
ARDUCOPTER_S, PX4_S = 672, 732  # from arming to disarming, with an acceptance radius of 5 m


def test_the_time_of_a_mission_is_that_measured_on_the_autopilots_simulators():
    settings = {"team.kind": "multirotor", "team.endurance_s": 900, "area.margin_m": 10}
    uav = open_mission("sparse", settings).briefing.team["uav_0"]
    copter, waypoints_m = (
        Copter(uav, uav.airspace.shape, np.zeros(3), (0, 0)),
        np.loadtxt(FLOWN, delimiter=","),
    )
    flown_s = copter.fly(waypoints_m).duration_s
    assert flown_s == pytest.approx(ARDUCOPTER_S, rel=0.03)
    assert PX4_S < flown_s + copter.extra_s(waypoints_m) < 1.05 * PX4_S
