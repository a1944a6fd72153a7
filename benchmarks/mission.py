"""The GP update and the whole `gp` mission, against scikit-learn and the plain version, on one core.

python -m benchmarks.mission [STEPS]   times the plain version on its first STEPS steps (60) and scales up.
"""

import sys

import numpy as np

from benchmarks.plain import PlainMission, refit
from benchmarks.timing import cpu_seconds
from coop_search.jobs.loading import open_mission
from coop_search.targets.gp.regression import GridRegression

SEEDS = (0, 1, 2)


def gp_observations(mission):
    """The cells, means and variances that the GP is given at each plan, the initial ones first."""
    host, _ = mission.start()
    heat, counts = host.runners["reward_map"].component.heat, mission.briefing.reward.initial_counts
    observations, looks = [], None
    for step in host.steps():
        if step % mission.briefing.steps_per_plan == 0:
            changed = mission.briefing.inside & (True if looks is None else heat.looks != looks)
            observations.append((np.flatnonzero(changed), *heat.moments(np.flatnonzero(changed), counts)))
            looks = heat.looks.copy()
    return observations


def compare_gp(mission):
    briefing, (first, *later) = mission.briefing, gp_observations(mission)
    regression = GridRegression(briefing.grid, mission.scenario.gp)
    regression.observe(*first)
    ours_s = cpu_seconds(lambda: [regression.observe(*each) for each in later]) / len(later)
    theirs_s = cpu_seconds(lambda: refit(briefing.grid.centres_m(), *first[1:], mission.scenario.gp), 3)
    print(f"GP: {ours_s * 1e3:.1f} ms, refit {theirs_s * 1e3:.0f} ms: {theirs_s / ours_s:.0f} times faster")


def compare_missions(mission, plain_steps):
    ours_s = np.mean([cpu_seconds(mission.variant("gp", seed).run, 2) for seed in SEEDS])
    seen = []
    plain_s = cpu_seconds(lambda: seen.append(PlainMission(mission).run(plain_steps)))
    plain_s *= (mission.briefing.last_step + 1) / plain_steps
    print(f"Mission: {ours_s:.2f} s, plain {plain_s:.0f} s: {plain_s / ours_s:.0f} times faster")
    print(f"(the plain version flew {plain_steps} steps and saw {seen[0]:.1%} of the targets)")


if __name__ == "__main__":
    chatsworth = open_mission("chatsworth")
    compare_gp(chatsworth)
    compare_missions(chatsworth, int(sys.argv[1]) if len(sys.argv) > 1 else 60)
