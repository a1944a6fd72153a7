"""The MAVLink driver against the multirotor rig, on a simulated clock."""

import math
import random

import numpy as np
import pytest
import shapely

pytest.importorskip("jsbsim")
pytest.importorskip("pymavlink")

from pymavlink.dialects.v20 import ardupilotmega as mavlink
from rigs.bench import MULTIROTORS, Bench

from coop_search.core.messages import Odometry
from coop_search.drivers.motion_audit import audit_motion

EAST = (8.0, 0.0)
SETPOINT = "SET_POSITION_TARGET_LOCAL_NED"
either_autopilot = pytest.mark.parametrize("dialect", MULTIROTORS)


def searching(dialect, settings=None, **rig):
    bench = Bench(dialect, settings, **rig).hand_over().run(4, EAST)
    assert bench.driver.state == "running"
    bench.aircraft.texts.clear()
    return bench


def assert_only_the_pilot_resumes(bench):
    assert not bench.run(6, EAST).steered(6)
    assert bench.reselect().run(2, EAST).driver.state == "running"


def speed_mps(bench):
    return math.hypot(*bench.aircraft.velocity_mps)


@either_autopilot
def test_it_flies_a_velocity_facing_forward_and_its_lean_gives_the_wind(dialect):
    settings = {"team.lean_deg": 17, "team.altitude_m": 80}
    bench = searching(dialect, settings, wind_mps=(3, -4)).run(15, (-6.0, 3.0))
    assert bench.aircraft.velocity_mps == pytest.approx((3, -6, 0), abs=0.1)
    assert bench.aircraft.height_m == pytest.approx(80, abs=0.3)
    assert bench.state.heading_rad == pytest.approx(math.atan2(3, -6), abs=0.02)
    assert bench.uav.motion.flight_of(bench.state)[4:6] == pytest.approx((3, -4), abs=0.2)
    states = [each for each in bench.news if isinstance(each, Odometry)]
    assert not list(audit_motion(states, bench.uav.motion, bench.mission.briefing.bounds_m))
    heard = [message for _, message in bench.aircraft.heard]
    harmless = {"HEARTBEAT", "STATUSTEXT", "COMMAND_LONG", "PARAM_REQUEST_READ", SETPOINT}
    assert {message.get_type() for message in heard} == harmless
    assert {getattr(message, "command", 511) for message in heard} == {511}


def test_velocities_are_turned_to_true_north_on_a_map_whose_north_is_not():
    bench = searching("arducopter", {"area.origin.projection": "EPSG:32631"}).run(4, EAST)
    assert abs(bench.aircraft.velocity_mps[0]) > 0.5
    assert bench.state.ground_velocity_mps == pytest.approx(EAST, abs=0.1)


@either_autopilot
def test_it_hovers_without_good_commands_and_at_home_and_never_descends_under_its_clearance(dialect):
    bench = searching(dialect)
    for wish, z_m in [((math.nan, 0.0), 100), ((11.0, 0.0), 100), (EAST, math.inf)]:
        assert not bench.command(wish, z_m=z_m)
    assert speed_mps(bench.run(8)) < 0.1
    assert bench.driver.state == "no search commands, hovering"
    bench.run(35, (0.0, 0.0), z_m=0.0, handing_back=True, reason="handed back: at home")
    assert bench.aircraft.texts[-1] == "uav_0: handed back: at home: take control"
    assert bench.aircraft.height_m == pytest.approx(bench.uav.min_clearance_m, abs=0.5)


@either_autopilot
def test_the_fence_holds_whatever_is_commanded(dialect):
    zone = shapely.box(20, -40, 60, 40)
    settings = {"area.size_m": 300, "area.margin_m": 10, "area.no_fly_m": [zone.exterior.coords[:-1]]}
    bench = Bench(dialect, settings, delay_s=0.2, start_m=(-60, 0), wind_mps=(4, -4)).hand_over()
    course_rad = 0.0
    for turn_rad in random.Random(2).choices([1.0, 2.0, 3.0], k=7):
        bench.run(14, (10 * math.cos(course_rad), 10 * math.sin(course_rad)))
        course_rad += turn_rad
    bench.run(35, (-10.0, 0.0))
    path = shapely.LineString(np.array(bench.track)[:, :2])
    assert 8 < path.distance(zone) < 25
    assert 8 < path.distance(shapely.box(-150, -150, 150, 150).exterior) < 25


@either_autopilot
@pytest.mark.parametrize("after_s", [7, 9, 11])
def test_the_fence_outlasts_a_driver_that_dies_and_its_successor_waits_for_the_pilot(dialect, after_s):
    bench = Bench(dialect, {"area.size_m": 240, "area.margin_m": 5}).hand_over().run(after_s, (10.0, 0.0))
    bench.driver = None
    bench.run(5).start_driver()
    told = len(bench.aircraft.texts)
    assert_only_the_pilot_resumes(bench)
    assert np.array(bench.track)[:, 0].max() < 116
    assert ("reselect" in bench.aircraft.texts[told]) == (dialect == "arducopter")


def test_the_way_back_leads_around_a_no_fly_zone():
    zone = shapely.box(-80, -230, 50, -190)
    settings = {"area.size_m": 300, "area.no_fly_m": [zone.exterior.coords[:-1]], "area.margin_m": 10}
    bench = Bench("arducopter", settings, start_m=(0, -290)).hand_over()
    assert bench.run(5, EAST).driver.state == "outside the area, flying back"
    assert bench.run(50, (0.0, 0.0)).driver.state == "running"
    assert shapely.LineString(np.array(bench.track)[:, :2]).distance(zone) > 9


@either_autopilot
@pytest.mark.parametrize("was_searching", [True, False])
def test_fly_to_here_is_flown(dialect, was_searching):
    bench = searching(dialect) if was_searching else Bench(dialect).run(4)
    bench.aircraft.fly_to((0, 60))
    assert math.dist(bench.run(25, EAST).aircraft.place_m, (0, 60)) < 3
    if dialect == "arducopter":
        assert ("took over" if was_searching else "reselect GUIDED") in bench.driver.state
    assert bench.reselect().run(2, EAST).driver.state == "running"


@pytest.mark.parametrize(
    ("dialect", "fence", "reason"),
    [
        ("arducopter", {"FENCE_RADIUS": 60}, "geofence breached"),
        ("px4-multirotor", {"GF_MAX_HOR_DIST": 60, "GF_ACTION": 3}, "autopilot failsafe"),
    ],
)
def test_the_autopilots_geofence_wins(dialect, fence, reason):
    bench = searching(dialect)
    bench.aircraft.parameters |= fence
    assert math.hypot(*bench.run(20, EAST).aircraft.place_m) < 60
    assert bench.aircraft.texts[0] == f"uav_0: handed back: {reason}"
    assert_only_the_pilot_resumes(bench)


@either_autopilot
@pytest.mark.parametrize(
    ("change", "state"),
    [
        ({"has_fix": False}, "handed back: no GPS fix"),
        ({"height_m": 120.0}, "handed back: position jumped"),
        ({"kind": mavlink.MAV_TYPE_FIXED_WING}, "not an ArduCopter or a PX4 multirotor"),
    ],
)
def test_a_bad_position_or_another_kind_of_vehicle_is_neither_flown_nor_believed(dialect, change, state):
    bench = searching(dialect)
    vars(bench.aircraft).update(change)
    assert bench.run(4, EAST).aircraft.texts[0] == f"uav_0: {state}"
    assert not bench.steered(2.5)
    assert not bench.located(2.5)


@pytest.mark.parametrize(
    ("dialect", "parameters", "height_m", "state"),
    [
        ("arducopter", {"GUID_TIMEOUT": 10.0}, 100, "GUID_TIMEOUT is 10, needs 1 to 3"),
        ("arducopter", {"GUID_OPTIONS": 33}, 100, "GUID_OPTIONS is 33, needs bit 5 off"),
        ("arducopter", {"WPNAV_ACCEL": 100.0}, 100, "WPNAV_ACCEL is 100, needs 240 or more"),
        ("arducopter", {"FENCE_ENABLE": 0}, 100, "geofence is off, or FENCE_ACTION is 0"),
        ("arducopter", {}, 0, "not armed and airborne"),
        ("px4-multirotor", {"COM_OBL_RC_ACT": 0}, 100, "COM_OBL_RC_ACT is 0, needs Return or Hold"),
        ("px4-multirotor", {"MPC_XY_VEL_MAX": 8.0}, 100, "MPC_XY_VEL_MAX is 8, needs 10 or more"),
        ("px4-multirotor", {}, 0, "not armed and airborne"),
    ],
)
def test_what_is_unsafe_is_named_and_nothing_is_commanded(dialect, parameters, height_m, state):
    bench = Bench(dialect, height_m=height_m)
    bench.aircraft.parameters |= parameters
    bench.run(3).aircraft.choose("search")
    assert not bench.run(3, EAST).steered(math.inf)
    assert bench.aircraft.texts[-1] == f"uav_0: {state}"
