"""Steps a second of our environments against those of DSSE, a bare grid world, with random actions.

pip install --no-deps dsse pygame   DSSE pins an old matplotlib, which it does not use here.
python -m benchmarks.environments

Both have two UAVs on 50 x 50 cells, and one decision for each step of the world. Resets are counted.
"""

import time
from contextlib import redirect_stdout

from DSSE import DroneSwarmSearch
from threadpoolctl import threadpool_limits

import coop_search
from coop_search.envs import parallel_env

CELLS, TEAM, EPISODE_STEPS, EPISODES = 50, 2, 550, 4


def steps_per_s(env, **options):
    steps, spent_s = 0, 0.0
    for episode in range(EPISODES + 1):
        drawn = [{name: env.action_space(name).sample() for name in env.possible_agents} for _ in range(1000)]
        began_s, taken = time.process_time(), 0
        env.reset(seed=episode, **options)
        while env.agents and taken <= EPISODE_STEPS:
            env.step(drawn[taken])
            taken += 1
        if episode:  # the first compiles
            steps, spent_s = steps + taken, spent_s + time.process_time() - began_s
    return steps / spent_s


def dsse():
    with redirect_stdout(None):
        env = DroneSwarmSearch(
            CELLS, drone_amount=TEAM, timestep_limit=EPISODE_STEPS, person_initial_position=(25, 25)
        )
        return steps_per_s(env, options={"drones_positions": [(5, 5), (45, 45)]})


def ours():
    each_second = {"planner.period_s": 1}
    team = {"team.count": TEAM}
    return {
        "uav, sparse": coop_search.load("sparse").change(each_second),
        "uav, chatsworth": coop_search.load("chatsworth").change(each_second),
        "find, hiker (3 world steps in each)": coop_search.load("hiker").change(team),
        "source, illumination": coop_search.load("illumination").change(team),
    }


if __name__ == "__main__":
    with threadpool_limits(1):
        theirs = dsse()
        print(f"DSSE: {theirs:.0f} steps a second")
        for name, experiment in ours().items():
            rate = steps_per_s(parallel_env(experiment))
            print(f"{name}: {rate:.0f}, or {rate / theirs:.2f} of DSSE", flush=True)
