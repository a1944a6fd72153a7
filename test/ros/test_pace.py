import math
from types import SimpleNamespace

import pytest

pytest.importorskip("coop_search.msg")

from coop_search.ros.pace import Pace


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now_s=100.0, monotonic=lambda: clock.now_s)
    monkeypatch.setattr("coop_search.ros.pace.time", clock)
    return clock


def steps_in(pace, clock, seconds):
    steps = 0
    for _ in range(round(seconds * 64)):
        while not pace.wait_s():
            pace.start_step()
            steps += 1
        clock.now_s += 1 / 64
    return steps


def test_steps_come_at_the_speed_and_a_pause_is_not_made_up_for(clock):
    pace = Pace(speed=10, step_s=2)
    assert steps_in(pace, clock, 4) == 20
    assert pace.pause().success
    assert steps_in(pace, clock, 4) == 0
    assert pace.set_speed(4).success
    assert pace.resume().success
    assert steps_in(pace, clock, 4) == 8


def test_each_request_gives_one_step_and_leaves_the_mission_paused(clock):
    pace = Pace(speed=math.inf, step_s=1)
    pace.step()
    pace.step()
    assert (steps_in(pace, clock, 1), pace.paused) == (2, True)


@pytest.mark.parametrize("speed", [0, -1, math.nan, -math.inf])
def test_a_speed_that_is_no_speed_is_refused(speed):
    pace = Pace(speed=10, step_s=1)
    assert (pace.set_speed(speed).success, pace.speed) == (False, 10)


def test_the_wall_clock_can_only_hold_the_vehicles():
    holds = []
    pace = Pace(speed=1, step_s=1, hold=holds.append)
    for success, message in (pace.step(), pace.set_speed(2)):
        assert (success, "wall clock" in message) == (False, True)
    assert (pace.can_step, pace.paused, pace.speed) == (False, False, 1)
    pace.pause()
    pace.resume()
    assert holds == [True, False]
