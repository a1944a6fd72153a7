"""From readings to samples: pooling, spikes, saturation and walls."""

import numpy as np
import pytest
from random_floors import random_solid

from coop_search.models.site.cell_mask import CellMask, walls_between_all
from coop_search.sources.estimator.pool import Pool
from coop_search.sources.estimator.sight import MOST_WALLS, Sight
from coop_search.sources.estimator.spikes import SpikeFilter


def test_a_full_pool_keeps_every_count_and_is_densest_at_the_peak():
    random, pool = np.random.default_rng(0), Pool(100, 0.01)
    pool.reach, places = 1.0, random.random((3000, 2))
    counts = random.poisson(5 / (0.01 + (places**2).sum(1)))
    for (x, y), count in zip(places.tolist(), counts.tolist(), strict=True):
        pool.add(x, y, 0, float(count), 1.0)
    samples = pool.samples()
    assert (len(samples.x), samples.total.sum(), samples.exposure.sum()) == (100, counts.sum(), 3000)
    assert np.average(samples.x, weights=samples.exposure) == pytest.approx(places[:, 0].mean())
    assert (np.hypot(samples.x, samples.y) < 0.3).sum() > 3 * 100 * np.pi * 0.3**2 / 4


def test_a_highest_reading_is_a_ceiling_only_if_it_recurs_elsewhere():
    pool = Pool(10, 0.01)
    for x, value in ((0.1, 1.0), (0.2, 3.0), (0.2, 3.0)):
        pool.add(x, 0.0, 0, value, 1.0)
    assert not pool.samples().saturated.any()
    pool.add(0.3, 0.0, 0, 3.0, 1.0)
    assert pool.samples().saturated.tolist() == [False, True, True]


@pytest.mark.parametrize("wild", [[], [0], [7], [7, 8]])
def test_spikes_are_left_out_and_a_steep_peak_is_not(wild):
    pool, along = Pool(50, 0.001), np.arange(30) * 0.02
    logs = -2 * np.log(0.01 + (along - 0.3) ** 2)
    logs[wild] += 2
    spikes = SpikeFilter(pool)
    for x, log in zip(along.tolist(), logs.tolist(), strict=True):
        spikes.add(x, 0.0, 0, log, 0.01)
    kept = set(np.round(pool.samples().x / 0.02).astype(int))
    assert not kept & set(wild)
    assert kept >= set(range(10, 30))


def test_the_rays_count_the_walls_that_exact_lines_do():
    solid, random = random_solid(0), np.random.default_rng(0)
    walls = CellMask.of(solid, (0, 0), 0.05).rescaled((0, 0), 0.05 * max(solid.shape))
    places = random.random((500, 2)) * solid.shape[::-1] / max(solid.shape)
    places = places[~walls.holds(places)]
    sight = Sight(walls, 10)
    for row in range(10):
        sight.move(row, *places[row])
    exact = np.minimum(walls_between_all(walls, places[:10], places[10:])[0], MOST_WALLS)
    assert exact.mean() > 1
    assert (sight.walls(np.arange(10), *np.float32(places[10:].T.copy())) == exact).mean() > 0.85
