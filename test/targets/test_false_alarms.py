import numpy as np
import pytest
from scipy.optimize import brentq

from coop_search.targets.false_alarms import without_noise


@pytest.mark.parametrize("seed", range(20))
def test_it_is_the_garrote_that_keeps_the_total(seed):
    random = np.random.default_rng(seed)
    variances = random.uniform(0, 0.1, 200) * (random.random(200) < 0.8)
    estimates = (random.random(200) < 0.2) + random.normal(0, np.sqrt(variances))

    def garrote(k):
        pairs = zip(estimates, variances, strict=True)
        return np.array([max(x - k * v / x, 0) if x > 0 else 0 for x, v in pairs])

    k = brentq(lambda k: garrote(k).sum() - estimates.sum(), 0, 1e6)
    assert without_noise(estimates, variances) == pytest.approx(garrote(k))


def test_fewer_detections_than_false_alarms_leave_only_the_noiseless_cells():
    assert without_noise(np.array([0.2, -0.5, 3.0]), np.array([0.1, 0.1, 0.0])).tolist() == [0, 0, 3]
