"""The annealer and the fitting, against plain computations of the same things."""

import itertools
import math

import numpy as np
import pytest
import shapely
from scipy.spatial import KDTree

from coop_search.models.site.grid import Grid
from coop_search.models.site.routes import Router
from coop_search.rescue.planning.annealing import Cooling, anneal
from coop_search.rescue.planning.first_tours import grow_tours
from coop_search.rescue.planning.legs import STOP, Detours, detour_m
from coop_search.rescue.planning.tours import TOUR
from coop_search.rescue.swath import cover_route, sweep_leg

pytestmark = pytest.mark.xdist_group("find")
OPEN = shapely.box(-1e4, -1e4, 1e4, 1e4)
WALLED = shapely.box(-600, -600, 600, 600) - shapely.box(100, -300, 150, 700)


def places_at(points_m, rewards):
    places = np.zeros(len(points_m), STOP)
    places["place"], places["reward"] = np.arange(len(places)), rewards
    places["x_m"], places["y_m"] = points_m.T
    return places


def annealed(points_m, rewards, homes, budget_m):
    """The last point is the start. Returns the tours, and the places that each visits."""
    places, base = places_at(points_m, rewards), len(points_m) - 1
    tours, stops = np.zeros(len(homes), TOUR), np.zeros((len(homes) + 2, len(places) + 3), STOP)
    tours["start"], tours["home"], tours["budget_m"] = base, np.where(homes, base, -1), budget_m
    tours["weight"], tours["fade_per_m"], tours["price_per_m"] = 2, 1 / budget_m, 1e-3
    detours = Detours.within(OPEN, places, 5.0)
    grow_tours(tours, stops[: len(tours)], places, detours, rewards > 0)
    nearest = np.ascontiguousarray(KDTree(points_m[:-1]).query(points_m, min(base, 10))[1])
    anneal(
        tours,
        stops,
        places,
        nearest,
        detours,
        Cooling(200_000, np.arange(len(tours)), (1.0, 0.01), (500.0, 30.0), 1e-5),
        0,
    )
    return tours, [stops["place"][row, :count].tolist() for row, count in enumerate(tours["count"])]


def plain_score(points_m, rewards, order, is_closed, budget_m):
    route_m = points_m[[*order, *order[:1] * is_closed]]
    along_m = np.append(0, np.hypot(*np.diff(route_m, axis=0).T).cumsum())
    return along_m[-1], rewards[order] @ (2 - along_m[: len(order)] / budget_m)


@pytest.mark.parametrize("seed", range(4))
def test_tours_share_no_place_keep_their_budgets_and_are_worth_what_they_say(seed):
    random = np.random.default_rng(seed)
    points_m, rewards = random.uniform(-500, 500, (150, 2)), np.append(random.random(149), 0)
    tours, orders = annealed(points_m, rewards, [True, False, True], 2000.0)
    visited = [place for order in orders for place in order[1:]]
    assert len(visited) == len(set(visited)) > 60
    for tour, order in zip(tours, orders, strict=True):
        plain = plain_score(points_m, rewards, order, bool(tour["home"] >= 0), 2000.0)
        assert (tour["length_m"], tour["value"]) == pytest.approx(plain)
        assert tour["length_m"] < 2030


@pytest.mark.parametrize("seed", range(4))
def test_a_small_tour_is_the_best_of_all(seed):
    random = np.random.default_rng(seed)
    points_m, rewards = random.uniform(-100, 100, (7, 2)), np.append(random.random(6) + 0.5, 0)
    tours, _ = annealed(points_m, rewards, [True], 2000.0)
    orders = ([6, *order] for order in itertools.permutations(range(6)))
    best = max(plain_score(points_m, rewards, order, True, 2000.0)[1] for order in orders)
    assert tours["value"][0] == pytest.approx(best, rel=0.002)


def test_detours_are_those_of_the_visibility_graph():
    points_m = np.random.default_rng(0).uniform(-590, 590, (40, 2))
    points_m = points_m[shapely.contains_xy(WALLED, points_m)]
    places, router = places_at(points_m, 0.0), Router(WALLED)
    detours, longest_m = Detours.within(WALLED, places, 1.0), 0.0
    for start, end in itertools.combinations(range(len(places)), 2):
        extra_m = detour_m(detours, places[start], places[end])
        shortest_m = shapely.LineString(router.route_m(points_m[start], points_m[end])).length
        assert math.dist(points_m[start], points_m[end]) + extra_m == pytest.approx(shortest_m, abs=2)
        longest_m = max(longest_m, extra_m)
    assert longest_m > 500


def test_a_route_covers_its_length_times_its_swath():
    grid, rewards = Grid(0.0, 0.0, 10.0, 100, 100), np.ones((100, 100))
    cover_route(
        grid, rewards, np.full((100, 100), 0.25), np.array([(100.0, 100), (400, 500), (900, 500)]), 33.0
    )
    assert (1 - rewards).sum() * 10**2 == pytest.approx(0.75 * 1000 * 66, rel=0.01)


def test_the_pull_on_a_legs_ends_is_the_gradient_of_what_it_collects():
    random, grid = np.random.default_rng(0), Grid(0.0, 0.0, 10.0, 40, 40)
    rewards, ones, ends_m = random.random((40, 40)), np.ones((40, 40)), np.array([(150.0, 163), (231, 207)])

    def collected(moved_m):
        sweep_leg(grid, rewards, ones, passes := np.zeros((40, 40)), moved_m, 33.0, np.empty((0, 2)))
        return (passes * rewards).sum()

    sweep_leg(grid, rewards, ones, np.zeros((40, 40)), ends_m, 33.0, pulls := np.zeros((2, 2)))
    slopes = [
        (collected(ends_m + step) - collected(ends_m - step)) / 2e-5
        for step in 1e-5 * np.eye(4).reshape(4, 2, 2)
    ]
    assert pulls.ravel() == pytest.approx(slopes, abs=1e-4)
