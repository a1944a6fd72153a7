"""The model, its fit and the belief, against the true field, finite differences and scipy."""

import math

import numpy as np
import pytest
from scipy.optimize import approx_fprime, least_squares

from coop_search.jobs.source.scenario import SourceScenario
from coop_search.jobs.source.team import briefing_of
from coop_search.models.fields.field import Sources
from coop_search.models.fields.hypotheses import GAIN, Hypotheses, Prior
from coop_search.models.fields.inverse_square import misfit_and_gain, normal_equations
from coop_search.models.fields.light import Light
from coop_search.models.fields.samples import Samples
from coop_search.sources.bayes import BayesSearch
from coop_search.sources.posterior import Posterior
from coop_search.sources.strategy import Picture

TRUTH = np.array([math.log(0.1), 0.33, 0.64, 0, 0.8, 0.2, math.log(0.3)])
SOURCES = Sources(np.array([[0.33, 0.64], [0.8, 0.2]]), np.array([7, 2.1]), 0.1)


def briefing_with(noise):
    return briefing_of(SourceScenario.model_validate({"sensor": {"noise": noise}, "team": {"count": 1}}))


def survey(sources, noise, random, count=60):
    places = random.random((count, 2))
    readings = Light(noise).measure(sources, places, random)
    return Picture(("robot_0",), places[-1:], readings[-1:], places, readings, 400)


def samples_of(picture):
    return Samples(*picture.places.T.copy(), 1 / picture.readings, np.ones(len(picture.readings)))


def errors(parameters, picture):
    """Relative errors by the world's own equation 1, with every strength free."""
    rows = parameters[1:].reshape(-1, 3)
    sources = Sources(rows[:, :2], np.exp(rows[:, 2]), math.exp(parameters[0]))
    return Light(0).expected(sources, picture.places) / picture.readings - 1


def test_the_field_is_equation_1():
    expected = 7 / (0.01 + 0.44**2) + 2.1 / (0.01 + 0.47**2)
    assert Light(0).expected(SOURCES, np.array([0.33, 0.2])) == pytest.approx(expected)


def test_the_true_hypothesis_predicts_the_field_anywhere():
    random, field = np.random.default_rng(0), Light(0)
    samples, places = samples_of(survey(SOURCES, 0, random)), random.random((9, 2))
    (predicted,) = field.predict(Hypotheses(np.array([2]), TRUTH[None]), samples, *places.T.copy())
    assert predicted == pytest.approx(field.expected(SOURCES, places))


def test_the_normal_equations_match_finite_differences():
    picture = survey(SOURCES, 0.05, np.random.default_rng(0))
    samples, scratch = samples_of(picture), np.empty(60)
    log_gain = math.log(misfit_and_gain(2, TRUTH, samples, scratch)[1])

    def errors_by_gain(parameters):
        return errors(parameters + parameters[GAIN] * np.eye(7)[6], picture)

    at = TRUTH + log_gain * np.eye(7)[GAIN]
    jacobian = approx_fprime(at, errors_by_gain)
    curvature, slope = normal_equations(
        2, TRUTH, samples, scratch, misfit_and_gain(2, TRUTH, samples, scratch)[1]
    )
    np.testing.assert_allclose(curvature, jacobian.T @ jacobian, rtol=1e-4, atol=1e-4)
    np.testing.assert_allclose(slope, jacobian.T @ errors_by_gain(at), atol=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_the_fit_finds_the_minimum_that_scipy_finds(seed):
    random = np.random.default_rng(seed)
    picture, parameters = survey(SOURCES, 0.05, random), TRUTH + random.normal(0, 0.05, 7)
    best = least_squares(errors, parameters, args=(picture,))
    model, priors = (
        Hypotheses(np.array([2]), parameters[None]),
        Prior.uniform((1, 1), (0.05, 0.15), (0.1, 0.6), 2),
    )
    fits = Light(0.05).fit(model, samples_of(picture), priors.repeated(1), np.array([50]), 0.0)
    assert fits.costs[0] == pytest.approx(2 * best.cost, rel=0.01)
    assert model.targets[0] == pytest.approx(best.x[1:3], abs=1e-3)


def test_without_noise_the_belief_finds_every_source_and_no_more():
    random = np.random.default_rng(0)
    posterior, picture = Posterior(briefing_with(0), random), survey(SOURCES, 0, random)
    for _ in range(10):
        posterior.update(picture)
    assert posterior.settled
    np.testing.assert_allclose(
        np.array(posterior.sources(0))[:, :3], [[0.33, 0.64, 7], [0.8, 0.2, 2.1]], rtol=1e-3
    )


def test_the_reported_radius_holds_the_target_about_as_often_as_it_claims():
    random, briefing, misses = np.random.default_rng(0), briefing_with(0.05), []
    for _ in range(60):
        sources = Sources(random.random((3, 2)), np.array([1, 0.3, 0.3]), 0.1)
        search, picture = BayesSearch(briefing, random), survey(sources, 0.05, random, 40)
        target = [search.decide(picture) for _ in range(10)][-1].estimates[0]
        misses.append(math.dist(target[:2], sources.positions_m[0]) / target.radius)
    assert np.mean(np.array(misses) < 1) >= 0.85
    assert np.median(misses) > 0.2
