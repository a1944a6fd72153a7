"""What holds for every UAV strategy."""

import numpy as np
import pytest
from random_areas import random_polygons_m, stays_inside

from coop_search.jobs.loading import open_mission
from coop_search.targets.messages import TargetTruth
from coop_search.targets.strategies import STRATEGIES

every_strategy = pytest.mark.parametrize("strategy", STRATEGIES)
MIXED_TEAM = [{}, {"speed_mps": 20, "roll_rate_dps": 10, "sensor": {"radius_m": 400}}, {"max_bank_deg": 45}]


@every_strategy
@pytest.mark.parametrize(
    "seed", [*range(3), *(pytest.param(seed, marks=pytest.mark.acceptance) for seed in range(3, 30))]
)
def test_no_uav_leaves_a_concave_area_or_enters_a_zone(strategy, seed):
    trouble = [{}, {"world.wind_mps": [-6, 5.3]}, {"link.loss": 0.5, "link.delay_s": 1}][seed % 3]
    place = {"area.polygons_m": random_polygons_m(seed), "team.vehicles": MIXED_TEAM, "duration_s": 300}
    mission = open_mission("sparse", place | trouble | {"strategy": strategy, "seed": seed})
    recorder = mission.run()
    for name, poses in recorder.poses().items():
        speed_mps, max_bank_rad, _ = mission.briefing.team[name].motion.airframe
        assert stays_inside(mission.briefing.area, poses[:, 1:3])
        assert (
            np.abs(np.diff(np.unwrap(poses[:, 3]))).max() <= 9.80665 * np.tan(max_bank_rad) / speed_mps + 1e-9
        )
    assert recorder.figures()["coverage"] > 0.5


@every_strategy
def test_an_area_barely_wider_than_a_turn(strategy):
    mission = open_mission("sparse", {"strategy": strategy, "area.size_m": 400, "duration_s": 100})
    assert all(stays_inside(mission.briefing.area, poses[:, 1:3]) for poses in mission.run().poses().values())


@every_strategy
def test_a_seed_fixes_the_run_and_strategies_share_its_world_and_starts(strategy):
    mission = open_mission("chatsworth", {"duration_s": 20, "seed": 5})
    first, again, other = (mission.variant(name, 5).run() for name in (strategy, strategy, "uniform"))
    assert first.figures() == again.figures()
    assert np.array_equal(first.poses()["uav_1"], again.poses()["uav_1"])
    assert np.array_equal(first.poses()["uav_1"][0], other.poses()["uav_1"][0])
    assert np.array_equal(first.truth.positions_m, other.truth.positions_m)


def test_only_the_recorder_reads_the_truth():
    graph = open_mission("sparse").hosted_graph()
    assert {
        node.name for node, task in graph.tasks() if any(each.kind is TargetTruth for each in task.reads)
    } == {"recorder"}
