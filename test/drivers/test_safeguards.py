"""The autopilot and the pilot always win over the search."""

import math
from itertools import pairwise

import numpy as np
import pytest

pytest.importorskip("jsbsim")
pytest.importorskip("pymavlink")

from pymavlink.dialects.v20 import ardupilotmega as mavlink
from rigs.bench import Bench

either_autopilot = pytest.mark.parametrize("dialect", ["arduplane", "px4"])


def searching(dialect, **rig):
    bench = Bench(dialect, **rig).hand_over().run(4, 0.0)
    assert bench.driver.state == "running"
    bench.aircraft.texts.clear()
    return bench


def assert_only_the_pilot_resumes(bench):
    assert not bench.run(8, 0.0).steered(8)
    assert bench.reselect().run(2, 0.0).driver.state == "running"
    assert all(first != second for first, second in pairwise(bench.aircraft.texts))


@pytest.mark.parametrize(
    ("dialect", "fence"),
    [
        ("arduplane", {"FENCE_RADIUS": 500, "FENCE_ACTION": 6}),
        ("arduplane", {"FENCE_RADIUS": 500, "FENCE_ACTION": 7}),
        ("px4", {"GF_MAX_HOR_DIST": 500, "GF_ACTION": 3}),
    ],
)
def test_the_autopilots_geofence_brings_the_aircraft_back(dialect, fence):
    bench = searching(dialect)
    bench.aircraft.parameters |= fence
    bench.run(45, 0.0)
    assert np.hypot(*np.array(bench.track)[:, :2].T).max() < 800  # 3 s of our last bank, and a turn
    assert math.hypot(*bench.aircraft.place_m) < 500
    reason = {"arduplane": "geofence breached", "px4": "autopilot failsafe"}[dialect]
    assert bench.aircraft.texts[0] == f"uav_0: handed back: {reason}"
    assert_only_the_pilot_resumes(bench)


def test_a_fence_action_that_selects_guided_is_not_consent():
    bench = Bench("arduplane").run(4)
    bench.aircraft.parameters |= {"FENCE_RADIUS": 200, "FENCE_ACTION": 6}
    assert not bench.run(40, 0.0).steered(math.inf)
    assert bench.aircraft.mode == "search"


@either_autopilot
@pytest.mark.parametrize("was_searching", [True, False])
def test_fly_to_here_is_flown(dialect, was_searching):
    bench = searching(dialect) if was_searching else Bench(dialect).run(4)
    bench.aircraft.fly_to((300, 900))
    bench.run(50, 0.0)
    assert np.hypot(*(np.array(bench.track)[:, :2] - (300, 900)).T).min() < 50
    assert bench.reselect().run(2, 0.0).driver.state == "running"


def test_a_ground_stations_height_and_airspeed_stand():
    bench = searching("arduplane")
    bench.aircraft.goal_mps = 26
    assert bench.run(15, 0.0).aircraft.goal_mps == 26
    bench.aircraft.goal_m = 140
    assert bench.run(10, 0.0).aircraft.goal_m == 140
    assert bench.driver.state == "handed back: another command took over"


def test_a_heading_accepted_from_another_sender_on_our_link_wins():
    bench = searching("arduplane")
    bench.aircraft.mav.command_ack_send(mavlink.MAV_CMD_GUIDED_CHANGE_HEADING, mavlink.MAV_RESULT_ACCEPTED)
    assert_only_the_pilot_resumes(bench.run(0.3))


@either_autopilot
@pytest.mark.parametrize("down_s", [0.2, 5])
def test_a_restarted_driver_waits_for_the_pilot(dialect, down_s):
    bench = searching(dialect)
    bench.driver = None
    bench.run(down_s).start_driver()
    assert not bench.run(10, 0.0).steered(10)
    assert bench.aircraft.mode == {"arduplane": "search", "px4": "return"}[dialect]
    assert (
        bench.driver.state
        == {"arduplane": "ready; reselect GUIDED to search", "px4": "autopilot failsafe"}[dialect]
    )
    assert_only_the_pilot_resumes(bench)


@either_autopilot
def test_a_driver_that_stalled_past_the_time_out_waits_for_the_pilot(dialect):
    bench = searching(dialect)
    driver, bench.driver = bench.driver, None
    bench.run({"arduplane": 3.1, "px4": 1.1}[dialect]).driver = driver
    assert_only_the_pilot_resumes(bench)


def test_old_reports_that_waited_for_a_starting_driver_are_no_jump():
    bench = Bench("arduplane").run(3)
    bench.start_driver()
    driver, bench.driver = bench.driver, None
    waiting = list(bench.run(3).down)
    bench.run(5).down.clear()  # a socket that is full drops the newer ones
    bench.down.extend(waiting)
    bench.driver = driver
    assert bench.run(3).driver.state == "ready; select GUIDED to search"


def test_the_end_of_a_failsafe_is_not_consent():
    bench = searching("arduplane")
    aircraft = bench.aircraft
    aircraft.failsafe, aircraft.mode = True, "loiter"  # as on a short loss of the pilot's radio
    bench.run(3, 0.0)
    aircraft.failsafe = False
    aircraft.choose("search")
    assert_only_the_pilot_resumes(bench)


@pytest.mark.parametrize(
    ("dialect", "name", "value", "state"),
    [
        ("arduplane", "ROLL_LIMIT_DEG", 25, "ROLL_LIMIT_DEG is 25, needs 30 or more"),
        ("arduplane", "AIRSPEED_MAX", 22, "AIRSPEED_MAX is 22, needs 30 or more"),
        ("arduplane", "AIRSPEED_MIN", 31, "AIRSPEED_MIN is 31, needs 30 or less"),
        ("arduplane", "GUIDED_TIMEOUT", 10.0, "GUIDED_TIMEOUT is 10, needs 3 or less"),
        ("arduplane", "Q_GUIDED_MODE", 1, "Q_GUIDED_MODE is 1, needs 0, or it hovers"),
        ("arduplane", "FENCE_ENABLE", 0, "geofence is off, or FENCE_ACTION is 0"),
        ("px4", "COM_OBL_RC_ACT", 0, "COM_OBL_RC_ACT is 0, needs Return or Hold"),
        ("px4", "COM_OBL_RC_ACT", 7, "COM_OBL_RC_ACT is 7, needs Return or Hold"),
        ("px4", "COM_OF_LOSS_T", 30.0, "COM_OF_LOSS_T is 30, needs 1 to 3"),
        ("px4", "GF_ACTION", 1, "GF_ACTION is 1, needs Hold or Return"),
        ("px4", "FW_R_LIM", 25.0, "FW_R_LIM is 25, needs 30 or more"),
        ("px4", "FW_AIRSPD_MIN", 31.0, "FW_AIRSPD_MIN is 31, needs 30 or less"),
        ("px4", "FW_AIRSPD_MAX", 20.0, "FW_AIRSPD_MAX is 20, needs 30 or more"),
    ],
)
def test_an_unsafe_parameter_is_named_and_nothing_is_commanded(dialect, name, value, state):
    bench = Bench(dialect)
    bench.aircraft.parameters[name] = value
    bench.run(3).aircraft.choose("search")
    assert not bench.run(2, 0.0).steered(math.inf)
    assert bench.aircraft.texts[-1] == f"uav_0: {state}"


def test_a_parameter_must_be_read_and_is_read_again_in_flight():
    bench = Bench("px4")
    del bench.aircraft.parameters["COM_OBL_RC_ACT"]
    assert bench.run(3).driver.state == "waiting for parameter COM_OBL_RC_ACT"
    bench.aircraft.parameters["COM_OBL_RC_ACT"] = 5
    assert bench.hand_over().run(2, 0.0).driver.state == "running"
    bench.aircraft.parameters["COM_OBL_RC_ACT"] = 0
    assert bench.run(6, 0.0).driver.state.startswith("handed back: COM_OBL_RC_ACT is 0")


@either_autopilot
def test_without_a_gps_fix_it_hands_back_and_gives_the_search_no_position(dialect):
    bench = searching(dialect)
    bench.aircraft.has_fix = False
    bench.run(10, 0.0)
    assert not bench.steered(9)
    assert not bench.located(9)
    assert bench.aircraft.texts == ["uav_0: handed back: no GPS fix"]
    bench.aircraft.has_fix = True
    assert_only_the_pilot_resumes(bench)


@either_autopilot
def test_after_a_gps_glitch_no_position_is_believed_until_the_pilot_hands_over(dialect):
    bench = searching(dialect)
    bench.aircraft.gps_error_m = (0.0, 333.0)
    bench.run(30, 0.0).aircraft.gps_error_m = (0.0, 0.0)
    bench.run(20, 0.0)
    assert not bench.steered(48)
    assert not bench.located(48)
    assert bench.aircraft.texts[0] == "uav_0: handed back: estimator rejects the GPS"
    bench.aircraft.choose("loiter")
    assert bench.run(3).driver.state.startswith("position jumped; select")
    assert not bench.located(50)
    assert bench.hand_over().located(1)


@either_autopilot
@pytest.mark.parametrize(
    ("change", "state"),
    [
        ({"kind": mavlink.MAV_TYPE_QUADROTOR}, "not a fixed-wing ArduPlane or PX4"),
        ({"vtol_state": mavlink.MAV_VTOL_STATE_MC}, "handed back: hovering"),
    ],
)
def test_an_unsupported_or_hovering_vehicle_gives_the_search_no_position(dialect, change, state):
    bench = searching(dialect)
    vars(bench.aircraft).update(change)
    assert bench.run(4, 0.0).driver.state == state
    assert not bench.steered(2.5)
    assert not bench.located(2.5)
