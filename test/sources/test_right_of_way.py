import numpy as np
import pytest
from given_goals import GoTo, Meet, drive, least_separation_m
from random_floors import least_gap_m, obstacles_of, write_random_floor, write_solid

from coop_search.jobs.loading import open_mission
from coop_search.sources.driving import drive as command_for
from coop_search.sources.strategies import STRATEGIES

BERTH_M, SEPARATION_M = 0.25, 0.5
WEST_M, EAST_M = [[3, 2.4], [2, 1], [2, 4]], [[9, 2.4], [10, 4], [10, 1]]


def mission_in(path, **settings):
    return open_mission(
        "illumination", {"area.file": path, "strategy": "random", "team.speed_mps": 0.4} | settings
    )


def passage(folder, west, east):
    """Two rooms in 12 x 5 m, joined along y = 2.4 by a passage 0.8 m wide between those columns."""
    solid = np.zeros((100, 240), bool)
    solid[:40, west:east] = solid[56:, west:east] = True
    return write_solid(folder, solid)


def assert_nothing_was_touched(mission, recorder):
    obstacles = obstacles_of(mission.floor)
    assert min(least_gap_m(obstacles, poses[:, 1:3]) for poses in recorder.poses().values()) > BERTH_M - 1e-5
    assert least_separation_m(recorder) > SEPARATION_M - 1e-9


@pytest.mark.parametrize(
    ("west", "east", "pairs", "settings"),
    [
        (120, 123, 1, {}),
        (120, 123, 3, {"team.max_turn_dps": 60}),
        (80, 160, 1, {"link.delay_s": 1, "link.loss": 0.2}),
        (80, 160, 3, {}),
    ],
)
def test_robots_change_rooms_through_a_passage_for_one(tmp_path, west, east, pairs, settings):
    starts = {"team.starts_m": WEST_M[:pairs] + EAST_M[:pairs], "team.count": 2 * pairs}
    mission = mission_in(passage(tmp_path, west, east), **starts | settings)
    recorder = drive(mission, GoTo(mission.briefing, EAST_M[:pairs] + WEST_M[:pairs]))
    assert recorder.stopped
    assert_nothing_was_touched(mission, recorder)


def test_a_robot_parked_in_a_dead_end_comes_out_to_let_another_in(tmp_path):
    mission = mission_in(passage(tmp_path, 80, 240), **{"team.starts_m": [[6, 2.4], [2, 2]], "team.count": 2})
    assert drive(mission, GoTo(mission.briefing, [[6, 2.4], [8, 2.4]])).stopped


@pytest.mark.parametrize("seed", range(4))
def test_a_team_gathers_anywhere_in_a_random_floor_plan(tmp_path, seed):
    mission = mission_in(write_random_floor(tmp_path, seed), seed=seed)
    place_m = mission.sources.positions_m[0]
    recorder = drive(mission, Meet(mission.briefing, place_m))
    assert recorder.figures()["success"]
    assert_nothing_was_touched(mission, recorder)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_no_strategy_touches_anything(tmp_path, strategy):
    mission = mission_in(write_random_floor(tmp_path, 5), strategy=strategy, duration_s=25)
    recorder = mission.run()
    assert recorder.figures()["route_length"] > 1
    assert_nothing_was_touched(mission, recorder)


def test_a_robot_that_has_drifted_backs_off_the_wall_and_one_inside_it_stands(tmp_path):
    briefing = mission_in(passage(tmp_path, 80, 160)).briefing
    speed_mps, turn_radps = command_for(briefing, (3.85, 1.0), 0.0, (9.0, 1.0), [])
    assert 0.1 < speed_mps < 0.15
    assert abs(turn_radps) > 2.8
    assert command_for(briefing, (6.0, 1.0), 0.0, (9.0, 1.0), []) == (0, 0)


@pytest.mark.acceptance
@pytest.mark.parametrize("name", ["depot", "warehouse"])
def test_ten_robots_cross_nav2s_maps(shared_data, name):
    for seed in range(5):
        mission = mission_in(shared_data / "rooms" / f"{name}.yaml", seed=seed, **{"team.count": 10})
        recorder = drive(mission, Meet(mission.briefing, mission.sources.positions_m[0]))
        assert recorder.figures()["success"]
        assert_nothing_was_touched(mission, recorder)
