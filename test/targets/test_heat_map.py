from collections import defaultdict

import numpy as np
import pytest

from coop_search.core.grid import Grid
from coop_search.core.messages import Header
from coop_search.core.uav_messages import Detections, Footprint
from coop_search.targets.cop import Cop
from coop_search.targets.heat_map import HeatCounter, HeatMap

GRID = Grid(0.0, 0.0, 100.0, 19, 21)
CORNERS_M = GRID.centres_m()[:, None] + 50 * np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])


def survey(steps, targets_of, seed=0):
    """The patches of three UAVs that jump about, and the paper's lists of counts."""
    random, patches, lists = np.random.default_rng(seed), [], defaultdict(list)
    counters = [HeatCounter(GRID, f"uav_{index}") for index in range(3)]
    for step in range(steps):
        footprints, targets_m = random.uniform((0, 0, 300), (2100, 1900, 700), (3, 3)), targets_of(random)
        for own, counter in enumerate(counters):
            seen_m = targets_m[np.hypot(*(targets_m - footprints[own, :2]).T) <= footprints[own, 2]]
            scan = Detections(
                Header(float(step), "", step), Footprint(*footprints[own]), 1.0, 0.0, seen_m, None
            )
            patches += counter.count(scan, footprints, own)
        counts = np.histogram2d(*targets_m.T[::-1], GRID.shape, [(0, 1900), (0, 2100)])[0].ravel()
        whole = [(np.linalg.norm(CORNERS_M - each[:2], axis=2) <= each[2]).all(axis=1) for each in footprints]
        for cell in np.flatnonzero(np.any(whole, axis=0)):
            lists[cell].append(counts[cell])
    return patches, lists


def merged(patches):
    heat = HeatMap(GRID)
    heat.replace(Cop().merge_patches(patches))
    return heat


def scattered(random):
    return random.uniform(0, (2100, 1900), (150, 2))


def test_running_sums_give_equations_1_and_2_and_overlaps_count_once():
    patches, lists = survey(40, scattered)
    heat = merged(patches)
    mean, variance = heat.moments(np.arange(GRID.size), (0.0, 3.0))
    assert heat.looks.tolist() == [len(lists[cell]) for cell in range(GRID.size)]
    assert mean == pytest.approx([np.mean([0, 3, *lists[cell]]) for cell in range(GRID.size)])
    assert variance == pytest.approx([np.var([0, 3, *lists[cell]]) for cell in range(GRID.size)])
    assert heat.density() == pytest.approx([np.mean(lists[cell] or [0]) for cell in range(GRID.size)])


def test_the_footprints_edge_biases_no_cell():
    heat = merged(survey(60, lambda _: GRID.centres_m() + np.array([49, -49]))[0])
    assert set(heat.density()[heat.looks > 0]) == {1.0}


@pytest.mark.parametrize("seed", range(3))
def test_patches_merge_in_any_order_with_gaps_and_repeats(seed):
    patches, random = survey(15, scattered)[0], np.random.default_rng(seed)
    last = list({patch[:2]: patch for patch in patches}.values())
    heard = [patches[index] for index in random.integers(len(patches), size=len(patches))] + last
    random.shuffle(heard)
    assert np.array_equal(merged(heard).tallies, merged(patches).tallies)
    assert np.array_equal(merged(heard).seen_s, merged(patches).seen_s)
