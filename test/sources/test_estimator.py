"""The model, its fit and the belief, against the true field, finite differences and scipy."""

import math

import numpy as np
import pytest
from scipy.optimize import approx_fprime, least_squares

from coop_search.core.source_briefing import SourceBriefing
from coop_search.core.source_scenario import SourceScenario
from coop_search.sources.bayes import BayesSearch
from coop_search.sources.fitting import fit, limits_of
from coop_search.sources.light_model import GAIN, misfit_and_gain, normal_equations
from coop_search.sources.posterior import Posterior
from coop_search.sources.strategy import Picture
from coop_search.world.illumination import Illumination

TRUTH = np.array([2, math.log(0.1), 0.33, 0.64, 0, 0.8, 0.2, math.log(0.3)])
FIELD = Illumination(np.array([[0.33, 0.64], [0.8, 0.2]]), np.array([7, 2.1]), 0.1)


def briefing_of(noise):
    return SourceBriefing.of(
        SourceScenario.model_validate({"sensor": {"noise": noise}, "team": {"count": 1}})
    )


def survey(field, noise, random, count=60):
    places = random.random((count, 2))
    readings = field.measure(places, noise, random)
    return Picture(("robot_0",), places[-1:], readings[-1:], places, readings, 400)


def samples_of(picture):
    return np.array([*picture.places.T, 1 / picture.readings, np.ones(len(picture.readings))])


def errors(entries, picture):
    """Relative errors by the world's own equation 1, with every intensity free."""
    sources = entries[1:].reshape(-1, 3)
    field = Illumination(sources[:, :2], np.exp(sources[:, 2]), math.exp(entries[0]))
    return field.at(picture.places) / picture.readings - 1


def test_the_field_is_equation_1():
    assert FIELD.at(np.array([0.33, 0.2])) == pytest.approx(7 / (0.01 + 0.44**2) + 2.1 / (0.01 + 0.47**2))


def test_the_normal_equations_match_finite_differences():
    picture = survey(FIELD, 0.05, np.random.default_rng(0))
    samples, scratch = samples_of(picture), np.empty(60)
    log_gain = math.log(misfit_and_gain(TRUTH, samples, scratch)[1])

    def errors_by_gain(entries):
        return errors(entries + entries[GAIN] * np.eye(7)[6], picture)

    at = TRUTH[1:] + log_gain * np.eye(7)[GAIN]
    jacobian = approx_fprime(at, errors_by_gain)
    curvature, slope = normal_equations(TRUTH, samples, scratch)
    np.testing.assert_allclose(curvature, jacobian.T @ jacobian, rtol=1e-4, atol=1e-4)
    np.testing.assert_allclose(slope, jacobian.T @ errors_by_gain(at), atol=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_the_fit_finds_the_minimum_that_scipy_finds(seed):
    random = np.random.default_rng(seed)
    picture, model = survey(FIELD, 0.05, random), TRUTH + np.r_[0, random.normal(0, 0.05, 7)]
    best = least_squares(errors, model[1:], args=(picture,))
    cost = fit(model, samples_of(picture), limits_of(briefing_of(0.05), (0.1, 0.6)), 50, 0.0)[0]
    assert cost == pytest.approx(2 * best.cost, rel=0.01)
    assert model[2:4] == pytest.approx(best.x[1:3], abs=1e-3)


def test_without_noise_the_belief_finds_every_source_and_no_more():
    random = np.random.default_rng(0)
    posterior, picture = Posterior(briefing_of(0), random), survey(FIELD, 0, random)
    for _ in range(10):
        posterior.update(picture)
    assert posterior.settled
    np.testing.assert_allclose(
        np.array(posterior.sources(0))[:, :3], [[0.33, 0.64, 7], [0.8, 0.2, 2.1]], rtol=1e-3
    )


def test_the_reported_radius_holds_the_target_about_as_often_as_it_claims():
    random, briefing, misses = np.random.default_rng(0), briefing_of(0.05), []
    for _ in range(60):
        field = Illumination(random.random((3, 2)), np.array([1, 0.3, 0.3]), 0.1)
        search, picture = BayesSearch(briefing, random), survey(field, 0.05, random, 40)
        target = [search.decide(picture) for _ in range(10)][-1].estimates[0]
        misses.append(math.dist(target[:2], field.positions_m[0]) / target.radius)
    assert np.mean(np.array(misses) < 1) >= 0.85
    assert np.median(misses) > 0.2
