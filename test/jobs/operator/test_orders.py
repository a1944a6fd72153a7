"""Each kind of order, by what the vehicles then do."""

import math

import numpy as np
import polars as pl
import pytest
import shapely
from searches import NOBODY, small_search

from coop_search.core.errors import InputError
from coop_search.core.order_settings import OrderSettings
from coop_search.jobs.loading import open_mission
from coop_search.jobs.operator.rules import UnsafeOrderError

QUADS = {"team.kind": "multirotor", "area.size_m": 1000, "sensor.radius_m": 60}
BATTERIES = {"team.endurance_s": 600, "team.turnaround_s": 20, "team.home_m": [-300, -300]}
SQUARE = [[-300, -300], [300, -300], [300, 300], [-300, 300]]


def order(at_s, kind, **settings):
    return {"at_s": at_s, "kind": kind, **settings}


def uav_search(*orders, **settings):
    return open_mission(
        "sparse",
        {"strategy": "uniform", "duration_s": 300, "area.size_m": 2500, "orders": list(orders)} | settings,
    )


def between(recorder, name, from_s=0, to_s=math.inf):
    poses = recorder.poses()[name]
    return poses[(poses[:, 0] >= from_s) & (poses[:, 0] <= to_s), 1:3]


def away_m(path_m, place_m):
    return np.hypot(*(path_m - place_m).T)


def refusals(recorder):
    return [each.refusal for each in recorder.desk.log]


def advance(mission, steps):
    host, recorder = mission.start()
    run = host.steps()
    for _ in range(steps):
        next(run)
    return run, recorder


@pytest.mark.parametrize(
    ("settings", "place_m"),
    [
        ({}, (900, -900)),
        ({"sensor.radius_m": 40}, (0, 600)),
        (QUADS, (400, 350)),
        (QUADS | {"sensor": {"kind": "camera", "tilt_deg": 50}}, (-300, 350)),
    ],
)
def test_a_look_gets_the_place_in_view_and_then_the_search_goes_on(settings, place_m):
    mission = uav_search(order(10, "look", vehicle="uav_1", place_m=place_m), **settings)
    host, recorder = mission.start()
    sensor, seen_s, states = mission.briefing.team["uav_1"].sensor, [], []
    for _ in host.steps():
        states.append(recorder.watch.state_of("uav_1").activity)
        if shapely.contains_xy(shapely.Polygon(sensor.outline_m(recorder.views["uav_1"])), *place_m):
            seen_s.append(states[-1])
    assert seen_s.count("looking at a point") >= 2
    assert states[-1] == "searching"
    assert recorder.scene.notices()[0].text == "#1 look uav_1: done"


def test_a_look_goes_to_the_nearest_vehicle_that_is_free():
    _, recorder = advance(uav_search(), 20)
    place_m = recorder.states["uav_1"].position_m[:2]
    given = [recorder.desk.give(OrderSettings(kind="look", place_m=place_m))[0] for _ in range(2)]
    assert [each.order.vehicle for each in given] == ["uav_1", "uav_0"]


@pytest.mark.parametrize("strategy", ["uniform", "forecast", "lawnmower", "chaser"])
@pytest.mark.parametrize("more", [{}, {"planner.aboard": True, "link.loss": 0.3}])
def test_every_strategy_keeps_out_of_a_zone_and_searches_on(strategy, more):
    zone = shapely.Polygon(1.5 * np.array(SQUARE))
    mission = uav_search(order(20, "no-fly", corners_m=zone.exterior.coords[:-1]), strategy=strategy, **more)
    recorder = mission.run()
    for name in mission.briefing.team:
        path_m = between(recorder, name, 70)
        assert zone.distance(shapely.LineString(path_m)) > 20
        assert mission.briefing.area.contains(path_m).all()
    assert (
        max(np.ptp(between(recorder, name, 70), axis=0).max() for name in mission.briefing.team) > 600
    )  # two circles


def test_a_lifted_zone_is_flown_again():
    orders = (
        order(0, "no-fly", corners_m=SQUARE),
        order(200, "lift", place_m=[0, 0]),
        order(200, "look", place_m=[0, 0]),
    )
    recorder = uav_search(*orders).run()
    assert min(away_m(between(recorder, name, 200), (0, 0)).min() for name in recorder.states) < 50
    assert not recorder.desk.standing.zones


@pytest.mark.parametrize("strategy", ["gp", "forecast"])
def test_marks_change_how_long_a_place_is_watched(strategy):
    def near_s(place_m, *kinds):
        marks = [order(0, kind, place_m=place_m, radius_m=400) for kind in kinds]
        recorder = open_mission(
            "chatsworth", {"strategy": strategy, "duration_s": 300, "orders": marks}
        ).run()
        paths_m = np.vstack([between(recorder, name, 60) for name in recorder.states])
        return (away_m(paths_m, place_m) < 400).sum(), np.median(
            between(recorder, "uav_0", 60), axis=0
        ).tolist()

    usual_s, favourite_m = near_s([700, -700])
    assert near_s([700, -700], "likely")[0] > 2 * usual_s + 20
    assert near_s(favourite_m, "cleared")[0] < near_s(favourite_m)[0] / 2


@pytest.mark.parametrize("settings", [{}, QUADS, BATTERIES, QUADS | BATTERIES])
def test_a_recalled_uav_stays_home_until_it_is_released(settings):
    mission = uav_search(
        order(60, "recall", vehicle="uav_0"), order(350, "release"), duration_s=700, **settings
    )
    recorder, uav = mission.run(), mission.briefing.team["uav_0"]
    home_m = uav.base.home_m if uav.base else between(recorder, "uav_0")[0]
    near_m = 10 if uav.motion.hovers else 5 * uav.motion.turn_radius_m()
    assert away_m(between(recorder, "uav_0", 220, 350), home_m).max() < near_m
    assert away_m(between(recorder, "uav_0", 350), home_m).max() > near_m + 100
    assert refusals(recorder) == ["", ""]


def test_a_recalled_uav_shows_no_plan_and_only_it_can_be_released():
    _, recorder = advance(uav_search(order(10, "recall", vehicle="uav_0")), 20)
    (plans,) = (layer for layer in recorder.scene.layers if layer.name == "planned paths")
    assert [len(plan_m) > 0 for plan_m in plans.read()] == [False, True]
    (logged,) = recorder.desk.give(OrderSettings(kind="release", vehicle="uav_1"))
    assert logged.refusal == "uav_1 is neither recalled nor sent to look"


def test_the_way_home_leads_round_a_new_zone_in_time():
    wall = [[-600, -50], [300, -50], [300, 50], [-600, 50]]
    orders = order(0, "look", place_m=[-300, 350], stay_s=1000), order(180, "no-fly", corners_m=wall)
    mission = uav_search(*orders, duration_s=900, **QUADS | BATTERIES | {"team.count": 1})
    host, recorder = mission.start()
    charges = [recorder.watch.state_of("uav_0").charge or 1 for _ in host.steps()]
    assert refusals(recorder) == ["", ""]
    assert 0.2 <= min(charges) < 0.4
    assert shapely.LineString(between(recorder, "uav_0", 180)).distance(shapely.Polygon(wall)) > 20


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ({"kind": "look", "place_m": (2000, 0)}, "cannot see that place"),
        ({"kind": "no-fly", "place_m": (-300, -300)}, "too near uav_0's home"),
        ({"kind": "no-fly", "place_m": (0, 0), "radius_m": 5000}, "covers the whole area"),
        (
            {"kind": "no-fly", "corners_m": [(-480, -480), (480, -480), (480, 480), (-480, 480)]},
            "no room to turn",
        ),
        (
            {"kind": "no-fly", "corners_m": [(-600, 0), (600, 0), (600, 50), (-600, 50)]},
            "shut uav_0 off from home",
        ),
        (
            {"kind": "no-fly", "corners_m": [(-600, 0), (400, 0), (400, 50), (-600, 50)]},
            "battery would not last",
        ),
        ({"kind": "no-fly", "corners_m": [(0, 0), (99, 99), (99, 0), (0, 99)]}, "crosses itself"),
        ({"kind": "no-fly", "place_m": (5000, 0)}, "outside the area"),
        ({"kind": "lift", "place_m": (0, 0)}, "no zone was added there"),
        ({"kind": "likely", "place_m": (5000, 0)}, "outside the search area"),
    ],
)
def test_an_unsafe_order_is_refused_with_its_reason_and_never_sent(far_from_home, given, reason):
    (logged,) = far_from_home.desk.give(OrderSettings(**given))
    assert reason in logged.refusal
    assert far_from_home.scene.notices()[-1].is_warning
    assert len(far_from_home.desk.standing.orders) == 1


@pytest.fixture(scope="module")
def far_from_home():
    look = order(0, "look", place_m=[-400, 300], stay_s=1000)
    return advance(uav_search(look, duration_s=900, **QUADS | BATTERIES | {"team.count": 1}), 345)[1]


def test_a_mark_is_refused_by_a_strategy_that_would_ignore_it():
    recorder = uav_search(order(0, "likely", place_m=[0, 0]), strategy="lawnmower", duration_s=5).run()
    assert "takes no notice of marks" in refusals(recorder)[0]
    assert recorder.all_figures()["orders_refused"] == 1


@pytest.mark.parametrize(
    ("scenario", "given", "words"),
    [
        ("sparse", {"kind": "confirm", "place_m": [0, 0]}, "orders.0.*takes no confirm order"),
        ("sparse", {"kind": "recall", "vehicle": "uav_7"}, "uav_7 is no vehicle"),
        ("sparse", {"kind": "look", "place": [47, 8]}, "not georeferenced"),
        ("sparse", {"kind": "look"}, "needs exactly one of place_m, place"),
        ("sparse", {"kind": "recall", "radius_m": 5}, "recall takes no radius_m"),
        ("illumination", {"kind": "no-fly", "place_m": [0, 0]}, "use look, recall, release"),
    ],
)
def test_an_order_that_no_run_could_obey_is_an_error_in_the_scenario(scenario, given, words):
    with pytest.raises(InputError, match=words):
        open_mission(scenario, {"orders": [given]})


def test_a_place_in_degrees_is_the_same_place_in_metres():
    origin = {"area.origin.latitude_deg": 47.0, "area.origin.longitude_deg": 8.0}
    recorder = uav_search(order(0, "look", place="47.005 N, 8.01 E"), duration_s=5, **origin).run()
    assert recorder.desk.log[0].order.place_m == pytest.approx((760.5, 555.9), abs=1)


def test_an_order_gets_through_a_radio_that_loses_most_and_then_an_outage():
    link = {"loss": 0.7, "outages": [{"start_s": 5, "end_s": 40, "nodes": ["uav_0"]}]}
    host, recorder = uav_search(order(10, "recall", vehicle="uav_0"), link=link, duration_s=80).start()
    pictures = [(recorder.scene.notices(), recorder.scene.team()["uav_0"]) for _ in host.steps()]
    notices, state = pictures[35]
    assert notices[0].text.endswith("waiting for uav_0")
    assert (state.trouble, state.activity[:5], state.age_s > 30) == ("silent", "last:", True)
    assert 40 < recorder.desk.log[0].heard_s < 80
    assert "recalled" in {state.activity for _, state in pictures[40:]}


def test_a_teammate_passes_orders_to_a_uav_beyond_the_operators_range():
    vehicles = [{"start_m": [-300, 0]}, {"start_m": [300, 0]}]
    link = {"range_m": 750, "base_m": [-800, 0]}
    host, recorder = uav_search(
        order(0, "recall"), link=link, duration_s=10, **QUADS | {"team.vehicles": vehicles}
    ).start()
    assert any(host.runners["uav_1"].component.state == "recalled" for _ in host.steps())
    assert recorder.desk.awaited(recorder.desk.log[1].order) == ["uav_1"]


@pytest.mark.parametrize("node", ["uav_0", "planner", "recorder"])
def test_a_restarted_node_gets_the_orders_back(node):
    mission = uav_search(order(0, "no-fly", corners_m=SQUARE))
    host, recorder = mission.start()
    for step in host.steps():
        if step == 60:
            rebuilt = uav_search().hosted_graph().node(node).build()
            host.runners[node].component = rebuilt
    recorder = host.runners["recorder"].component
    assert [each.order.kind for each in recorder.desk.log] == ["no-fly"]
    assert shapely.Polygon(SQUARE).distance(shapely.LineString(between(recorder, "uav_0", 65))) > 20


def test_live_orders_are_logged_and_the_saved_scenario_repeats_them(save, tmp_path):
    mission = uav_search(order(50, "likely", place_m=[500, 500]), duration_s=90, **{"link.loss": 0.2})
    host, recorder = mission.start()
    live = {
        20: {"kind": "no-fly", "place_m": (0, 0), "radius_m": 300},
        30: {"kind": "look", "place_m": (5000, 0)},
        48: {"kind": "recall"},
        60: {"kind": "no-fly", "corners_m": [(600, 0), (900, 0), (900, 300)]},
    }
    for step in host.steps():
        if step in live:
            recorder.desk.give(OrderSettings(**live[step]))
    with pytest.raises(UnsafeOrderError, match="mission is over"):
        recorder.desk.give(OrderSettings(kind="release"))
    save(mission, recorder, tmp_path / "live")
    again = open_mission(tmp_path / "live/scenario.yaml")
    save(again, again.run(), tmp_path / "again")
    for name in ("vehicles.csv", "orders.csv", "summary.json", "scenario.yaml", "map.csv"):
        assert (tmp_path / "live" / name).read_bytes() == (tmp_path / "again" / name).read_bytes(), name
    table = pl.read_csv(tmp_path / "live/orders.csv")
    assert table["t"].to_list() == [22, 32, 50, 50, 50, 62]
    assert table["refusal"].is_not_null().to_list() == [False, True, False, False, False, False]
    resumed = mission.start()[1]
    resumed.resume(tmp_path / "live")
    assert resumed.desk.as_settings() == recorder.desk.as_settings()


def test_a_healthy_team_shows_no_trouble():
    for mission in (uav_search(**QUADS | BATTERIES), open_mission("illumination"), small_search()):
        host, recorder = mission.start()
        assert not {state.trouble for _ in host.steps() for state in recorder.scene.team().values()} - {""}


@pytest.mark.parametrize("strategy", ["rescue", "greedy", "lawnmower"])
def test_a_search_for_a_person_keeps_out_of_a_zone(strategy):
    zone = shapely.box(-150, 100, 250, 300)
    orders = [order(20, "no-fly", corners_m=zone.exterior.coords[:-1])]
    recorder = small_search(NOBODY, {"strategy": strategy, "orders": orders}).run()
    for name in recorder.states:
        path = shapely.LineString(between(recorder, name, 50))
        assert (path.distance(zone) > 20, path.length > 2500) == (True, True)


@pytest.mark.parametrize("strategy", ["rescue", "greedy"])
def test_a_likely_mark_leads_the_team_to_a_person_whom_it_would_miss(strategy):
    hidden = {"strategy": strategy, "duration_s": 200, "world.subject.at_m": [-480, 480]}
    clue = [order(30, "likely", place_m=[-470, 470], radius_m=60)]
    assert not small_search(hidden).run().figures()["found"]
    assert small_search(hidden, {"orders": clue}).run().figures()["found"]


def test_marks_move_probability_by_bayes_rule_and_earn_no_success():
    def before_and_after(mark):
        run, recorder = advance(small_search(NOBODY, {"orders": [order(0, "recall")]}), 40)
        circle = away_m(recorder.briefing.grid.centres_m(), (400, 0)) <= 100
        shares = [recorder.belief.remaining().ravel()[circle].sum(), recorder.belief.success]
        recorder.desk.give(OrderSettings(place_m=(400, 0), radius_m=100, **mark))
        next(run), next(run)
        assert recorder.belief.success == pytest.approx(shares[1], abs=1e-3)
        return shares[0], recorder.belief.remaining().ravel()[circle].sum()

    before, after = before_and_after({"kind": "cleared", "probability": 0.8})
    assert after == pytest.approx(0.2 * before / (1 - 0.8 * before), rel=0.01)
    before, after = before_and_after({"kind": "likely"})
    assert after == pytest.approx(0.5 + 0.5 * before, rel=0.01)


def until(condition, mission):
    host, recorder = mission.start()
    run = host.steps()
    assert any(condition(recorder) for _ in run)
    return run, recorder


def test_a_dismissed_find_is_no_find_and_the_search_goes_on():
    mission = small_search({"world.subject.at_m": [100, 100], "team.endurance_s": 1500, "duration_s": 900})
    run, recorder = until(lambda recorder: recorder.finds, mission)
    found_s = recorder.time_s
    recorder.desk.give(OrderSettings(kind="dismiss", place_m=(120, 90)))
    list(run)
    assert (recorder.finds, recorder.figures()["found"]) == ([], False)
    assert recorder.time_s > 800
    assert all(shapely.LineString(between(recorder, name, found_s)).length > 4000 for name in recorder.states)


def test_a_confirmed_sighting_is_a_find_even_if_the_operator_is_wrong():
    mission = small_search(NOBODY, {"sensor.false_alarms": 0.05})
    run, recorder = until(lambda recorder: recorder.open_sightings(), mission)
    (logged,) = recorder.desk.give(OrderSettings(kind="confirm", place_m=(5000, 0)))
    assert "no sighting or find within 60 m" in logged.refusal
    place_m, confirmed_s = recorder.open_sightings()[0].place_m, recorder.time_s
    recorder.desk.give(OrderSettings(kind="confirm", place_m=place_m))
    list(run)
    assert [find.place_m for _, find in recorder.finds] == [place_m]
    assert (recorder.figures()["false_finds"], recorder.figures()["found"]) == (1, False)
    assert recorder.time_s < confirmed_s + 12


def test_robots_look_and_are_recalled_and_the_rest_find_the_source():
    mission = open_mission("illumination")
    (west_m, south_m, east_m, north_m), first, second = (
        mission.briefing.bounds_m,
        *mission.briefing.robots[:2],
    )
    corner_m = [0.9 * west_m + 0.1 * east_m, 0.9 * south_m + 0.1 * north_m]
    orders = [order(0, "look", vehicle=first, place_m=corner_m), order(5, "recall", vehicle=second)]
    recorder = open_mission("illumination", {"orders": orders}).run()
    assert away_m(between(recorder, first), corner_m).min() < mission.briefing.stride_m
    assert math.dist(*between(recorder, second)[[0, -1]]) < mission.briefing.stride_m
    assert recorder.figures()["success"]


def test_a_wholly_recalled_team_of_robots_waits_for_its_release():
    recorder = open_mission("illumination", {"orders": [order(3, "recall"), order(40, "release")]}).run()
    assert all(np.ptp(between(recorder, name, 20, 40), axis=0).max() < 1e-6 for name in recorder.states)
    assert recorder.figures()["success"]


def test_a_robot_is_not_sent_into_a_wall():
    mission = open_mission("building")
    floor = mission.briefing.floor
    wall_m = (
        np.argwhere(floor.solid)[len(np.argwhere(floor.solid)) // 2, ::-1] + 0.5
    ) * floor.cell_m + mission.briefing.corner_m
    (logged,) = advance(mission, 2)[1].desk.give(OrderSettings(kind="look", place_m=wall_m.tolist()))
    assert "no robot can drive there" in logged.refusal
