"""The MAVLink driver against JSBSim aircraft, on a simulated clock."""

import math
import random

import numpy as np
import pytest
import shapely

pytest.importorskip("jsbsim")
pytest.importorskip("pymavlink")

from pymavlink.dialects.v20 import ardupilotmega as mavlink
from rigs.bench import Bench

FULL_RAD = math.radians(30)
either_autopilot = pytest.mark.parametrize("dialect", ["arduplane", "px4"])


def clearance_m(bench, side_m):
    return side_m / 2 - np.abs(np.array(bench.track)[:, :2]).max()


@either_autopilot
def test_a_bank_is_flown_at_the_scenarios_height_and_airspeed(dialect):
    bench = Bench(dialect, {"team.altitude_m": 130, "team.speed_mps": 27}, wind_mps=(8, 0)).hand_over()
    aircraft = bench.run(50, -0.3).aircraft
    assert aircraft.bank_rad == pytest.approx(-0.3, abs=0.02)
    assert aircraft.fdm["velocities/psidot-rad_sec"] < 0  # left
    assert (aircraft.height_m, aircraft.airspeed_mps) == pytest.approx((130, 27), abs=1.5)
    assert bench.driver.state == "running"


@pytest.mark.parametrize(("model", "flying_mps", "asked_mps"), [("c172p", 50, 42), ("J3Cub", 25, 60)])
def test_px4_keeps_its_height_in_another_airframe_or_at_a_speed_out_of_reach(model, flying_mps, asked_mps):
    settings = {"team.speed_mps": asked_mps, "area.size_m": 20_000}
    bench = Bench("px4", settings, model=model, speed_mps=flying_mps).hand_over()
    for bank_rad in (FULL_RAD, -FULL_RAD, 0.0) * 2:
        bench.run(12, bank_rad)
    assert np.abs(np.array(bench.track)[:, 2] - 100).max() < 7.5
    assert ("airspeed differs" in bench.driver.state) == (asked_mps == 60)


@either_autopilot
def test_only_harmless_messages_are_ever_sent_and_they_stop_with_the_mode(dialect):
    bench = Bench(dialect).run(5, FULL_RAD)
    assert bench.driver.state.startswith("ready; select")
    bench.hand_over().run(5, -FULL_RAD).aircraft.choose("loiter")
    bench.run(1.2, -FULL_RAD).run(8, -FULL_RAD)
    assert bench.aircraft.mode == "loiter"
    if dialect == "arduplane":
        assert not bench.sent("SET_ATTITUDE_TARGET", 8)
    else:  # PX4 needs a stream to allow OFFBOARD again; it only repeats the aircraft's own attitude
        w, x, y, z = bench.sent("SET_ATTITUDE_TARGET")[-1].q
        roll_rad = math.atan2(2 * (w * x + y * z), 1 - 2 * (x * x + y * y))
        assert roll_rad == pytest.approx(np.clip(bench.aircraft.bank_rad, -FULL_RAD, FULL_RAD), abs=0.08)
    heard = [message for _, message in bench.aircraft.heard]
    assert {message.get_type() for message in heard} <= {
        *("HEARTBEAT", "STATUSTEXT", "COMMAND_LONG", "COMMAND_INT", "PARAM_REQUEST_READ"),
        *("SET_ATTITUDE_TARGET", "SET_POSITION_TARGET_GLOBAL_INT"),
    }
    assert {getattr(message, "command", 511) for message in heard} <= {511, 43000}
    assert all(message.get_srcSystem() != 255 for message in heard)


@either_autopilot
@pytest.mark.parametrize("situation", ["disarmed", "low", "silent"])
def test_nothing_is_commanded_unless_an_armed_aeroplane_is_flying(dialect, situation):
    bench = Bench(dialect, height_m=15.0 if situation == "low" else 100.0)
    aircraft = bench.aircraft
    aircraft.armed = situation != "disarmed"
    bench.run(4).aircraft.choose("search")
    if situation == "silent":
        assert bench.run(2).steered(1)
        aircraft.mav.global_position_int_send = lambda *_: None
    bench.run(1.2, 0.2).run(2, 0.2)
    assert not bench.sent("SET_ATTITUDE_TARGET", 2)


def test_px4_is_not_flown_without_an_airspeed():
    bench = Bench("px4")
    send = bench.aircraft.mav.vfr_hud_send
    bench.aircraft.mav.vfr_hud_send = lambda _, *rest: send(math.nan, *rest)
    assert not bench.run(3, 0.2).aircraft.choose("search")
    assert bench.driver.state == "no airspeed"


@pytest.mark.parametrize(
    ("system_id", "state"),
    [
        (None, "heard system ids 1, 2: set system_id"),
        (1, "running"),
        (7, "system_id is 7, but heard only 1, 2"),
    ],
)
def test_another_aircraft_on_the_link_is_never_commanded(system_id, state):
    bench = Bench("arduplane", system_id=system_id)
    other = mavlink.MAVLink(bench.aircraft.wire, 2, 1)
    other.heartbeat_send(1, 3, 129, 15, 4)
    bench.aircraft.wire.write(random.Random(0).randbytes(300))
    assert bench.hand_over().run(2, 0.1).driver.state == state
    assert {each.target_system for each in bench.sent("SET_ATTITUDE_TARGET")} <= {1}


def test_bad_commands_never_reach_the_aircraft():
    bench = Bench("arduplane").hand_over().run(4, 0.1)
    for bank_rad, age_s in [
        (math.nan, 0),
        (math.inf, 0),
        (0.6, 0),
        (-0.4, 1.5),
        (-0.4, -5),
        (-0.4, math.nan),
    ]:
        assert not bench.command(bank_rad, age_s)
    assert bench.command(0.1)
    assert not bench.command(-0.4)  # repeated
    assert not bench.command(-0.4, 0.3)  # out of order
    rolls_rad = [2 * math.atan(each.q[1] / each.q[0]) for each in bench.run(1).sent("SET_ATTITUDE_TARGET", 2)]
    np.testing.assert_allclose(rolls_rad, 0.1, atol=1e-4)


@either_autopilot
def test_the_fence_holds_whatever_is_commanded_and_when_nothing_is(dialect):
    slow = {"roll_rate_dps": 15, "turn_share": 0.74}
    bench = Bench(dialect, {"area.size_m": 1400}, delay_s=0.2, wind_mps=(5.7, -5.7), **slow).hand_over()
    choose = random.Random(3).choice
    for _ in range(15):
        bench.run(8, choose([0.0, 0.0, 0.0, FULL_RAD, -FULL_RAD]))
    bench.run(90)
    assert 0 < clearance_m(bench, 1400) < 200  # it did reach the fence
    assert bench.aircraft.mode == "search"
    assert bench.aircraft.texts[-1] == "uav_0: no search commands, loitering"


@either_autopilot
def test_the_pilot_is_told_once_why_to_take_over_while_the_loiter_goes_on(dialect):
    bench = Bench(dialect).hand_over().run(2, FULL_RAD).run(2, FULL_RAD, reason="paused")
    aircraft = bench.run(25, FULL_RAD, handing_back=True, reason="handed back: low battery").aircraft
    assert aircraft.texts[-3:] == [
        "uav_0: searching",
        "uav_0: paused",
        "uav_0: handed back: low battery: take control",
    ]
    assert aircraft.bank_rad == pytest.approx(FULL_RAD, abs=0.02)


@either_autopilot
@pytest.mark.parametrize("after_s", [12, 15, 18, 21])
def test_the_fence_outlasts_a_driver_that_dies_on_the_way_to_it(dialect, after_s):
    bench = Bench(dialect, {"area.size_m": 1400}, wind_mps=(5.7, 5.7)).hand_over().run(after_s, 0.0)
    bench.driver = None
    bench.run(5).start_driver()
    assert clearance_m(bench.run(20, 0.0), 1400) > 0
    assert bench.aircraft.mode == {"arduplane": "search", "px4": "return"}[dialect]


@pytest.mark.parametrize(
    ("side_m", "start_m"), [(1320, (-200, 0)), (1500, (0, -1500))], ids=["tight", "outside"]
)
def test_it_finds_its_way_into_a_loiter_inside_the_area(side_m, start_m):
    bench = Bench("px4", {"area.size_m": side_m}, start_m=start_m, wind_mps=(8, 0)).hand_over().run(70)
    bench.track.clear()
    assert clearance_m(bench.run(60), side_m) > 0


@either_autopilot
def test_the_way_back_leads_around_a_no_fly_zone(dialect):
    wall_m = [(-700, -1500), (500, -1500), (500, -1300), (-700, -1300)]
    settings = {"area.size_m": 2000, "area.no_fly_m": [wall_m]}
    bench = Bench(dialect, settings, start_m=(0, -2400), heading_deg=0, wind_mps=(-5, 3), turn_share=0.74)
    assert bench.hand_over().run(20, 0.0).driver.state == "outside the area, flying back"
    assert bench.run(130, 0.0).driver.state == "running"
    assert shapely.LineString(np.array(bench.track)[:, :2]).distance(shapely.Polygon(wall_m)) > 25


@pytest.mark.parametrize("turn_share", [0.55, 0.74, 1.0])
def test_the_turn_rate_starts_cautious_and_is_measured(turn_share):
    bench = Bench("arduplane", wind_mps=(6, 0), turn_share=turn_share).hand_over()
    turn_rate = bench.driver.steering.guard.turn_rate
    assert turn_rate.share == pytest.approx(0.6, abs=0.01)
    bench.run(40, FULL_RAD)
    assert turn_rate.share < 0.65  # the left turn has hardly been measured
    bench.run(40, -FULL_RAD)
    assert turn_rate.share == pytest.approx(0.9 * turn_share, abs=0.03)


@either_autopilot
def test_the_roll_rate_keeps_to_the_setting(dialect):
    bench = Bench(dialect, {"team.roll_rate_dps": 10}).hand_over().run(7, -FULL_RAD)
    banks_deg = [math.degrees(bench.run(1, FULL_RAD).aircraft.bank_rad) for _ in range(9)]
    assert np.diff(banks_deg).max() == pytest.approx(10, abs=1.5)
    assert banks_deg[-1] == pytest.approx(30, abs=1)


def test_a_refused_airspeed_is_reported_and_not_asked_for_again():
    bench = Bench("arduplane")
    bench.aircraft.changes_speed = False
    assert bench.hand_over().run(12, 0.1).driver.state == "autopilot refused team.speed_mps"
    assert len(bench.sent("COMMAND_INT")) == 1


def test_a_stream_that_already_comes_once_a_second_is_asked_for_faster():
    bench = Bench("arduplane")
    streams = (mavlink.MAVLINK_MSG_ID_POSITION_TARGET_GLOBAL_INT, mavlink.MAVLINK_MSG_ID_SYS_STATUS)
    bench.aircraft.periods_s |= dict.fromkeys(streams, 1.0)
    assert [bench.run(2).aircraft.periods_s[each] for each in streams] == pytest.approx([0.2, 0.25])
