import pytest

from coop_search.core.errors import SettingError
from coop_search.core.source_scenario import SourceScenario
from coop_search.drivers.preflight import check_driver_settings

TEAM = {"starts_m": [[0.1, 0.1], [0.9, 0.9]], "separation_m": 0.03}


@pytest.mark.parametrize(
    ("team", "rovers", "message"),
    [
        (TEAM | {"count": 3}, [], "where robot_2 stands"),
        (TEAM | {"separation_m": 0}, [], "collide"),
        (TEAM, [{"namespace": "/robot_0"}], "the search's own topic"),
        (TEAM, [{"namespace": "/"}, {"namespace": ""}], "also the odometry_topic of robot_0"),
        (TEAM, [{"command_topic": "cmd vel"}], "no topic name"),
    ],
)
def test_bad_rover_settings_are_refused(team, rovers, message):
    check_driver_settings(SourceScenario(team=TEAM), "rover")
    with pytest.raises(SettingError, match=message):
        check_driver_settings(SourceScenario(team=team, driver={"rovers": rovers}), "rover")
