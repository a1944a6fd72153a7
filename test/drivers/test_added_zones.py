"""A driver keeps out of the operator's zones by itself, whatever the search commands."""

import numpy as np
import pytest
import shapely

pytest.importorskip("jsbsim")
pytest.importorskip("pymavlink")

from rigs.bench import Bench

from coop_search.core.orders import Kind, Order


def zone_order(zone):
    return (Order(0.0, 1, Kind.NO_FLY, corners_m=np.array(zone.exterior.coords[:-1])),)


def path_of(bench):
    return shapely.LineString(np.array(bench.track)[:, :2])


@pytest.mark.parametrize("dialect", ["arduplane", "px4"])
def test_a_fixed_wing_that_is_told_to_fly_straight_turns_before_the_zone(dialect):
    bench = Bench(dialect).hand_over().run(5, 0.0)
    here_m, before_m = np.array(bench.track)[[-1, -6], :2]
    ahead_m = here_m + 700 * (here_m - before_m) / np.linalg.norm(here_m - before_m)
    zone = shapely.Point(ahead_m).buffer(200, quad_segs=3)
    bench.driver.steering.note_zones(zone_order(zone))
    assert 10 < path_of(bench.run(50, 0.0)).distance(zone) < 250


def test_a_multirotor_stops_at_the_zone_and_flies_on_once_it_is_lifted():
    bench, zone = Bench("arducopter", {"area.margin_m": 10}).hand_over(), shapely.box(100, -500, 150, 500)
    bench.driver.steering.note_zones(zone_order(zone))
    assert 8 < path_of(bench.run(30, (8.0, 0.0))).distance(zone) < 25
    bench.driver.steering.note_zones(())
    assert bench.run(15, (8.0, 0.0)).aircraft.place_m[0] > 150


def test_a_multirotor_that_a_zone_catches_is_let_out_and_not_in_again():
    bench, zone = Bench("arducopter", {"area.margin_m": 10}).hand_over(), shapely.box(-50, -500, 50, 500)
    bench.driver.steering.note_zones(zone_order(zone))
    assert bench.run(18, (8.0, 0.0)).aircraft.place_m[0] > 100
    assert bench.run(20, (-8.0, 0.0)).aircraft.place_m[0] > 58
