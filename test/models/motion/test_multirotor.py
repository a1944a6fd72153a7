import math

import numpy as np
import pytest
import shapely
from scipy.spatial.transform import Rotation

from coop_search.core.messages import Header
from coop_search.flying.navigation import Navigation
from coop_search.models.kinds import aircraft_of
from coop_search.models.motion.fence import Fence, line_clearance_m
from coop_search.models.motion.flight import GRAVITY_MPS2, Flight
from coop_search.models.settings import AircraftSettings
from coop_search.models.site.area import Area

QUAD = aircraft_of(AircraftSettings(kind="multirotor"))
SHAPE = shapely.Polygon([(0, 0), (600, 0), (600, 200), (250, 220), (600, 500), (0, 500)]) - shapely.box(
    100, 100, 102, 400
)


def test_it_moves_as_a_fine_integration_of_its_limits_does():
    random, flight = np.random.default_rng(0), Flight(0.0, 0.0, 0.0)
    place_m, velocity_mps = np.zeros(2), np.zeros(2)
    for wish_mps in random.uniform(-7, 7, (12, 2)):
        flight = QUAD.advance(flight, tuple(wish_mps), 2.0)
        for _ in range(1000):
            change_mps = wish_mps - velocity_mps
            change_mps *= min(1, 3 * 0.002 / max(np.hypot(*change_mps), 1e-12))
            place_m, velocity_mps = (
                place_m + (velocity_mps + change_mps / 2) * 0.002,
                velocity_mps + change_mps,
            )
        assert flight[:2] == pytest.approx(place_m, abs=1e-3)


@pytest.mark.parametrize(("wish_mps", "speed_mps"), [((-30, 0), 4), ((30, 0), 10), ((0, 30), 8), ((0, 0), 0)])
def test_wind_limits_its_ground_speed(wish_mps, speed_mps):
    flight = QUAD.advance(Flight(0.0, 0.0, 0.0, 0.0, 6.0, 0.0), tuple(map(float, wish_mps)), 20.0)
    assert math.hypot(flight.east_mps, flight.north_mps) == pytest.approx(speed_mps)


def test_it_leans_into_the_wind_and_tells_the_wind_from_that():
    random, flight, navigation = (
        np.random.default_rng(1),
        Flight(0.0, 0.0, 1.0, 0.0, 3.0, -4.0),
        Navigation(QUAD),
    )
    flight = QUAD.advance(flight, QUAD.idle, 1.0)
    up = Rotation.from_quat(QUAD.odometry(Header(0.0, "", 0), flight, 0.0).orientation).apply([0, 0, 1])
    assert up[:2] / up[2] == pytest.approx(np.array([-3, 4]) / 10 * math.tan(math.radians(15)))
    assert QUAD.limits.drag_per_s == pytest.approx(GRAVITY_MPS2 * math.tan(math.radians(15)) / 10)
    for step in range(30):
        navigation.note(QUAD.odometry(Header(float(step), "", step), flight, 0.0))
        assert navigation.at(step, 1.0)[4:6] == pytest.approx((3, -4))
        flight = QUAD.advance(flight, tuple(random.uniform(-9, 9, 2)), 1.0)


def test_a_line_s_clearance_is_shapely_s():
    random, fence = np.random.default_rng(2), Fence.around(Area(SHAPE), 10.0, 0.0)
    for start_m in Area(SHAPE).sample(300, random):
        line = shapely.LineString([start_m, start_m + random.normal(0, 60, 2)])
        found_m = line_clearance_m(fence, *line.coords[0], *line.coords[1]) + 10
        assert (
            found_m == pytest.approx(SHAPE.boundary.distance(line)) if SHAPE.contains(line) else found_m <= 0
        )


@pytest.mark.parametrize("step_s", [0.2, 1.0, 2.0])
def test_no_wish_takes_it_through_the_fence(step_s):
    random, flight, path_m = np.random.default_rng(3), Flight(50.0, 50.0, 0.0, 0.0, 4.0, 2.0), []
    fence = Fence.around(Area(SHAPE), 0.0, QUAD.check_gap_m(step_s))
    for wish_mps in random.normal(0, 20, (40, 2)):
        for _ in range(round(20 / step_s)):
            command = QUAD.guarded(flight, fence, tuple(wish_mps), step_s)
            path_m += [QUAD.advance(flight, command, share * step_s)[:2] for share in (0.25, 0.5, 0.75, 1.0)]
            flight = QUAD.advance(flight, command, step_s)
    assert SHAPE.contains(shapely.LineString(path_m))
    assert SHAPE.boundary.distance(shapely.LineString(path_m)) < 3
