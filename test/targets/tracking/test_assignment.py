import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from coop_search.targets.tracking.assignment import assign_locally, nearest_detections, pair_up
from coop_search.targets.tracking.hungarian import assign


def test_a_pair_with_no_gain_is_left_alone():
    assert assign(np.array([[3.0, 2.0, 0.0], [2.5, 0.0, 0.0], [0.0, 0.0, 0.0]])).tolist() == [1, 0, -1]


@pytest.mark.parametrize("decimals", [0, 9], ids=["with ties", "without"])
def test_the_assignment_is_as_good_as_scipys(decimals):
    random = np.random.default_rng(decimals)
    for _ in range(2000):
        gains = random.normal(random.uniform(-4, 6), 2, random.integers(0, 25, 2)).round(decimals)
        partners = assign(gains)
        paired = np.flatnonzero(partners >= 0)
        chosen, useful = gains[paired, partners[paired]], np.maximum(gains, 0)
        assert len(set(partners[paired])) == len(paired)
        assert (chosen > 0).all()
        assert chosen.sum() == pytest.approx(useful[linear_sum_assignment(useful, maximize=True)].sum())


@pytest.mark.parametrize(("side_m", "least_share"), [(5000, 1 - 1e-9), (1000, 0.998), (400, 0.98)])
@pytest.mark.parametrize("detected", [700, 1000])
def test_local_assignment_is_near_the_best_of_all(side_m, least_share, detected):
    random = np.random.default_rng(0)
    tracks_m = random.uniform(0, side_m, (1000, 2))
    detections_m = tracks_m[:detected] + random.normal(0, 10, (detected, 2))
    gains = np.maximum(8 - cdist(tracks_m, detections_m, "sqeuclidean") / 200, 0)
    candidates = nearest_detections(tracks_m, detections_m)
    partners = assign_locally(np.take_along_axis(gains, candidates, 1), candidates, tracks_m)
    paired = np.flatnonzero(partners >= 0)
    assert len(set(partners[paired])) == len(paired)
    best = gains[linear_sum_assignment(gains, maximize=True)].sum()
    assert gains[paired, partners[paired]].sum() >= least_share * best


def test_a_large_scan_with_nothing_in_any_gate():
    tracks_m, detections_m = np.random.default_rng(0).uniform(0, 1000, (2, 300, 2))
    candidates = nearest_detections(tracks_m, detections_m)
    assert (assign_locally(np.zeros(candidates.shape), candidates, tracks_m) == -1).all()


@pytest.mark.parametrize(("count", "least_share"), [(700, 1 - 1e-9), (900, 0.998)], ids=["whole", "locally"])
def test_pairing_by_distance_is_near_the_best_of_all(count, least_share):
    random = np.random.default_rng(0)
    points_m = random.uniform(0, 1000, (count, 2))
    others_m = random.permutation(points_m + random.normal(0, 8, points_m.shape))
    gains = np.maximum(50**2 - cdist(points_m, others_m, "sqeuclidean"), 0)
    partners = pair_up(points_m, others_m, 50.0)
    paired = np.flatnonzero(partners >= 0)
    assert len(set(partners[paired])) == len(paired)
    best = gains[linear_sum_assignment(gains, maximize=True)].sum()
    assert gains[paired, partners[paired]].sum() >= least_share * best
