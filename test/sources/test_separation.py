import random

import numpy as np
import pytest
from given_goals import least_separation_m

from coop_search.core.messages import Header, Inbox, Odometry
from coop_search.jobs.loading import open_mission
from coop_search.sources.controller import Controller
from coop_search.sources.messages import Orders, RobotGoal
from coop_search.sources.robot import Robot
from coop_search.sources.strategy import Decision, SourceStrategy

SEPARATION_M = 0.3
ROOM = {"area.size_m": 6, "team.speed_mps": 0.25, "team.separation_m": SEPARATION_M, "stop.radius_m": 0.6}
NODES = ["controller", "robot_0", "robot_1", "robot_2", "robot_3"]


class Ramming(SourceStrategy):
    """Sends each robot at another."""

    def __init__(self):
        pass

    def decide(self, picture):
        return Decision(np.roll(picture.positions, 1 + picture.steps_left // 15, axis=0))


def bad_link(choose):
    outages = [
        {"start_s": start_s, "end_s": start_s + choose.uniform(1, 40), "nodes": choose.sample(NODES, count)}
        for start_s, count in zip(choose.sample(range(40), choose.randrange(3)), (1, 2), strict=False)
    ]
    return {
        "link.delay_s": choose.choice([0, 0, 0.4, 2, 3]),
        "link.loss": choose.choice([0, 0.1, 0.4]),
        "link.range_m": choose.choice([None, None, 1.5]),
        "link.outages": outages,
        "team.max_turn_dps": choose.choice([None, 60]),
        "step_s": choose.choice([0.7, 1]),
    }


@pytest.mark.parametrize("seed", range(40))
def test_robots_sent_at_each_other_keep_apart_on_any_link_and_across_restarts(seed):
    choose = random.Random(seed)
    settings = ROOM | {"area.size_m": 2.5, "duration_s": 60, "seed": seed, "strategy": "random"}
    mission = open_mission("illumination", settings | bad_link(choose))
    host, recorder = mission.start()
    restarts = {choose.randrange(50): name for name in NODES[:2]}
    host.runners["controller"].component = Controller(mission.briefing, Ramming())
    for step in host.steps():
        if name := restarts.get(step):
            host.runners[name].component = (
                Controller(mission.briefing, Ramming())
                if name == "controller"
                else Robot(mission.briefing, name)
            )
    assert least_separation_m(recorder) >= SEPARATION_M - 1e-9


@pytest.mark.parametrize(
    "link", [{"link.delay_s": 2}, {"link.loss": 0.3}, {"link.delay_s": 1, "link.loss": 0.2}]
)
def test_the_team_still_gathers_on_a_bad_link(link):
    recorder = open_mission("illumination", ROOM | link).run()
    assert recorder.figures()["success"]
    assert SEPARATION_M <= least_separation_m(recorder) < 2 * SEPARATION_M


def test_the_team_goes_on_around_a_robot_that_is_cut_off_for_good():
    settings = {
        "team.count": 3,
        "team.starts_m": [[1, 1], [5, 1], [1, 3]],
        "field.positions_m": [[2, 5]],
        "link.outages": [{"start_s": 2, "end_s": 1000, "nodes": ["robot_1"]}],
    }
    recorder = open_mission("illumination", ROOM | settings).run()
    assert recorder.stopped
    assert np.hypot(*(recorder.poses()["robot_0"][-1, 1:3] - (2, 5))) < 0.6


def test_a_robot_stands_until_it_has_heard_of_every_peer():
    robot = Robot(open_mission("illumination", ROOM).briefing, "robot_0")
    robot.sense(0, Inbox({Odometry: [Odometry.level(Header(0, "robot_0", 0), (1, 1, 0), 0)]}))
    orders = Orders(Header(0, "controller", 0), (RobotGoal("robot_0", 5, 1),))
    (command,) = robot.steer(0, Inbox({Orders: [orders]}))
    assert (command.speed_mps, robot.state) == (0, "stopped: does not know where robot_1 is")
