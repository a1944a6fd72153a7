"""Whole searches for a lost person."""

import math
from dataclasses import replace

import numpy as np
import pytest
import shapely
from searches import NOBODY, small_search

from coop_search.core.messages import Battery, Header, Inbox
from coop_search.engine.graph import Channel
from coop_search.jobs.loading import open_mission
from coop_search.models.motion.flight import Flight
from coop_search.models.site.earth import place_in_words
from coop_search.rescue.messages import SearchUpdate, Sighting, SubjectTruth
from coop_search.rescue.strategies import STRATEGIES

pytestmark = pytest.mark.xdist_group("find")
ZONE_M = [(100, -250), (220, -250), (220, 300), (100, 300)]
BATTERIES = {"team.endurance_s": 450, "team.turnaround_s": 20, "duration_s": 700}


def success(*changes):
    return small_search(NOBODY, *changes).run().figures()["success_probability"]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_every_strategy_keeps_out_of_zones_and_lands_with_its_reserve(strategy):
    mission = small_search(
        NOBODY, BATTERIES, {"strategy": strategy, "area.no_fly_m": [ZONE_M], "world.wind_mps": [2, 1]}
    )
    (host, recorder), charges = mission.start(), []
    for name in mission.briefing.team:
        host.tap(Channel(Battery, name), charges)
    list(host.steps())
    assert 0.2 <= min(each.charge for each in charges) < 0.35
    for name, poses in recorder.poses().items():
        assert shapely.LineString(poses[:, 1:3]).distance(shapely.Polygon(ZONE_M)) > 20
        assert math.dist(poses[-1, 1:3], mission.briefing.team[name].base.home_m) < 3
    assert recorder.figures()["coverage"] > 0.2


@pytest.mark.parametrize("strategy", ["lawnmower", "spiral", "expanding-square"])
def test_a_pattern_shares_the_ground_out_without_gaps_or_doubling(strategy):
    """The team has a third more time than a perfect sweep of the 0.8 km square would take."""
    settings = {"strategy": strategy, "area.size_m": 800, "duration_s": 500}
    assert small_search(NOBODY, settings).run().figures()["coverage"] > 0.93


def test_rescue_finds_more_than_every_rival_on_trails():
    settings = NOBODY | {"duration_s": 700, "area.size_m": 3000, "rescue.effort": 0.1}
    blind = replace(open_mission("hiker", settings), detects=False)
    found = {name: blind.variant(name, 0).run().figures()["success_probability"] for name in STRATEGIES}
    assert max(found, key=found.get) == "rescue"


@pytest.mark.parametrize("kind", ["multirotor", "fixed-wing"])
def test_a_subject_is_one_find_at_the_right_place_and_the_team_is_then_recalled(kind):
    settings = {
        "world.subject.at_m": [90, -60],
        "team.kind": kind,
        "team.endurance_s": 1500,
        "duration_s": 1000,
    }
    recorder = small_search(settings, {"area.size_m": 2000, "team.speed_mps": 14}).run()
    ((time_s, find),) = recorder.finds
    assert math.dist(find.place_m, (90, -60)) < 1.5 * find.radius_m < 15
    assert recorder.figures()["time_to_find_s"] == time_s <= recorder.time_s < time_s + 120
    assert recorder.complete


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_far_segment_behind_a_zone_is_searched_too(strategy):
    squares = [[[(x_m, 0), (x_m + 200, 0), (x_m + 200, 200), (x_m, 200)]] for x_m in (0, 600)]
    settings = {
        "strategy": strategy,
        "area": {"size_m": None, "polygons_m": squares, "transit": True},
        "area.no_fly_m": [[(300, -100), (500, -100), (500, 300), (300, 300)]],
        "subject.last_seen_m": None,
        "subject.segments": [
            {"polygon_m": each, "weight": weight} for each, weight in zip(squares, (9, 1), strict=True)
        ],
        "team.home_m": [-200, 100],
        "duration_s": 900,
    }
    assert success(settings) > 0.98


def test_false_alarms_are_looked_at_and_end_nothing():
    recorder = small_search(NOBODY, {"sensor.false_alarms": 0.05}).run()
    assert recorder.figures()["sightings"] > 3
    assert (recorder.finds, recorder.time_s, recorder.figures()["time_to_find_s"]) == ([], 400, 400)


def test_a_teammate_takes_the_second_look_for_one_that_must_go_home():
    vehicles = [
        {"start_m": [400, 0], "heading_deg": 180, "endurance_s": 130, "home_m": [0, 0]},
        {"start_m": [-300, 0]},
    ]
    mission = small_search(
        {"team.vehicles": vehicles, "world.subject.at_m": [200, 0], "team.turnaround_s": 1000}
    )
    recorder = mission.run()
    ((time_s, find),) = recorder.finds
    there_m = recorder.poses()["uav_1"][round(time_s / 2), 1:3]
    assert find.name.startswith("uav_0")
    assert math.dist(there_m, (200, 0)) < 60
    assert time_s < 100


def test_a_sighting_on_the_last_way_home_is_confirmed_with_the_reserve_intact():
    team = {"count": 1, "endurance_s": 500, "home_m": [-200, 0], "vehicles": [{"start_m": [800, 0]}]}
    settings = {"strategy": "spiral", "team": team, "area.size_m": 3000, "subject.last_seen_m": [800, 0]}
    poses = small_search(NOBODY, settings).run().poses()["uav_0"]
    mission = small_search(
        settings, {"world.subject.at_m": poses[np.abs(poses[:, 1] - 200).argmin(), 1:3].tolist()}
    )
    (host, recorder), charges = mission.start(), []
    host.tap(Channel(Battery, "uav_0"), charges)
    list(host.steps())
    assert recorder.figures()["found"]
    assert min(each.charge for each in charges) >= 0.2


def test_a_lossy_radio_costs_little_and_a_dead_one_does_not_stop_the_search():
    whole = success(BATTERIES)
    assert success(BATTERIES, {"link.loss": 0.4, "link.delay_s": 1}) > 0.93 * whole
    assert (
        success(BATTERIES, {"link.outages": [{"start_s": 0, "end_s": 1e4, "nodes": ["planner"]}]})
        > 0.8 * whole
    )


def test_rescue_gives_a_lost_uavs_ground_to_the_others():
    """With no radio from the start, the planner never hears uav_1 and plans the richest ground for uav_0."""
    outage = {"link.outages": [{"start_s": 0, "end_s": 1e4, "nodes": ["uav_1"]}]}
    assert success(outage) >= 0.98 * success({"team.count": 1})


def test_only_the_recorder_hears_the_truth_and_the_briefing_is_the_same_for_any_subject():
    mission = small_search({"world.subject.last_seen_m": [300, 300], "world.subject.speed_mps": 1})
    readers = {node.name for node, task in mission.graph().tasks() if Channel(SubjectTruth) in task.reads}
    assert readers == {"recorder"}
    assert np.array_equal(mission.briefing.subject.chances, small_search().briefing.subject.chances)
    assert mission.briefing.subject.speed_mps == 0
    starts_m = np.vstack([mission.variant("rescue", seed).person().at(0.0) for seed in range(200)])
    assert np.median(starts_m, axis=0) == pytest.approx([300, 300], abs=70)


def test_after_a_false_find_the_status_gives_the_time_and_place_of_the_true_one():
    recorder, header, subject_m = small_search().recorder(), Header(120.0, "uav_0", 0), np.array([300.0, 0.0])
    recorder.keeps_frames = False
    finds = (
        Sighting("rock", 60.0, -300.0, 0.0, 5.0, 0.99, True),
        Sighting("person", 120.0, *subject_m, 5.0, 0.99, True),
    )
    update = SearchUpdate(header, Flight(0.0, 0.0, 0.0), (), finds, True, False, 1, 100.0, 0.0, 0.0)
    recorder.record(
        120.0, Inbox({SubjectTruth: [SubjectTruth(header, subject_m[None])], SearchUpdate: [update]})
    )
    assert (recorder.figures()["false_finds"], recorder.figures()["time_to_find_s"]) == (1, 120)
    assert f"after 2.0 min at {place_in_words(None, subject_m)}" in recorder.scene.status()
