import math

import numpy as np
import pytest
from otto_case import EPISODES, steps_to_find
from scipy.stats import entropy, nbinom

from coop_search.core.errors import InputError
from coop_search.jobs.loading import open_mission
from coop_search.models.fields.gas import Gas
from coop_search.sources.estimator.grid import GridPosterior
from coop_search.sources.estimator.posterior import Readings
from coop_search.sources.foresight import Belief, count_chances, ring_of
from coop_search.sources.infotaxis import expected_cost
from coop_search.sources.plume_state import RUN, UNIT_NATS, PlumeModel, PlumePart

NEAR = {"field.positions_m": [[30, 22]], "team.starts_m": [[45, 20], [40, 28]], "duration_s": 200}


def posterior_after(places_m, counts, **settings):
    briefing = open_mission("leak", settings).briefing
    posterior, count = GridPosterior(briefing.assumptions), len(counts)
    posterior.update(
        Readings(briefing.to_sides(places_m), np.array(counts, float), np.ones(count), np.zeros(count, int))
    )
    return briefing, posterior


def test_the_plume_solves_the_equation_of_advection_diffusion_and_decay():
    gas, point, step = Gas(0.0).in_air(80, (1.2, -0.7), 0.8, 20.0), np.array([3.0, -1.0, 0.6]), 1e-3
    ahead, behind = (gas.law(*(point + sign * step * np.eye(3)).T, 2.0) for sign in (1, -1))
    level = gas.law(*point, 2.0)
    spreading = 0.8 * (ahead + behind - 2 * level).sum() / step**2
    assert spreading - (ahead - behind)[:2] @ gas.wind_mps / (2 * step) == pytest.approx(level / 20, rel=1e-3)
    assert 1 / Gas(0.0).in_air(80).decay_per_m == pytest.approx(0.987, abs=1e-3)  # OTTO's


def test_the_grid_follows_bayes_rule():
    places_m, counts = np.array([[50.0, 20], [48, 23], [44, 21], [47, 12]]), [1, 0, 3, 0]
    briefing, posterior = posterior_after(places_m, counts)
    strengths, backgrounds = (
        np.geomspace(1, 300, 8)[:, None],
        np.linspace(3e-4**0.25, 3**0.25, 14)[:, None, None] ** 4,
    )
    joint = strengths**-0.5 * backgrounds**-0.25
    for place_m, count in zip(places_m, counts, strict=True):
        law = briefing.field.law(*(place_m - briefing.to_metres(posterior.targets)).T, math.sqrt(0.375), 2.0)
        joint = joint * nbinom.pmf(count, 4, 4 / (4 + backgrounds + strengths * law))
    assert abs(posterior.weights - joint.sum((0, 1)) / joint.sum()).sum() < 0.03


def test_the_expected_entropy_is_that_of_the_beliefs_that_could_follow():
    random = np.random.default_rng(0)
    weights, chances = random.dirichlet(np.ones(30)), count_chances(random.exponential(1, (5, 30)))
    joints = weights * chances
    expected = (joints.sum(2) * entropy(joints, axis=2)).sum(1)
    assert expected_cost(Belief(None, None, weights, -np.log(weights)), chances) == pytest.approx(expected)


def test_the_model_of_dhp_keeps_the_mean_of_what_a_robot_cannot_change():
    briefing, posterior = posterior_after([[50.0, 20], [48, 23]], [1, 0])
    positions = briefing.to_sides([[48, 23], [60, 18]])
    belief = Belief.of(posterior, np.random.default_rng(0))
    model = PlumeModel(briefing, posterior, belief, positions)
    state, outlook = model.present() @ belief.weights, model.outlook(0, positions[0] + RUN * ring_of(4))
    means = (outlook.totals[..., None] * outlook.states).sum(1)
    assert UNIT_NATS * state[PlumePart.ENTROPY] == pytest.approx(entropy(posterior.weights), abs=0.15)
    assert means[:, PlumePart.ROOM] == pytest.approx(state[PlumePart.ROOM], rel=1e-4)
    assert (means[:, PlumePart.ENTROPY] < state[PlumePart.ENTROPY]).all()
    assert means[2, PlumePart.DOWNWIND] < state[PlumePart.DOWNWIND] < means[0, PlumePart.DOWNWIND]


@pytest.mark.parametrize("strategy", ["dhp", "infotaxis", "infotaxis-space-aware"])
def test_the_leak_is_found(strategy):
    assert open_mission("leak", NEAR | {"strategy": strategy}).run().figures()["success"]


def test_the_wind_may_blow_any_way():
    settings = {
        "field.wind_mps": [-1, 1.5],
        "field.positions_m": [[48, 10]],
        "team.starts_m": [[40, 22], [36, 20]],
    }
    assert open_mission("leak", NEAR | settings | {"strategy": "dhp"}).run().figures()["success"]


def test_infotaxis_works_under_lamps():
    settings = {"strategy": "infotaxis-space-aware", "sensor.noise": 0.05}
    assert open_mission("illumination", settings).run().figures()["success"]


def test_real_robots_must_be_told_the_wind():
    with pytest.raises(InputError, match=r"field\.wind_mps: is needed"):
        open_mission("illumination", {"field.kind": "gas"}, simulated=False)
    assert open_mission("leak", {"field.wind_mps": [0, 1]}, simulated=False).briefing.field.wind_mps == (0, 1)


@pytest.mark.acceptance
@pytest.mark.parametrize(("space_aware", "ottos", "error"), [(False, 77, 5), (True, 66, 4)])
def test_infotaxis_takes_as_many_steps_as_ottos(space_aware, ottos, error):
    """Those figures are the means, and their standard errors, of 150 episodes of OTTO's own program."""
    steps = np.array([steps_to_find(seed, space_aware) for seed in range(EPISODES)])
    ours = steps.std() / math.sqrt(len(steps))
    print(f"{steps.mean():.1f} +- {ours:.1f}, longest {steps.max()}")
    assert abs(steps.mean() - ottos) < 2 * math.hypot(error, ours)
