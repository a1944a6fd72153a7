"""The figures that the manual states."""

import numpy as np
import pytest

from benchmarks import calibration, sarenv

pytestmark = pytest.mark.xdist_group("find")


@pytest.mark.acceptance
def test_rescue_closes_the_gap_on_the_sarenv_maps(shared_data):
    closed = []
    for name, bests in sarenv.BEST.items():
        for case, best in zip(sarenv.CASES, bests, strict=True):
            score, finer, stated, bound, _ = sarenv.measure(shared_data / "rescue" / f"{name}.tif", case)
            assert score >= sarenv.TARGET_LEAST_RATIO * best
            assert (finer, stated) == pytest.approx((score, score), rel=0.01)
            closed.append((score - best) / (bound - best))
    assert np.mean(closed) >= sarenv.TARGET_GAP_CLOSED


@pytest.mark.parametrize("subjects", [20, pytest.param(500, marks=pytest.mark.acceptance)])
def test_the_stated_chance_of_success_is_the_share_found(subjects):
    *_, outcome, false_finds = calibration.measure("all, and a lossy radio", subjects)
    assert outcome.pvalue > 0.05
    assert false_finds == 0
