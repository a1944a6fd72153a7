import numpy as np
import pytest
import shapely
from random_floors import CELL_M, least_gap_m, obstacles_of, random_solid

from coop_search.models.site.cell_mask import NO_WALLS, walls_between, walls_between_all
from coop_search.models.site.floor_plan import FloorPlan
from coop_search.models.site.routes import Router

CORNER_M, BERTH_M = (-3.0, 2.0), 0.25


def plan_of(solid, berth_m=BERTH_M):
    return FloorPlan(solid, np.zeros_like(solid), CORNER_M, CELL_M, berth_m)


def shape_of(cells):
    corners = np.argwhere(cells)[:, ::-1]
    shape = shapely.coverage_union_all(shapely.box(*corners.T, *(corners + 1).T)).simplify(0)
    return shapely.transform(shape, lambda points: points * CELL_M + CORNER_M)


def test_the_thickness_of_walls_is_that_which_shapely_cuts():
    floor = plan_of(random_solid(0))
    starts_m, ends_m = CORNER_M + np.random.default_rng(0).random((2, 12, 2)) * floor.size_m
    counts, thickness_m = walls_between_all(floor.walls, starts_m, ends_m)
    lines = shapely.linestrings(np.stack(np.broadcast_arrays(starts_m[:, None], ends_m), axis=2))
    assert thickness_m == pytest.approx(shapely.length(shape_of(floor.solid).intersection(lines)), abs=1e-6)
    assert (counts == walls_between_all(floor.walls, ends_m, starts_m)[0].T).all()
    in_sides = floor.walls.rescaled(CORNER_M, 20.0), (starts_m - CORNER_M) / 20, (ends_m - CORNER_M) / 20
    assert (counts == walls_between_all(*in_sides)[0]).all()


def test_stripes_count_as_one_wall():
    solid = np.zeros((3, 100), bool)
    solid[:, [10, 12, 14, 60]] = True
    assert walls_between(plan_of(solid).walls, -3.0, 2.07, 2.0, 2.07) == (2, pytest.approx(0.2))
    assert walls_between(plan_of(solid).walls, -2.0, 2.07, -2.0, 2.07) == (0, 0)
    assert walls_between(NO_WALLS, 0.0, 0.0, 5.0, 5.0) == (0, 0)


def test_routes_are_as_short_as_the_visibility_graphs():
    floor = plan_of(random_solid(3)[:200, :200] | np.pad(np.zeros((198, 198), bool), 1, constant_values=True))
    in_mm = shapely.transform(shape_of(floor.reachable.depth > 0).simplify(0.04), lambda points: points * 1e3)
    router, ends_m = Router(in_mm), floor.random_m(np.random.default_rng(1), 60).reshape(-1, 2, 2)
    routes_mm = [router.route_m(*(router.nearest_m(end_m * 1e3) for end_m in pair_m)) for pair_m in ends_m]
    exact_m = np.array([shapely.LineString(route_mm).length / 1e3 for route_mm in routes_mm])
    assert (exact_m > 1.3 * np.hypot(*(ends_m[:, 0] - ends_m[:, 1]).T)).any()
    lengths_m = np.array([floor.route_length_m(*pair_m) for pair_m in ends_m])
    assert lengths_m == pytest.approx(exact_m, rel=0.05)  # one passes a table on the longer side
    assert lengths_m.sum() == pytest.approx(exact_m.sum(), rel=0.005)
    rough_m = np.array([floor.distances_m(start_m, [end_m])[0] for start_m, end_m in ends_m])
    assert rough_m == pytest.approx(exact_m, abs=1.5)


@pytest.mark.parametrize("seed", range(4))
def test_routes_keep_their_berth_in_clutter(seed):
    random = np.random.default_rng(seed)
    solid = random_solid(seed)
    floor = plan_of(solid | (random.random(solid.shape) < 0.002), 0.17)
    obstacles = obstacles_of(floor)
    for start_m, goal_m in floor.random_m(random, 80).reshape(-1, 2, 2):
        route_m = floor.route_m(start_m, goal_m)
        assert (route_m[[0, -1]] == [start_m, goal_m]).all()
        assert least_gap_m(obstacles, route_m) >= 0.17 - 1e-5
