import math
import random

import numpy as np
import pytest

from coop_search.core.errors import CoopSearchError, InputError
from coop_search.core.messages import Battery, Header, Hold, Inbox
from coop_search.engine.graph import Channel
from coop_search.jobs.loading import open_mission
from coop_search.sources.controller import Controller
from coop_search.sources.cop import RobotCop
from coop_search.sources.messages import Orders, Reading, RobotUpdate
from coop_search.sources.strategy import Decision, SourceStrategy


def mission_of(strategy="bayes", **settings):
    return open_mission("illumination", {"strategy": strategy, "team.count": 2, "seed": 3} | settings)


def tell(host, runner, message):
    for mailbox in host.runners[runner].mailboxes[Channel.of(message)]:
        mailbox.append(message)


def update_at(stamp_s, *readings):
    return RobotUpdate(
        Header(stamp_s, "robot_0", 0), 0.5, 0.5, readings or (Reading(stamp_s, 0.5, 0.5, 1.0),)
    )


class Scripted(SourceStrategy):
    def __init__(self, *decisions):
        self.decisions, self.pictures = list(decisions), []

    def decide(self, picture):
        self.pictures.append(picture)
        return self.decisions.pop(0) if self.decisions else Decision(picture.positions + 0.1)


def test_a_restarted_controller_has_every_reading_at_its_first_decision():
    mission = mission_of("random")
    host, _ = mission.start()
    runner, reborn = host.runners["controller"], Scripted()
    for step in host.steps():
        if step == 40:
            runner.component.decide = lambda now_s, inbox: []
        if step == 43:
            runner.component = Controller(mission.briefing, reborn)
        if step == 44:
            break
    assert len(reborn.pictures[0].readings) == 2 * 45


@pytest.mark.parametrize("noise", [0, 0.05])
def test_the_search_succeeds_across_a_restart_of_the_controller(noise):
    mission = mission_of(**{"sensor.noise": noise})
    host, recorder = mission.start()
    for step in host.steps():
        if step == 15:
            host.runners["controller"].component = Controller(mission.briefing, mission.strategy())
    assert recorder.time_s > 15
    assert recorder.figures()["success"]


def test_a_pause_only_delays_the_search():
    mission = mission_of("examples/swarm.py:Swarm")  # whose paths do not depend on the readings of the pause
    host, recorder = mission.start()
    for step in host.steps():
        if step in (5, 105):
            for runner in ("controller", "robot_0", "robot_1"):
                tell(host, runner, Hold(Header(step, "operator", 0), step == 5))
    assert recorder.time_s == mission.run().time_s + 100
    assert not np.diff(recorder.poses()["robot_1"][6:107, 1:], axis=0).any()


def test_the_team_finishes_without_a_robot_whose_battery_is_low():
    host, recorder = mission_of().start()
    tell(host, "robot_1", Battery(Header(0, "robot_1", 0), 0.05))
    list(host.steps())
    poses = recorder.poses()
    assert recorder.stopped
    assert math.dist(poses["robot_0"][-1, 1:3], recorder.truth.sources.positions_m[0]) < 0.05
    assert not np.diff(poses["robot_1"][:, 1:], axis=0).any()


def test_the_picture_depends_on_neither_order_nor_repeats():
    mission, sent = mission_of("random", duration_s=15), []
    host, _ = mission.start()
    host.tap(Channel(RobotUpdate), sent)
    list(host.steps())
    pictures = []
    for updates in (sent, random.Random(0).sample(2 * sent, 2 * len(sent))):
        cop = RobotCop(mission.briefing)
        for update in updates:
            cop.merge(update)
        picture = cop.picture(15)
        pictures.append((picture.positions.tolist(), picture.levels.tolist(), sorted(picture.readings)))
    assert pictures[0] == pictures[1]
    assert len(pictures[0][2]) == 2 * 16


def test_unusable_readings_never_reach_the_picture():
    cop = RobotCop(mission_of().briefing)
    cop.merge(update_at(3, Reading(0, 0, 0, 2.0), Reading(1, math.nan, 0, 1), Reading(2, 0, 0, 0)))
    cop.merge(RobotUpdate(Header(4, "robot_0", 0), math.inf, 0.5, ()))
    assert (cop.picture(4).readings.tolist(), cop.picture(4).positions.tolist()) == ([2.0], [[0.5, 0.5]])


def test_a_decision_to_stop_is_final():
    controller = Controller(mission_of().briefing, Scripted(Decision(np.zeros((1, 2)), finished=True)))
    for now_s in (0, 1):
        orders, _, finished = controller.decide(now_s, Inbox({RobotUpdate: [update_at(now_s)]}))
        assert (type(orders), orders.goals, finished.topic) == (Orders, (), "finished")


@pytest.mark.parametrize("goals", [np.zeros((2, 2)), np.full((1, 2), np.nan)])
def test_a_strategy_that_gives_bad_goals_is_named(goals):
    controller = Controller(mission_of().briefing, Scripted(Decision(goals)))
    with pytest.raises(CoopSearchError, match=r"Scripted\.decide must give a finite goal"):
        controller.decide(0, Inbox({RobotUpdate: [update_at(0)]}))


@pytest.mark.parametrize("name", ["NUMBER", "Other", "SourceStrategy"])
def test_a_plugin_of_the_wrong_type_is_refused(tmp_path, name):
    plugin = tmp_path / "mine.py"
    plugin.write_text("from coop_search.sources.strategy import SourceStrategy\nNUMBER = 1\nclass Other: ...")
    with pytest.raises(InputError, match="is not a SourceStrategy"):
        mission_of(f"{plugin}:{name}")
