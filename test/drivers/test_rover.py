import math

import numpy as np
import pytest

from coop_search.core.messages import Battery, Header, Hold, Odometry
from coop_search.drivers.rover import STOP, RoverDriver
from coop_search.jobs.source.mission import SourceMission
from coop_search.jobs.source.scenario import SourceScenario
from coop_search.models.messages import Counts, DriveCommand, Illuminance
from coop_search.sources.messages import Orders, RobotGoal

TICK_S = 0.05


class Bench:
    """A unicycle that stands at (2, 3), facing north, and believes itself at (10, 20), facing west."""

    def __init__(self, frame="odom", kind="light", **settings):
        scenario = {
            "area": {"size_m": 10},
            "field": {"kind": kind},
            "team": {"starts_m": [[2, 3]], "speed_mps": 0.5},
            "driver": {"rovers": [{"heading_deg": 90} | settings]},
        }
        self.driver = RoverDriver(SourceMission(SourceScenario.model_validate(scenario)), "robot_0")
        self.frame = frame
        self.now_s, self.place, self.heading, self.news = 1.8e9, 10 + 20j, math.pi, []
        self.run(TICK_S)

    def header(self, age_s=0.0):
        return Header(self.now_s - age_s, "robot_0", 0)

    def command(self, speed_mps, turn_radps=0.0, age_s=0.0):
        return self.driver.admit(DriveCommand(self.header(age_s), speed_mps, turn_radps), self.now_s)

    def run(self, seconds):
        for _ in range(round(seconds / TICK_S)):
            speed_mps, turn_radps = self.driver.wheels(self.now_s)
            self.heading += turn_radps * TICK_S
            self.place += speed_mps * TICK_S * np.exp(1j * self.heading)
            self.now_s += TICK_S
            own = Odometry.level(self.header(500), (self.place.real, self.place.imag, 0.0), self.heading)
            self.news += self.driver.locate(own, self.frame, self.now_s)
        return self.driver.wheels(self.now_s)


def test_a_step_is_a_turn_and_then_a_straight_line_in_the_areas_frame():
    bench = Bench()
    bench.command(0.4, -math.pi / 4)
    bench.run(2.5)
    state = bench.news[-1]
    assert state.position_m[:2] == pytest.approx((2 + 0.4 / 2**0.5, 3 + 0.4 / 2**0.5), abs=0.04)
    assert state.heading_rad == pytest.approx(math.pi / 4, abs=0.01)
    assert state.header.stamp_s == pytest.approx(bench.now_s, abs=0.11)


@pytest.mark.parametrize(("frame", "settings"), [("map", {}), ("/map", {}), ("lab", {"area_frame": "lab"})])
def test_a_localised_robot_keeps_its_own_frame(frame, settings):
    assert Bench(frame, localised=True, **settings).news[-1].position_m == (10, 20, 0)


@pytest.mark.parametrize("frame", ["odom", "robot_0/odom", ""])
def test_a_localised_robot_in_another_frame_is_neither_placed_nor_driven(frame):
    bench = Bench(frame, localised=True)
    bench.command(0.3)
    assert (bench.run(0.2), bench.news) == (STOP, [])
    assert f"in the frame {frame!r}, not 'map'" in bench.driver.state


@pytest.mark.parametrize(
    ("settings", "given", "charges"),
    [
        ({}, [1.02, 0.9], [1, 0.9]),
        ({}, [0.9, 0.15], [0.9, 0.15]),
        ({}, [111, 55], [1, 0.55]),
        ({}, [15], [0.15]),
        ({}, [55, 0.9], [0.55, 0.009]),
        ({"battery_in_percent": True}, [0.9], [0.009]),
    ],
)
def test_a_charge_is_a_fraction_or_a_percentage(settings, given, charges):
    bench = Bench(**settings)
    passed = [bench.driver.read_battery(Battery(bench.header(), each), bench.now_s)[0] for each in given]
    assert [battery.charge for battery in passed] == pytest.approx(charges)
    bench.command(0.3)
    assert (bench.run(0.2) == STOP) == (charges[-1] < 0.2)


def test_it_stops_a_second_after_a_command_was_due():
    bench = Bench()
    bench.command(0.5, math.pi)  # more of a turn than it can finish
    assert bench.run(1.9) != STOP
    assert bench.run(0.15) == STOP


@pytest.mark.parametrize(
    "command", [(math.nan, 0, 0), (0.1, math.inf, 0), (0.6, 0, 0), (0.1, 4, 0), (0.1, 0, 1.5)]
)
def test_a_bad_command_moves_nothing(command):
    bench = Bench()
    assert not bench.command(*command)
    assert bench.run(0.2) == STOP


@pytest.mark.parametrize(
    ("trouble", "state"),
    [
        (lambda bench: bench.driver.hold(Hold(bench.header(), True), bench.now_s), "paused"),
        (lambda bench: bench.driver.read_battery(Battery(bench.header(), 0.1), bench.now_s), "low battery"),
        (lambda bench: setattr(bench, "place", 0j), "odometry was reset"),
        (lambda bench: setattr(bench, "place", complex(math.nan)), "no odometry"),
    ],
)
def test_fresh_commands_do_not_move_it_in_trouble(trouble, state):
    bench = Bench()
    trouble(bench)
    bench.run(1.1)
    assert bench.command(0.3)
    assert bench.run(0.2) == STOP
    assert state in bench.driver.state


def test_an_unknown_charge_does_not_stop_it():
    bench = Bench()
    assert bench.driver.read_battery(Battery(bench.header(), math.nan), bench.now_s) == []
    bench.command(0.3)
    assert bench.run(0.2)[0] == 0.3


def test_a_fast_sensor_is_thinned_and_bad_readings_are_dropped():
    bench, readings = Bench(), []
    for lux in [math.nan, -math.inf, math.inf, 7.0] * 25:
        bench.run(TICK_S)
        readings += bench.driver.read(Illuminance(Header(0.0, "", 0), lux), bench.now_s)  # unstamped
    assert [reading.illuminance for reading in readings] in ([7.0] * 10, [7.0] * 11)


@pytest.mark.parametrize("lux", [0.0, -63.0])
def test_a_reading_of_0_or_less_is_reported_and_passed_on(lux):
    bench = Bench()
    (reading,) = bench.driver.read(Illuminance(bench.header(), lux), bench.now_s)
    bench.run(TICK_S)
    assert (reading.illuminance, "not above 0" in bench.driver.state) == (lux, True)


def test_counts_are_summed_with_their_live_time():
    bench, readings = Bench(kind="radiation"), []
    for _ in range(100):
        bench.run(TICK_S)
        readings += bench.driver.read(Counts(bench.header(), 3.0, 0.04), bench.now_s)
    assert len(readings) <= 11
    assert 270 < sum(each.counts for each in readings) <= 300
    assert [each.counts / each.live_time_s for each in readings] == pytest.approx([75] * len(readings))


@pytest.mark.parametrize(
    ("kind", "value", "expected"), [("gas", 0, [(0, 0.6)]), ("radio", -60, [(-60, 1)] * 2)]
)
def test_a_bare_number_is_a_reading(kind, value, expected):
    bench, readings = Bench(kind=kind), []
    for _ in range(2):
        bench.run(0.6)
        readings += bench.driver.read_number(value, bench.now_s)
    np.testing.assert_allclose([(each.value, each.exposure_s) for each in readings], expected, atol=1e-3)


def fix(bench, x_m, y_m, heading_rad, age_s=0.0, frame="map", variance_m2=0.01):
    pose = Odometry.level(bench.header(500 + age_s), (x_m, y_m, 0.0), heading_rad)
    bench.driver.localiser.take_fix(pose, frame, variance_m2)


def test_a_late_pose_from_amcl_is_carried_forward_by_the_odometry():
    bench = Bench(pose_topic="amcl_pose")
    bench.command(0.4)
    assert (bench.run(0.2), bench.news) == (STOP, [])
    assert "no pose on amcl_pose yet" in bench.driver.state
    fix(bench, 5, 5, 0, age_s=300)  # AMCL's last word, from before the driver started
    bench.run(TICK_S)
    bench.command(0.4)
    bench.run(0.8)
    assert bench.driver.localiser.pose == pytest.approx((5.32, 5, 0), abs=0.01)
    fix(bench, 7, 1, math.pi / 2, age_s=0.5)
    bench.run(TICK_S)
    assert bench.driver.localiser.pose[:2] == pytest.approx((7, 1.22), abs=0.01)


@pytest.mark.parametrize(
    ("last_fix", "state"),
    [({}, "no pose on amcl_pose for 2 m"), ({"frame": "odom"}, "not 'map'"), ({"variance_m2": 4}, "unsure")],
)
def test_it_stands_while_amcl_cannot_be_trusted(last_fix, state):
    bench = Bench(pose_topic="amcl_pose")
    fix(bench, 5, 5, 0)
    bench.run(TICK_S)
    fix(bench, 5, 5, 0, **last_fix)
    for _ in range(6):
        bench.command(0.5)
        moving = bench.run(0.9)
    assert (moving, state in bench.driver.state) == (STOP, True)
    fix(bench, 5, 5, 0)
    bench.run(TICK_S)
    assert bench.driver.state == "running"


def test_nav2_gets_a_goal_past_the_order_for_as_long_as_the_robot_may_drive():
    bench = Bench("map", localised=True, goal_topic="goal_pose")
    driver = bench.driver
    driver.goals.hear(Orders(bench.header(), (RobotGoal("robot_0", 10, 17),)))
    assert not driver.renew_goal(bench.now_s)
    bench.command(0.3)
    assert [driver.renew_goal(bench.now_s) for _ in range(2)] == [True, False]
    assert driver.goals.current == pytest.approx((10, 16.75, -math.pi / 2))
    driver.hold(Hold(bench.header(), True), bench.now_s)
    assert (driver.renew_goal(bench.now_s), driver.goals.current) == (True, None)
