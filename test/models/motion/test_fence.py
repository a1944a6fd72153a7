import numpy as np
import pytest
import shapely
from random_areas import random_polygons_m, stays_inside

from coop_search.models.motion.fence import Fence, clearance_m
from coop_search.models.motion.fixed_wing.circling import escape_room_m, safe_bank_rad
from coop_search.models.motion.fixed_wing.model import FixedWing
from coop_search.models.motion.fixed_wing.turning import Airframe, fly
from coop_search.models.motion.flight import Flight
from coop_search.models.site.area import Area
from coop_search.models.site.settings import AreaSettings


def test_clearance_is_the_signed_distance_to_the_edge():
    area = Area.of(AreaSettings(polygons_m=random_polygons_m(0)))
    fence = Fence.around(area, 40.0, 30.0)
    points_m = np.random.default_rng(0).uniform(-2500, 2500, (300, 2))
    expected_m = shapely.distance(area.shape.boundary, shapely.points(points_m)) * (
        2 * area.contains(points_m) - 1
    )
    assert [clearance_m(fence, *point_m) for point_m in points_m] == pytest.approx(expected_m - 40, abs=1.0)


@pytest.mark.parametrize("wind_share", [0.0, 0.27, 0.5])
@pytest.mark.parametrize("seed", range(12))
def test_no_wish_takes_an_aircraft_out(seed, wind_share):
    random = np.random.default_rng(seed)
    area = Area.of(AreaSettings(polygons_m=random_polygons_m(seed)))
    airframe = Airframe(random.uniform(15, 32), random.uniform(0.5, 0.9), random.uniform(0.15, 1.5))
    step_s, angle = random.choice([0.5, 1.0, 2.0]), random.uniform(0, 7)
    fence = Fence.around(area, 25.0, FixedWing(*airframe).check_gap_m(step_s))
    wind_mps = wind_share * airframe.speed_mps * np.array([np.cos(angle), np.sin(angle)])
    starts = (Flight(*point_m, random.uniform(-3, 3), 0.0, *wind_mps) for point_m in area.sample(500, random))
    flight = next(start for start in starts if escape_room_m(start, airframe, fence, np.inf) >= 0)
    path_m = []
    for wish_rad in np.repeat(random.choice([-1, 0, 0, 0, 0.2, 1], 40) * airframe.max_bank_rad, 30):
        bank_rad = safe_bank_rad(flight, airframe, fence, wish_rad, step_s)
        for _ in range(3):
            flight = fly(flight, airframe, bank_rad, step_s / 3)
            path_m.append(flight[:2])
    assert stays_inside(area, path_m)


def test_an_aircraft_outside_comes_back():
    area, airframe = Area(shapely.box(-1000, -1000, 1000, 1000)), Airframe(30.0, 0.5, 0.8)
    fence, flight = Fence.around(area, 25.0, 30.0), Flight(1500.0, 300.0, 0.0)
    for _ in range(90):
        flight = fly(flight, airframe, safe_bank_rad(flight, airframe, fence, 0.0, 1.0), 1.0)
    assert escape_room_m(flight, airframe, fence, np.inf) >= 0
