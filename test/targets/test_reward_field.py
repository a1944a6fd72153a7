import numpy as np
import pytest

from coop_search.targets.reward_field import RewardField
from coop_search.targets.settings import RewardSettings

SETTINGS = RewardSettings(growth_s=40, maximum=5)
CELLS = np.arange(300)


def test_it_equals_equations_6_and_7_applied_to_every_cell_at_every_step():
    random = np.random.default_rng(0)
    worth = random.random(len(CELLS))
    field, reward = RewardField(worth, SETTINGS), 5 * worth / worth.max()
    for step in range(1, 200):
        changed, seen = np.sort(random.choice(CELLS, 30, replace=False)), random.choice(CELLS, 10)
        worth[changed] = random.normal(0.5, 1, 30)
        ceiling = 5 * np.maximum(worth, 0) / worth.max()
        reward = ceiling - (ceiling - reward) * np.exp(-3 / 40)
        reward[seen] = ceiling[seen] * (1 - np.exp(-1 / 40))

        field.advance(3.0 * step, changed, worth[changed])
        field.collect(seen, np.full(10, 3.0 * step - 1))
        assert np.allclose(field.at(CELLS), [ceiling, reward], rtol=0, atol=1e-9)


def test_a_map_of_zeros_pays_nothing():
    field = RewardField(np.zeros(len(CELLS)), SETTINGS)
    field.advance(3.0, CELLS, np.zeros(len(CELLS)))
    assert field.at(CELLS) == pytest.approx(0)
