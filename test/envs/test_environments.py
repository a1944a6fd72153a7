"""The learning environments, against PettingZoo's and Gymnasium's own checks and against plain runs."""

import gc
import runpy
import weakref
from pathlib import Path

import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import parallel_api_test, parallel_seed_test

import coop_search
from coop_search.core.errors import CoopSearchError
from coop_search.engine.graph import Channel
from coop_search.envs import parallel_env, single_env
from coop_search.models.messages import BankCommand
from coop_search.models.site.grid import Grid
from coop_search.models.site.local_view import LocalView
from coop_search.sources.messages import Orders

SHORT = {
    "uav": ("sparse", {"duration_s": 40, "area.size_m": 3000}),
    "multirotor": ("sparse", {"duration_s": 40, "area.size_m": 3000, "team.kind": "multirotor"}),
    "find": ("hiker", {"duration_s": 90}),
    "source": ("illumination", {"duration_s": 25}),
    "building": ("building", {"duration_s": 15}),
}


def short(name):
    return coop_search.load(SHORT[name][0]).change(SHORT[name][1])


def play(env, seed, act):
    """Returns the first agent's total reward. `act` takes the step, the agent and its observation."""
    (observations, _), total, step = env.reset(seed), 0.0, 0
    while env.agents:
        assert all(each in env.observation_space(name) for name, each in observations.items())
        observations, rewards, *_ = env.step(
            {name: act(step, name, observations[name]) for name in env.agents}
        )
        total, step = total + rewards[env.possible_agents[0]], step + 1
    return total


@pytest.mark.parametrize("name", SHORT)
def test_pettingzoos_checks(name):
    experiment = short(name)
    parallel_api_test(parallel_env(experiment), 50)
    parallel_seed_test(lambda: parallel_env(experiment), 5)


@pytest.mark.parametrize("name", ["uav", "find", "source"])
def test_gymnasiums_checks(name):
    check_env(single_env(short(name)), skip_render_check=True)


@pytest.mark.parametrize("name", SHORT)
def test_a_policy_scores_the_same_in_the_environment_and_as_a_strategy(name):
    env = parallel_env(experiment := short(name))
    first = env.possible_agents[0]
    shape = *env.action_space(first).shape, *env.observation_space(first).shape
    weights = np.random.default_rng(0).normal(0, 0.1, shape)

    def policy(observation):
        return np.tanh(weights @ observation) - 0.3

    play(env, 3, lambda step, agent, observation: policy(observation))
    assert env.figures() == experiment.run(coop_search.Policy(policy), 3).figures
    assert env.figures() != experiment.run(coop_search.Policy(lambda each: -policy(each)), 3).figures


@pytest.mark.parametrize(("strategy", "period_s"), [("gp", 3), ("chaser", 1)])
def test_a_strategys_banks_give_its_figures(strategy, period_s):
    town = coop_search.load("chatsworth").change({"planner.period_s": period_s}, duration_s=60, seed=4)
    (host, recorder), banks = town.change(strategy=strategy).mission.start(), {"uav_0": [], "uav_1": []}
    for name, mailbox in banks.items():
        host.tap(Channel(BankCommand, name), mailbox)
    list(host.steps())
    env = parallel_env(town)
    total = play(env, 4, lambda step, name, _: [banks[name][step * period_s].bank_rad / np.radians(30)])
    assert env.figures() == pytest.approx(recorder.figures(), rel=1e-6)
    assert total == pytest.approx(recorder.figures()["seen_fraction"])


def test_the_goals_of_bayes_give_its_figures():
    lamps = coop_search.load("illumination").change(strategy="bayes", seed=2)
    (host, recorder), orders = lamps.mission.start(), []
    host.tap(Channel(Orders), orders)
    list(host.steps())

    def act(step, name, _):
        goals = {goal.robot: (goal.x_m, goal.y_m) for goal in orders[step].goals}
        return [*(goals[name] - recorder.poses()[name][step, 1:3]), -1] if goals else [0, 0, 1]

    play(env := parallel_env(lamps), 2, act)
    assert env.figures()["success"]
    assert env.figures() == pytest.approx(recorder.figures())


@pytest.mark.parametrize(
    ("name", "elsewhere"),
    [("find", {"world.subject.at_m": [2500, 2500]}), ("uav", {"world.camps.targets": 30})],
)
def test_observations_hold_nothing_of_what_is_out_of_sight(name, elsewhere):
    blind = short(name).change(
        {"sensor.radius_m": 30} if name == "uav" else {"world.subject.at_m": [-2500, 2500]}
    )
    seen = [[], []]
    for experiment, kept in zip((blind, blind.change(elsewhere)), seen, strict=True):
        env = parallel_env(experiment)
        still = np.zeros(env.action_space("uav_0").shape)
        play(
            env, 1, lambda step, agent, observation, kept=kept, still=still: kept.append(observation) or still
        )
    assert np.array_equal(*seen)


def test_the_view_turns_with_the_vehicle():
    grid = Grid(0.0, 0.0, 10.0, 70, 70)
    view = LocalView(grid, 350.0, 350.0, np.pi / 2, 100.0)  # facing north, so west is to the left
    counts = view.counts(np.array([[150.0, 450.0]])).reshape(2, 7, 7)
    assert np.argwhere(counts[0]).tolist() == [[3 + 2, 3 + 1]]
    is_west = grid.centres_m()[:, 0] < 300
    near, wide = view.means(is_west[view.cells][None] * 1.0).reshape(2, 7, 7)
    assert near.mean(1).tolist() == [0, 0, 0, 0, 1, 1, 1]
    assert not wide[6].any()  # off the grid


def test_a_bad_action_is_refused_and_the_episode_goes_on():
    env = parallel_env(short("uav"))
    with pytest.raises(CoopSearchError, match="call reset"):
        env.step({})
    env.reset()
    for actions in ({"uav_0": [0.0]}, {"uav_0": [0.0], "uav_1": [np.nan]}, {"uav_0": [0.0], "uav_1": [0, 0]}):
        with pytest.raises(CoopSearchError, match="the action of uav_1"):
            env.step(actions)
    assert env.step({"uav_0": [0.0], "uav_1": [7.0]})[4]["uav_1"]["acts"]


def test_an_abandoned_episode_is_freed():
    env = parallel_env(short("uav"))
    env.reset()
    recorder = weakref.ref(env._episode.recorder)
    env.reset()
    gc.collect()
    assert recorder() is None


@pytest.mark.acceptance
def test_the_example_learns_to_beat_random_actions():
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "learner.py"))
    town = coop_search.load("chatsworth")
    act = example["policy_of"](example["train"](single_env(town.change(duration_s=300))))
    env = single_env(town)
    env.action_space.seed(0)
    learned, random = (
        np.mean([example["earned"](env, each, seed) for seed in range(1000, 1020)])
        for each in (act, lambda _: env.action_space.sample())
    )
    assert learned > 1.2 * random
