"""Whole missions."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from coop_search.core.errors import InputError
from coop_search.core.messages import Header
from coop_search.jobs.loading import open_mission
from coop_search.jobs.uav.mission import OracleMission, UavMission
from coop_search.jobs.uav.oracle import KnownDensity, true_density
from coop_search.models.motion.flight import Flight
from coop_search.targets.forecast.planner import TourPlanner
from coop_search.targets.messages import Rewards, VehicleFlight
from coop_search.targets.strategy import UavStrategy

SQUARE = [(-2500, -2500), (2500, -2500), (2500, 2500), (-2500, 2500)]
NO_FLY = [(-1500, -300), (1500, -300), (1500, 300), (-1500, 300)]
NOTCHED = [*SQUARE[:3], (200, 2500), (200, -1000), (-200, -1000), (-200, 2500), SQUARE[3]]


def mission_of(scenario, **overrides):
    return open_mission(scenario, {"strategy": "forecast", "seed": 10_001} | overrides)


def knowing(mission, *spots_m):
    """The mission of a planner that is told of ten targets at each spot."""
    grid = mission.briefing.grid
    density = sum(np.linalg.norm(grid.centres_m() - spot_m, axis=1) < 180 for spot_m in spots_m)

    class Told(UavMission):
        def strategy(self):
            return UavStrategy(partial(KnownDensity, density.astype(float)), TourPlanner)

    return Told(mission.scenario)


def ends_m(recorder):
    return np.array([poses[-1, 1:3] for poses in recorder.poses().values()])


def test_it_sees_more_than_uniform_and_maps_better_than_its_counts_and_repeats_itself():
    mission = mission_of("chatsworth", seed=10_004)
    figures = mission.run().figures()
    assert (
        figures["seen_fraction"] > 1.5 * mission.variant("uniform", 10_004).run().figures()["seen_fraction"]
    )
    assert figures["map_rmse"] < figures["raw_map_rmse"]
    assert mission.run().figures() == figures


def test_the_oracle_is_told_what_the_scorer_finds():
    mission = OracleMission(mission_of("sparse", duration_s=200).scenario)
    recorder = mission.run()
    np.testing.assert_allclose(
        true_density(mission.targets(), mission.briefing), recorder.target_score.true_density()
    )
    assert len(recorder.truth.detected) == 20


def test_two_uavs_that_start_together_take_a_hot_spot_each():
    starts = [{"start_m": (0, 0), "heading_deg": 0}] * 2
    mission = mission_of("sparse", **{"duration_s": 200, "team.vehicles": starts})
    east_m = np.sort(ends_m(knowing(mission, (1000, 0), (-1800, 0)).run())[:, 0])
    assert east_m == pytest.approx([-1800, 1000], abs=600)


@pytest.mark.parametrize(
    ("area", "spot_m", "duration_s"),
    [({"area.polygons_m": [[NOTCHED]]}, (800, 2000), 400), ({"area.size_m": 30_000}, (9000, -6000), 700)],
    ids=["round a wall", "far beyond its tours"],
)
def test_it_gets_to_a_hot_spot(area, spot_m, duration_s):
    team = {"team.vehicles": [{"start_m": (-800, 2000)}], "duration_s": duration_s}
    recorder = knowing(mission_of("sparse", **area | team), spot_m).run()
    assert np.linalg.norm(ends_m(recorder) - spot_m) < 650


@pytest.mark.parametrize(
    "overrides",
    [
        {"area.polygons_m": [[SQUARE, NO_FLY]], "world.wind_mps": (8, 3)},
        {"area.size_m": 450},
        {"link.loss": 0.4},
        {"planner.aboard": True},
        {"team.vehicles": [{"speed_mps": 15, "sensor": {"radius_m": 90}}, {"speed_mps": 45}]},
    ],
    ids=["no-fly zone in wind", "tight", "lossy", "aboard", "mixed team"],
)
def test_it_stays_inside_and_finds_traffic(overrides):
    mission = mission_of("chatsworth", duration_s=150, **overrides)
    recorder = mission.run()
    assert all(mission.briefing.area.contains(poses[:, 1:3]).all() for poses in recorder.poses().values())
    assert np.isfinite(recorder.density).all()
    assert recorder.figures()["seen_fraction"] > 0.05


def test_plans_last_two_periods_as_the_team_shrinks_and_grows():
    briefing = mission_of("sparse", **{"team.count": 3}).briefing
    model, planner = KnownDensity(np.ones(briefing.grid.size), briefing), TourPlanner(briefing)
    everyone = [
        VehicleFlight(name, Flight(300.0 * index, 0.0, 0.0)) for index, name in enumerate(briefing.team)
    ]
    for step, team in enumerate([everyone, everyone[2:], [], everyone[::2], everyone]):
        rewards = Rewards(Header(3.0 * step, "reward_map", step), tuple(team), tuple(model.windows(team)))
        plans = planner.plan(3.0 * step, rewards)
        assert [plan.vehicle for plan in plans] == [member.vehicle for member in team]
        assert all(plan.step_s * len(plan.commands) >= 2 * briefing.plan_period_s for plan in plans)


def test_exploring_buys_coverage_with_targets_seen():
    keen, idle = (
        mission_of("chatsworth", seed=10_004, **{"forecast.exploring": x}).run().figures() for x in (20, 0)
    )
    assert keen["coverage"] > idle["coverage"] + 0.2
    assert keen["seen_fraction"] < idle["seen_fraction"]


def test_the_idle_limit_is_kept():
    small = {"area.size_m": 3000, "duration_s": 1500}
    assert mission_of("chatsworth", **small).run().figures()["max_idle_s"] > 700
    assert (
        mission_of("chatsworth", **small, **{"forecast.max_idle_s": 700}).run().figures()["max_idle_s"] <= 700
    )


def test_an_idle_limit_that_cannot_be_kept_is_refused():
    with pytest.raises(InputError, match=r"forecast\.max_idle_s: is shorter than.*use 1083 or more"):
        mission_of("chatsworth", **{"forecast.max_idle_s": 200})


def test_a_second_sortie_goes_straight_to_the_camps_and_a_wrong_prior_is_outgrown(tmp_path):
    first = mission_of("sparse", seed=10_002).run()
    first.write_tables(tmp_path)
    second = mission_of("sparse", seed=10_002, **{"forecast.file": tmp_path / "map.csv"})
    (tmp_path / "map.csv").unlink()
    seen = second.run().figures()["seen_fraction"]
    assert seen > max(first.figures()["seen_fraction"] + 0.05, 0.8)

    elsewhere = replace(
        second, scenario=second.scenario.model_copy(update={"seed": 10_003, "duration_s": 900.0})
    )
    assert elsewhere.run().figures()["found_fraction"] == 1
