"""The GP update and the whole `gp` mission, against scikit-learn and the plain version, on one core.

python -m benchmarks.mission
"""

import numpy as np

from benchmarks.plain import PlainMission, refit
from benchmarks.timing import cpu_seconds
from coop_search.jobs.loading import open_mission
from coop_search.targets.gp.kernel import Kernel
from coop_search.targets.gp.regression import GridRegression
from coop_search.targets.paper_rewards import training_data

SEEDS = (0, 1, 2)


def gp_observations(mission, settings=None):
    """The cells, means and noise that the GP is given at each plan."""
    host, _ = mission.start()
    heat, counts = host.runners["reward_map"].component.heat, mission.briefing.reward.initial_counts
    observations, looks = [], 0
    for step in host.steps():
        if step % mission.briefing.steps_per_plan == 0:
            changed = np.flatnonzero(mission.briefing.inside & (heat.looks != looks))
            observations.append(
                (changed, *training_data(heat, changed, counts, settings or mission.scenario.gp))
            )
            looks = heat.looks.copy()
    return observations


def exact_posterior(grid, observations, kernel):
    """At every cell, from the latest of these observations of each."""
    values, noise = np.zeros((2, grid.size))
    for cells, *data in observations:
        values[cells], noise[cells] = data
    centres_m, measured = grid.centres_m(), noise > 0
    scales = kernel.variance, kernel.length_cells * grid.cell_m
    return refit(centres_m[measured], values[measured], noise[measured], *scales, centres_m)


def compare_gp(mission):
    """A refit costs more as cells are measured, so it is timed at five moments."""
    grid, observations = mission.briefing.grid, gp_observations(mission)
    regression = GridRegression(grid, kernel := Kernel.of(mission.scenario.gp, grid.cell_m))
    ours_s = cpu_seconds(lambda: [regression.observe(*each) for each in observations]) / len(observations)
    moments = (np.arange(0.1, 1, 0.2) * len(observations)).astype(int)
    theirs_s = cpu_seconds(lambda: [exact_posterior(grid, observations[:end], kernel) for end in moments]) / 5
    print(f"GP: {ours_s * 1e3:.1f} ms, refit {theirs_s * 1e3:.0f} ms: {theirs_s / ours_s:.0f} times faster")


def compare_missions(mission):
    ours_s = np.mean([cpu_seconds(mission.variant("gp", seed).run, 2) for seed in SEEDS])
    seen = []
    plain_s = cpu_seconds(lambda: seen.append(PlainMission(mission).run(mission.briefing.last_step + 1)))
    print(f"Mission: {ours_s:.2f} s, plain {plain_s:.0f} s: {plain_s / ours_s:.0f} times faster")
    print(f"(the plain version saw {seen[0]:.1%} of the targets)")


if __name__ == "__main__":
    chatsworth = open_mission("chatsworth")
    compare_gp(chatsworth)
    compare_missions(chatsworth)
