import pytest

from coop_search.core.messages import Battery, Header, Inbox, Odometry
from coop_search.core.orders import VehicleStatus
from coop_search.core.scenario import FailsafeSettings
from coop_search.jobs.loading import open_mission
from coop_search.jobs.operator.watch import TeamWatch
from coop_search.targets.vehicle import Vehicle


def watched(state, charge=0.9, until_s=1):
    watch = TeamWatch(["uav_0"], FailsafeSettings())
    watch.hear(0, Inbox({VehicleStatus: [VehicleStatus(Header(0, "uav_0", 0), state, charge)]}))
    for now_s in range(1, until_s + 1):
        watch.hear(now_s, Inbox({}))
    return watch


@pytest.mark.parametrize(
    ("state", "charge", "until_s", "trouble"),
    [
        ("searching", 0.9, 12, ""),
        ("searching", 0.9, 13, "silent"),
        ("searching", -1, 1, ""),
        ("going home", 0.1, 1, "low battery"),
        ("handed back: at home", 0.1, 1, ""),
        ("loitering: no plan", 0.9, 3, ""),
        ("a state that nobody foresaw", 0.9, 1, "a state that nobody foresaw"),
    ],
)
def test_trouble_is_told_from_routine(state, charge, until_s, trouble):
    assert watched(state, charge, until_s).state_of("uav_0").trouble == trouble


def test_a_drivers_trouble_shows_until_that_driver_is_well():
    watch = watched("searching")
    watch.note_driver("uav_0", "driver", "handed back: the pilot took over")
    watch.note_driver("uav_0", "camera", "")
    assert watch.state_of("uav_0").trouble == "driver: handed back: the pilot took over"
    watch.note_driver("uav_0", "driver", "paused")
    assert not watch.state_of("uav_0").trouble


def test_a_uav_handed_back_on_low_battery_is_in_trouble():
    mission, header = open_mission("sparse"), Header(5.0, "uav_0", 0)
    vehicle = Vehicle(mission.briefing, mission.strategy(), "uav_0")
    state = Odometry.level(header, (0.0, 0.0, 100.0), 0.0, 0.0, (30.0, 0.0))
    inbox = Inbox({Odometry: [state], Battery: [Battery(header, 0.05)]})
    vehicle.detect(5.0, inbox)
    vehicle.steer(5.0, inbox)
    watch = TeamWatch(["uav_0"], mission.scenario.failsafe)
    watch.hear(6.0, Inbox({VehicleStatus: vehicle.detect(6.0, Inbox({}))}))
    assert watch.state_of("uav_0")[1:] == (0.05, 0.0, "handed back: low battery")
