"""The planner's parts against brute force."""

from itertools import pairwise

import numpy as np
import pytest
import shapely

from coop_search.jobs.loading import open_mission
from coop_search.models.site.grid import Grid, footprint_cells
from coop_search.targets.forecast.cover import bits_sum, clear_disc, disc_sum, running_sums
from coop_search.targets.forecast.lattice import Lattice
from coop_search.targets.forecast.tour import SensorReach, Waypoints, best_tours, follow

BLOCKS = Grid(-2500.0, -2500.0, 200.0, 25, 25)
U_SHAPE = [
    (-2500, -2500),
    (2500, -2500),
    (2500, 2500),
    (100, 2500),
    (100, -1000),
    (-100, -1000),
    (-100, 2500),
    (-2500, 2500),
]


def lattice_of(**overrides):
    briefing = open_mission("sparse", overrides).briefing
    return Lattice(briefing, briefing.team["uav_0"], 400.0), briefing


@pytest.mark.parametrize("seed", range(5))
def test_sums_of_set_bits(seed):
    random = np.random.default_rng(seed)
    layer, chosen = random.random((1, 58)), random.random(58) < 0.6
    bits = sum(1 << int(column) for column in np.flatnonzero(chosen))
    assert bits_sum(running_sums(layer), 0, bits) == pytest.approx(layer[0, chosen].sum())


@pytest.mark.parametrize("seed", range(8))
def test_a_disc_holds_its_share_of_each_cell(seed):
    random = np.random.default_rng(seed)
    layer, centre_m = random.random(BLOCKS.shape), random.uniform(-2500, 2500, 2)
    squares = shapely.buffer(shapely.points(BLOCKS.centres_m()), 100, cap_style="square")
    shares = shapely.area(shapely.intersection(squares, shapely.Point(centre_m).buffer(650, 64))) / 200**2
    exact = shares @ layer.ravel()
    assert disc_sum(BLOCKS, running_sums(layer), *centre_m, 650.0) == pytest.approx(exact, rel=0.03)
    left = layer.copy()
    clear_disc(BLOCKS, left, *centre_m, 650.0)
    assert layer.sum() - left.sum() == pytest.approx(exact, rel=0.03)


def test_no_hop_crosses_a_wall_and_the_way_round_it_is_found():
    lattice, briefing = lattice_of(**{"area.polygons_m": [[U_SHAPE]]})
    starts, sides = np.nonzero(lattice.neighbours >= 0)
    ends = lattice.neighbours[starts, sides]
    hops = shapely.linestrings(np.stack([lattice.places_m[starts], lattice.places_m[ends]], axis=1))
    assert shapely.covers(briefing.area.shape, hops).all()
    assert (lattice.neighbours[ends, (sides + 3) % 6] == starts).all()
    across = lattice.around(400, 2000, 0)[0][0]
    assert 6000 < 400 * lattice.hops_from(-400, 2000)[across] < 9000


def every_tour(neighbours, start, steps):
    tours = [[start]]
    for _ in range(steps - 1):
        tours = [
            [*tour, onward] for tour in tours for onward in (tour[-1], *neighbours[tour[-1]]) if onward >= 0
        ]
    return tours


@pytest.mark.parametrize("seed", range(3))
def test_tours_are_the_best_for_watching_and_pay_once_for_exploring(seed):
    random, steps = np.random.default_rng(seed), 5
    lattice, _ = lattice_of()
    found, _, neighbours = lattice.around(0.0, 0.0, steps)
    waypoints = Waypoints(lattice.places_m[found], neighbours, np.full(steps, len(found)))
    rates, explore = random.random((steps, len(found))), random.random(BLOCKS.shape)
    weights, reach = np.stack([random.random(steps), np.ones(steps)]), SensorReach(650.0, 600.0, 0.0)

    def watched(tour):
        return weights[0] @ rates[np.arange(steps), tour]

    def earned(tour):
        blocks = np.unique(
            np.concatenate([footprint_cells(BLOCKS, *waypoints.places_m[at], 600.0) for at in tour])
        )
        return watched(tour) + explore.ravel()[blocks].sum()

    candidates = every_tour(neighbours, 0, steps)
    watching = best_tours(BLOCKS, 0 * explore, waypoints, reach, rates, weights, 0 * rates)
    assert watching.values[0] == pytest.approx(max(map(watched, candidates)))

    exploring = best_tours(BLOCKS, explore, waypoints, reach, rates, weights, 0 * rates)
    tour = follow(exploring.onward, 0)
    assert all(onward == at or onward in neighbours[at] for at, onward in pairwise(tour))
    assert exploring.values[0] == pytest.approx(earned(tour))
    assert earned(tour) > 0.95 * max(map(earned, candidates))
