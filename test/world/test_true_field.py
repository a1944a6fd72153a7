import numpy as np
import pytest

from coop_search.models.fields.field import DECIBEL
from coop_search.world.true_field import Shadowing


def test_shadowing_has_its_deviation_and_correlation():
    random, points_m = np.random.default_rng(0), np.array([[3, 4], [3.9, 5.2]])
    losses_db = np.log([Shadowing(4, 1.5, random).factors(points_m) for _ in range(2000)]) / DECIBEL
    assert losses_db.std() == pytest.approx(4, rel=0.05)
    assert np.corrcoef(losses_db.T)[0, 1] == pytest.approx(np.exp(-1), abs=0.06)
