import numpy as np
import pytest

from coop_search.core.errors import InputError
from coop_search.formats.scenario_file import write_scenario
from coop_search.jobs.loading import open_mission

MIXED = {
    "duration_s": 30,
    "sensor.range_noise_m": 7,
    "team.speed_mps": 25,
    "team.count": 3,
    "team.vehicles": [
        {"speed_mps": 18, "sensor": {"radius_m": 300}, "start_m": [100, 200], "heading_deg": 90},
        {"max_bank_deg": 45, "altitude_m": 105},
    ],
}


def test_each_uav_has_its_own_settings_and_the_teams_elsewhere(tmp_path):
    write_scenario(open_mission("sparse", MIXED).scenario, tmp_path / "again.yaml")
    mission = open_mission(tmp_path / "again.yaml")
    team = list(mission.briefing.team.values())
    assert [(uav.sensor.radius_m, uav.sensor.settings.range_noise_m) for uav in team] == [
        (300, 7),
        (650, 7),
        (650, 7),
    ]
    assert [round(np.degrees(uav.motion.airframe.max_bank_rad)) for uav in team] == [30, 45, 30]
    assert [uav.altitude_m for uav in team] == [120, 105, 135]
    poses = list(mission.run().poses().values())
    assert poses[0][0] == pytest.approx((0, 100, 200, np.pi / 2))
    speeds_mps = [np.hypot(*np.diff(each[:, 1:3], axis=0).T).mean() for each in poses]
    assert speeds_mps == pytest.approx([18, 25, 25], rel=0.01)


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"team.vehicles": [{"altitude_m": 100}, {"altitude_m": 110}]}, "two altitudes are within 15 m"),
        ({"team.vehicles": [{"start_m": [9000, 0]}]}, "start_m: is outside the area"),
        ({"team.vehicles": [{"start_m": [2450, 0], "heading_deg": 0}]}, "start_m: leaves no room to turn"),
        ({"area.size_m": 350}, "too tight to turn in"),
        ({"world.wind_mps": [16, 0]}, "world.wind_mps: is over 50%"),
        ({"link.outages": [{"start_s": 0, "end_s": 9, "nodes": ["uav_7"]}]}, "uav_7 is not a node"),
        ({"strategy": "pg"}, "use one of uniform, heatmap, gp"),
    ],
)
def test_what_cannot_be_flown_is_refused(settings, complaint):
    with pytest.raises(InputError, match=complaint):
        open_mission("sparse", settings)
