import numpy as np
import pytest

from coop_search.jobs.loading import open_mission


@pytest.mark.parametrize("seed", range(5))
def test_ten_targets_wander_around_each_of_two_distant_camps(seed):
    camps = open_mission("sparse", {"seed": seed}).targets()
    paths_m = np.array([camps.at(float(step))[1] for step in range(300)]).reshape(300, 2, 10, 2)
    speeds_mps = np.linalg.norm(np.diff(paths_m, axis=0), axis=3)
    assert np.linalg.norm(np.diff(camps.centres_m, axis=0)) >= 2500
    assert np.linalg.norm(paths_m - camps.centres_m[:, None], axis=3).max() <= 400
    assert np.abs(paths_m).max() <= 2500
    assert 2 < speeds_mps.mean() < speeds_mps.max() <= 8
