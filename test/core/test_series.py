"""The compiled log and exp, against the C library's."""

import math

import numpy as np
import pytest

from coop_search.core.series import exp, log


def test_they_agree_over_their_whole_range():
    random = np.random.default_rng(0)
    for power in [0, 1e-9, -0.3466, 0.3466, *random.uniform(-690, 690, 300), *random.normal(size=300)]:
        assert exp(power) == pytest.approx(math.exp(power), rel=1e-12, abs=0)
        assert log(math.exp(power)) == pytest.approx(math.log(math.exp(power)), rel=1e-12, abs=1e-15)
