import numpy as np
import pytest
from scipy.spatial.distance import cdist

from coop_search.core.errors import InputError
from coop_search.jobs.loading import open_mission
from coop_search.targets.gp.fit import fit_kernel
from coop_search.targets.gp.settings import GpSettings
from coop_search.targets.heat_map import HeatMap


@pytest.fixture(scope="module")
def briefing():
    return open_mission("sparse", {"area.size_m": 2000}).briefing


def test_it_recovers_the_kernel_that_made_the_map(briefing):
    centres_m, heat, looks = briefing.grid.centres_m(), HeatMap(briefing.grid), 1000
    root = np.linalg.cholesky(4 * np.exp(-cdist(centres_m, centres_m) / 150))
    field = root @ np.random.default_rng(0).standard_normal(len(root))
    heat.tallies[:] = looks * np.array([np.ones_like(field), field, field**2 + 1])
    fitted = fit_kernel(heat, briefing, GpSettings())
    assert (fitted.length_scale_m, fitted.signal_variance) == pytest.approx((150, 4), rel=0.3)


def test_an_empty_map_is_refused(briefing):
    with pytest.raises(InputError, match="counted no targets"):
        fit_kernel(HeatMap(briefing.grid), briefing, GpSettings())


def test_camps_are_not_taken_for_noise():
    survey = open_mission("sparse", {"strategy": "lawnmower", "seed": 1}).run()
    assert (
        50 < fit_kernel(survey.heat, survey.briefing, GpSettings(), 700).length_scale_m < 800
    )  # a camp is 800 m across
