from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
import shapely

from coop_search.core.palette import TROUBLE, rgb_of
from coop_search.core.scene import CIRCLE, Label, Labels, Lines, Notice, Scene, Vehicles, VehicleState
from coop_search.jobs.loading import open_mission
from coop_search.ros.views import panels
from coop_search.ros.views.drawing import MOST_LABELS, MapPainter
from coop_search.ros.views.page import HEIGHT, MAP_LEFT, MAP_SIDE, MAP_TOP, WIDTH, Mesh, Page, Text, width_of

STRIP = shapely.box(MAP_LEFT, MAP_TOP + 1.03 * MAP_SIDE, MAP_LEFT + MAP_SIDE, HEIGHT)


def scene_of(count, troubles=(), notices=(), layers=(), spread_m=150):
    places_m = 500 + np.random.default_rng(0).uniform(-spread_m, spread_m, (count, 2))
    paths = {f"uav_{index}": np.array([[0, *place_m, 1]]) for index, place_m in enumerate(places_m)}
    team = {name: VehicleState("searching", 0.5, 3.2, "silent" * (name in troubles)) for name in paths}
    layers = (*layers, Vehicles("vehicles"))
    return Scene("", (0, 0, 1000, 1000), layers, paths.copy, team=team.copy, notices=lambda: notices)


def texts(parts):
    return [part.text for part in parts if isinstance(part, Text)]


def reds(parts):
    return {part.name for part in parts if isinstance(part, Mesh) and tuple(part.rgba[:3]) == rgb_of(TROUBLE)}


def box_of(part):
    if isinstance(part, Mesh):
        return shapely.MultiPoint(part.triangles.reshape(-1, 2)).envelope
    (x, y), width = part.place, width_of(part.text, part.size)
    left = x - part.centred * width / 2
    return shapely.box(left, y - part.size / 2, left + width, y + part.size / 2)


def test_trouble_is_red_and_named_at_the_vehicle_and_in_the_list():
    scene = scene_of(3, ["uav_1"])
    on_map, listed = MapPainter(scene).draw(scene.layers), panels.team(scene)
    assert reds(on_map) == reds(listed) == {"uav_1"}
    assert texts(on_map) == ["uav_0", "uav_1: silent", "uav_2"]
    assert {"uav_0", "searching", "50%", "3 s", "! silent"} <= {*texts(listed)}


def test_a_team_too_large_for_the_list_shows_those_in_trouble_and_the_newest_notice():
    notices = [*[Notice("an old order " * 30)] * 5, Notice("refused", is_warning=True)]
    listed = panels.team(scene_of(100, ["uav_99"], notices))
    assert reds(listed) == {"uav_99", "notices"}
    assert {"refused", "80 more, 0 in trouble"} <= {*texts(listed)}
    assert all(shapely.box(0, 0, WIDTH, HEIGHT).contains(box_of(part).centroid) for part in listed)


def test_the_list_heads_no_empty_column_and_claims_no_state_after_the_end():
    scene = scene_of(1)
    assert texts(panels.team(scene))[:5] == ["Team", "Battery", "", "Heard", "State"]
    robots = replace(scene, team=lambda: {"robot_0": VehicleState("searching", None, 0)})
    assert texts(panels.team(robots, is_over=True))[:5] == ["Team", "", "", "Heard", "Last reported state"]


def test_no_name_or_label_covers_an_arrow_or_another():
    labels = Labels("finds", lambda: [Label(500, 500, "found, 99%"), Label(502, 500, "40%")])
    scene = scene_of(12, layers=[labels])
    parts = MapPainter(scene).draw(scene.layers[::-1])
    words = [box_of(part) for part in parts if isinstance(part, Text)]
    arrows = [box_of(part).centroid.buffer(6) for part in parts if part.level == 2.5]
    assert (len(words), len(arrows)) == (14, 12)
    assert not any(one.intersects(other) for one, other in combinations(words, 2))
    assert not shapely.union_all(words).intersects(shapely.union_all(arrows))


def test_a_name_moves_off_a_find():
    labels = Labels("finds", lambda: [Label(500, 535, "found")])
    scene = scene_of(1, layers=[labels], spread_m=0)
    painter, find = MapPainter(scene), shapely.Point(Page.of(scene).pixels(np.array([500, 535])))
    first, _, second = (painter.draw([scene.layers[index]])[-1] for index in (1, 0, 1))
    assert box_of(first).contains(find)
    assert box_of(second).distance(find) > 10


def test_a_crowd_gets_a_few_labels():
    places_m = np.random.default_rng(0).uniform(0, 1000, (1000, 2))
    layer = Labels("ids", lambda: [Label(*place_m, "1:23") for place_m in places_m])
    assert 30 < len(texts(MapPainter(scene_of(1, layers=[layer])).draw([layer]))) <= MOST_LABELS


def test_roads_zones_and_circles_end_at_the_map_so_the_strip_under_it_stays_free():
    road = Lines("roads", lambda: [np.array([(500, -900), (500, 500)])], fixed=True)
    zone = Lines("zones", lambda: [np.add((500, y_m), 300 * CIRCLE) for y_m in (0, -900)], filled=True)
    circle = Lines("radius", lambda: [500 + 600 * CIRCLE], dashed=True)
    scene = scene_of(16, layers=[road, zone, circle], spread_m=500)
    painter = MapPainter(scene)
    parts = [*painter.draw(scene.layers), *panels.team(scene), *panels.legend(scene, painter.drawn, {})]
    assert painter.drawn == {"roads", "zones", "radius", "vehicles"}
    assert not any(STRIP.intersects(box_of(part)) for part in parts)


@pytest.mark.parametrize(
    ("scenario", "settings", "expected"),
    [
        (
            "sparse",
            {"area.no_fly_m": [[[300, 300], [700, 300], [700, 800]]]},
            {"no-fly zones", "targets", "1 km"},
        ),
        ("hiker", {"area.size_m": 1000}, {"home", "footprints", "last seen", "not yet found", "200 m"}),
        ("building", {}, {"walls", "target source", "5 m"}),
    ],
)
def test_each_job_is_drawn_with_a_legend_and_its_maps_under_its_lines(scenario, settings, expected):
    host, recorder = open_mission(scenario, settings).start()
    host.run_step(20)
    scene, painter = recorder.scene, MapPainter(recorder.scene)
    parts = painter.draw([layer for layer in scene.layers if layer.shown])
    assert expected <= {*texts(panels.legend(scene, painter.drawn, painter.tops))}
    assert {*scene.paths()} <= {text.partition(":")[0] for text in texts(parts)}
    maps = [part.level for part in parts if part.name in painter.tops]
    assert max(maps) < min(part.level for part in parts if part.name not in painter.tops)


@pytest.mark.parametrize(("scenario", "settings"), [("sparse", {}), ("hiker", {"area.size_m": 1000})])
def test_a_recalled_vehicle_shows_no_plan(scenario, settings):
    orders = [{"at_s": 60, "kind": "recall", "vehicle": "uav_0"}]
    host, recorder = open_mission(scenario, settings | {"team.count": 2, "orders": orders}).start()
    plans = next(layer for layer in recorder.scene.layers if layer.name == "planned paths")
    has_plan = {}
    for _ in host.steps():
        has_plan[recorder.time_s] = [len(line_m) > 0 for line_m in plans.read()]
        if recorder.time_s >= 70:
            break
    assert (has_plan[58], has_plan[70]) == ([True, True], [False, True])
