"""Learn to follow traffic by the cross-entropy method, and fly the result as a strategy.

python examples/learner.py   trains for about a minute, and compares the policy with random actions.
"""

import numpy as np

import coop_search
from coop_search.envs import single_env

ROUNDS, TRIED, KEPT = 5, 16, 4


def policy_of(weights):
    """Bank by what lies to the left against what lies to the right, in each layer and square of the view."""
    left = np.sign(np.arange(7) - 3)[:, None]

    def act(observation):
        layers = observation[8:].reshape(10, 7, 7)
        return np.tanh([weights @ (layers * left).sum((1, 2))])

    return act


def earned(env, act, seed):
    observation, total, over = env.reset(seed=seed)[0], 0.0, False
    while not over:
        observation, reward, stopped, timed_out, _ = env.step(act(observation))
        total, over = total + reward, stopped or timed_out
    return total


def train(env):
    random, mean, spread = np.random.default_rng(0), np.zeros(10), np.ones(10)
    for turn in range(ROUNDS):
        tried = random.normal(mean, spread, (TRIED, 10))
        scores = [
            earned(env, policy_of(each), 2 * turn) + earned(env, policy_of(each), 2 * turn + 1)
            for each in tried
        ]
        best = tried[np.argsort(scores)[-KEPT:]]
        mean, spread = best.mean(0), best.std(0) + 0.1
    return mean


if __name__ == "__main__":
    town = coop_search.load("chatsworth").change({"team.count": 1})
    learned = policy_of(train(single_env(town.change(duration_s=300))))
    noise = np.random.default_rng(0)
    policies = {"learned": learned, "random": lambda _: noise.uniform(-1, 1, 1)}
    runs = town.change(seed=1000).compare(
        {name: coop_search.Policy(act) for name, act in policies.items()}, jobs=1
    )
    print(runs.select("strategy", "seen_fraction").group_by("strategy", maintain_order=True).mean())
