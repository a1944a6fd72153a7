import pytest

from coop_search.core.errors import InputError, SettingError
from coop_search.drivers.rover_preflight import check_rovers
from coop_search.jobs.loading import open_mission
from coop_search.jobs.source.mission import SourceMission
from coop_search.jobs.source.scenario import SourceScenario

TEAM = {"starts_m": [[0.1, 0.1], [0.9, 0.9]], "separation_m": 0.03}


@pytest.mark.parametrize(
    ("team", "rovers", "message"),
    [
        (TEAM | {"count": 3}, [], "where robot_2 stands"),
        (TEAM | {"separation_m": 0}, [], "collide"),
        (TEAM, [{"namespace": "/robot_0"}], "the search's own topic"),
        (TEAM, [{"namespace": "/"}, {"namespace": ""}], "also the odometry_topic of robot_0"),
        (TEAM, [{"command_topic": "cmd vel"}], "not a valid topic name"),
        (TEAM, [{"goal_topic": "goal_pose"}], "add pose_topic"),
        (TEAM, [{"pose_topic": "amcl_pose", "localised": True}], "keep the one"),
        (TEAM, [{"sensor_topic": "/lux"}, {"illuminance_topic": "/lux"}], "also the sensor_topic of robot_0"),
    ],
)
def test_bad_rover_settings_are_refused(team, rovers, message):
    check_rovers(SourceMission(SourceScenario(team=TEAM)))
    with pytest.raises(SettingError, match=message):
        check_rovers(SourceMission(SourceScenario(team=team, driver={"rovers": rovers})))


@pytest.mark.parametrize(
    "settings",
    [
        {"prior.altitude_m": [2, 3]},
        {"prior.decoy_ratio": [0.5, 0.9]},
        {"field.altitude_m": 50},
        {"field.positions_m": [[9, 9]]},
        {"field.positions_m": [[1, 1], [2, 2]], "field.sources": 1},
        {"link.outages": [{"start_s": 0, "end_s": 5, "nodes": ["robot_7"]}]},
    ],
)
def test_no_setting_of_the_simulated_world_refuses_real_robots(settings):
    room = {"area.size_m": 6, "team.count": 2, "team.starts_m": [[1, 1], [5, 4]], "team.separation_m": 0.3}
    room |= {"stop.radius_m": 0.5} | settings
    with pytest.raises(InputError):
        open_mission("illumination", room)
    mission = open_mission("illumination", room, simulated=False)
    check_rovers(mission)
    assert not mission.start()[1].simulated
