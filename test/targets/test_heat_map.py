from collections import defaultdict

import numpy as np
import pytest

from coop_search.core.messages import Header
from coop_search.flying.cop import Cop
from coop_search.models.sensors.disc import Disc
from coop_search.models.sensors.footprint import Footprint
from coop_search.models.sensors.view import View
from coop_search.models.settings import SensorSettings
from coop_search.models.site.grid import Grid
from coop_search.targets.heat_map import HeatCounter, HeatMap
from coop_search.targets.messages import Detections

GRID = Grid(0.0, 0.0, 100.0, 19, 21)
CORNERS_M = GRID.centres_m()[:, None] + 50 * np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])


def coverage_of(footprint, **settings):
    sensor = Disc(SensorSettings(radius_m=footprint.radius_m, **settings))
    return sensor.coverage(GRID, View(footprint.x_m, footprint.y_m, 100.0, 0.0))


def survey(steps, targets_of, seed=0):
    """The patches of three UAVs that jump about, and the paper's lists of counts."""
    random, patches, lists = np.random.default_rng(seed), [], defaultdict(list)
    counters = [HeatCounter(GRID, f"uav_{index}", 1.0) for index in range(3)]
    for step in range(steps):
        footprints, targets_m = random.uniform((0, 0, 300), (2100, 1900, 700), (3, 3)), targets_of(random)
        for own, counter in enumerate(counters):
            seen_m = targets_m[np.hypot(*(targets_m - footprints[own, :2]).T) <= footprints[own, 2]]
            scan = Detections(
                Header(float(step), "", step), Footprint(*footprints[own]), 1.0, 0.0, seen_m, None
            )
            patches += counter.count(scan, coverage_of(scan.footprint), footprints, own)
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


def stare(name, stamps_s, probability, false_alarms, targets_m, random, step_s=1.0):
    """The last patches of a UAV that hovers with all of the grid in view."""
    counter, footprint = HeatCounter(GRID, name, step_s), Footprint(1050.0, 950.0, 1500.0)
    coverage = coverage_of(footprint, detection_probability=probability, false_alarms=false_alarms)
    for stamp_s in stamps_s:
        clutter_m = random.uniform(
            0, (2100, 1900), (random.poisson(false_alarms * 21 * 19 / (np.pi * 15**2)), 2)
        )
        seen_m = np.vstack([targets_m[random.random(len(targets_m)) < probability], clutter_m])
        scan = Detections(Header(stamp_s, name, 0), footprint, probability, false_alarms, seen_m, None)
        patches = counter.count(scan, coverage, np.array([footprint]), 0)
    return patches


def test_no_cell_is_biased_by_two_different_poor_sensors():
    random, true = np.random.default_rng(0), np.arange(GRID.size) % 10 == 0
    sensors = [("uav_0", np.arange(40.0), 0.3, 5.0), ("uav_1", np.arange(10.0), 0.8, 60.0)]
    maps = [
        merged(
            [patch for each in sensors for patch in stare(*each, GRID.centres_m()[true], random)]
        ).density()
        for _ in range(40)
    ]
    mean = np.mean(maps, axis=0)
    assert mean.sum() == pytest.approx(true.sum(), rel=0.02)  # clipping at zero would give 20% more
    assert mean[true] == pytest.approx(1, abs=0.15)
    assert mean[~true].max() < 0.03


@pytest.mark.parametrize(("period_s", "seconds"), [(0.25, 0.5 + 19 * 0.25), (0.5, 10), (3.0, 10)])
def test_a_scan_counts_for_the_time_since_the_last_and_for_a_step_at_most(period_s, seconds):
    random = np.random.default_rng(0)
    patches = stare("uav_0", period_s * np.arange(20), 1.0, 0.0, np.empty((0, 2)), random, step_s=0.5)
    assert merged(patches).in_view_s == pytest.approx(seconds)
