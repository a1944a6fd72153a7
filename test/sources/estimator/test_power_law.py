"""The law of light and its fit, against the true field, finite differences and scipy."""

import math

import numpy as np
import pytest
from scipy.optimize import approx_fprime, least_squares

from coop_search.models.fields.field import Sources
from coop_search.models.fields.light import Light
from coop_search.models.fields.samples import Samples
from coop_search.sources.estimator.hypotheses import BACKGROUND_UNIT, FIRST_LOG_STRENGTH, Hypotheses, Prior
from coop_search.sources.estimator.least_squares import fit_each
from coop_search.sources.estimator.power_law import misfit, normal_equations, predict, terms_for
from coop_search.sources.estimator.weighting import AMPLE_READINGS, GAIN_SPREAD, weigh

TRUTH = np.array([math.log(0.1), 2.7, 2.0, 0.33, 0.64, 0, 0.8, 0.2, math.log(0.3)])
NOISE, COUNT = 0.05, 60


def levels(parameters, places):
    """By the world's own law."""
    rows, background = parameters[3:].reshape(-1, 3), BACKGROUND_UNIT * math.expm1(parameters[2])
    sources = Sources(rows[:, :2], np.exp(rows[:, 2]), math.exp(parameters[0]), parameters[1], background)
    return Light(0).expected(sources, places)


def survey(random):
    places, sensors = random.random((COUNT, 2)), np.arange(COUNT) // 20
    readings = Light(NOISE).measure(np.array([7, 8, 6.5])[sensors] * levels(TRUTH, places), 1, random)
    return Samples(*places.T.copy(), sensors, np.log(readings), np.ones(COUNT), np.zeros(COUNT, bool))


def errors(unknowns, samples):
    """With the scale and the three gains spelt out after the parameters."""
    parameters, log_scale, log_gains = unknowns[:-4].copy(), unknowns[-4], unknowns[-3:]
    parameters[FIRST_LOG_STRENGTH] = 0
    logs = np.log(levels(parameters, np.column_stack(samples[:2]))) + log_scale + log_gains[samples.sensor]
    deviation = NOISE * math.sqrt(1 + 1 / AMPLE_READINGS)
    return np.append((logs - samples.mean) / deviation, log_gains / GAIN_SPREAD)


def test_the_field_is_equation_1():
    sources = Sources(np.array([[0.33, 0.64], [0.8, 0.2]]), np.array([7, 2.1]), 0.1)
    expected = 7 / (0.01 + 0.44**2) + 2.1 / (0.01 + 0.47**2)
    assert Light(0).expected(sources, np.array([0.33, 0.2])) == pytest.approx(expected)


def test_the_true_hypothesis_predicts_the_field_anywhere():
    places = np.random.default_rng(0).uniform(-1, 2, (200, 2))
    (predicted,) = predict(Hypotheses(np.array([2]), TRUTH[None]), *places.T.copy())
    assert predicted == pytest.approx(levels(TRUTH, places), rel=1e-6)


def test_the_normal_equations_match_finite_differences():
    samples, terms = weigh(survey(np.random.default_rng(0)), NOISE, GAIN_SPREAD), terms_for(9, COUNT)

    def whitened(parameters):
        misfit(2, parameters, samples, terms)
        return terms.errors.copy()

    jacobian, at_truth = approx_fprime(TRUTH, whitened), whitened(TRUTH)
    curvature, slope = normal_equations(2, TRUTH, samples, terms)
    np.testing.assert_allclose(curvature, jacobian.T @ jacobian, rtol=1e-3, atol=0.1)
    np.testing.assert_allclose(slope, jacobian.T @ at_truth, rtol=1e-3, atol=0.01)


@pytest.mark.parametrize("seed", range(5))
def test_the_fit_finds_the_minimum_that_scipy_finds_with_every_gain_spelt_out(seed):
    random = np.random.default_rng(seed)
    samples, parameters = survey(random), TRUTH + random.normal(0, 0.05, 9)
    best = least_squares(errors, np.append(parameters, [2, 0, 0, 0]), args=(samples,))
    model = Hypotheses(np.array([2]), parameters[None])
    prior = Prior.uniform((1, 1), (0.05, 0.15), (0.1, 0.6), 2, (2, 4), (0, 9))
    fits = fit_each(model, weigh(samples, NOISE, GAIN_SPREAD), prior.repeated(1), np.array([50]))
    assert fits.costs[0] == pytest.approx(2 * best.cost, rel=0.01)
    assert fits.log_scales[0] == pytest.approx(best.x[-4], abs=0.02)
    assert model.targets[0] == pytest.approx(best.x[3:5], abs=1e-3)
