import math
from collections import defaultdict

import pytest

from coop_search.core.duty import OffDuty
from coop_search.core.messages import Battery, Header, Hold, Inbox, Odometry
from coop_search.jobs.source.scenario import SourceScenario
from coop_search.jobs.source.team import briefing_of
from coop_search.models.messages import Illuminance
from coop_search.sources.messages import Orders, RobotGoal, RobotUpdate
from coop_search.sources.robot import Robot

NAME = "robot_0"


def inbox(*messages):
    kinds = defaultdict(list)
    for message in messages:
        kinds[type(message)].append(message)
    return Inbox(kinds)


def state(stamp_s, x_m=0.5):
    return Odometry.level(Header(stamp_s, NAME, 0), (x_m, 0.5, 0.0), 0.0)


def light(stamp_s, level=1.0):
    return Illuminance(Header(stamp_s, NAME, 0), level)


def order(stamp_s, x_m=0.9):
    return Orders(Header(stamp_s, "controller", 0), (RobotGoal(NAME, x_m, 0.5),))


def robot_of(**settings):
    return Robot(briefing_of(SourceScenario.model_validate(settings)), NAME)


def drives(robot, now_s, *messages):
    robot.sense(now_s, inbox(state(now_s), light(now_s)))
    (command,) = robot.steer(now_s, inbox(*messages))
    return (command.speed_mps, command.turn_rate_radps) != (0, 0)


@pytest.mark.parametrize(("step_s", "steps"), [(0.25, 5), (1, 2), (1.5, 1), (20, 1)])
@pytest.mark.parametrize("lag", [0, 0.08])
def test_a_robot_stands_by_one_second_after_an_order_was_due(step_s, steps, lag):
    robot = robot_of(step_s=step_s)
    driven = [drives(robot, (step + lag) * step_s, order(0)) for step in range(8)]
    assert driven == [True] * steps + [False] * (8 - steps)
    assert robot.state == "stopped: no orders"
    assert drives(robot, 8 * step_s, order(8 * step_s))


def test_a_known_delay_of_the_radio_is_allowed_for():
    robot = robot_of(link={"delay_s": 2.5})
    assert [drives(robot, now_s, order(0)) for now_s in (3, 4, 5)] == [True, True, False]


def test_a_pause_holds_until_a_later_resume():
    robot = robot_of()
    pause, resume = (Hold(Header(stamp_s, "operator", 0), stamp_s == 1) for stamp_s in (1, 3))
    news = [(), (pause,), (), (resume,), (pause,)]
    assert [drives(robot, t, order(t), *news[t]) for t in range(5)] == [True, False, False, True, True]


def test_a_low_battery_stops_a_robot_for_good():
    robot, charges = robot_of(), (0.5, 0.1, 0.5)
    driven = [drives(robot, t, order(t), Battery(Header(t, NAME, 0), charges[t])) for t in range(3)]
    assert (driven, robot.state) == ([True, False, False], OffDuty.LOW_BATTERY)


def test_an_older_order_does_not_replace_a_newer_one():
    robot = robot_of()
    assert not drives(robot, 5, order(5, x_m=0.5))
    assert not drives(robot, 5.1, order(4.9))


@pytest.mark.parametrize("bad", [math.nan, math.inf])
def test_a_goal_that_is_not_finite_stops_the_robot(bad):
    assert not drives(robot_of(), 0, order(0, bad))


def test_a_robot_with_stale_odometry_stands_and_reports_no_place():
    robot = robot_of()
    assert drives(robot, 0, order(0))
    assert not any(isinstance(each, RobotUpdate) for each in robot.sense(2, inbox(state(0), light(2))))
    assert robot.steer(2, inbox(order(2)))[0].speed_mps == 0
    assert robot.state == "stopped: no odometry"


def test_readings_are_placed_by_their_stamps_and_bad_ones_are_dropped():
    robot = robot_of()
    robot.sense(5, inbox(state(4.5, 0.1), state(5, 0.2), light(1)))
    bad = [light(5.6 + index / 100, level) for index, level in enumerate((math.nan, math.inf, -1, 0))]
    states = state(4.8, 0.9), state(5.9, 0.3), state(6, math.nan)
    (update,) = robot.sense(6, inbox(*states, light(4.6, 2), light(4.6, 2), *bad, light(6, 3)))
    assert update.readings == ((4.6, 0.1, 0.5, 2, 1), (6, 0.3, 0.5, 3, 1))
    assert update.x_m == 0.3


@pytest.mark.parametrize("level", [0.0, -63.0])
def test_a_robot_says_when_its_readings_cannot_be_used(level):
    robot = robot_of()
    robot.sense(0, inbox(state(0), light(0, level)))
    robot.steer(0, inbox())
    assert "not above 0" in robot.state
    assert (drives(robot, 1, order(1)), robot.state) == (True, "searching")
