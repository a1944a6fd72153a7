"""What each estimator makes of a survey, against the truth that gave it."""

import math

import numpy as np
import pytest

from coop_search.models.fields.field import Sources
from coop_search.models.kinds import field_of
from coop_search.sources.estimator.assumptions import Assumptions
from coop_search.sources.estimator.choice import posterior_for
from coop_search.sources.estimator.moves import Moves
from coop_search.sources.estimator.particle_prior import ParticlePrior
from coop_search.sources.estimator.posterior import Readings
from coop_search.sources.estimator.summary import all_sources, summarise


def assumptions_of(kind, noise=0.0, side_m=1.0):
    field = field_of(kind, noise)
    return Assumptions(field, field.bounds(side_m), (0, 0), side_m, (1, 1), 2, 0.05)


def believed(assumptions, levels_at, random, count=60, updates=10):
    places = random.random((count, 2))
    values = assumptions.field.measure(levels_at(places * assumptions.side_m), 1.0, random)
    posterior = posterior_for(assumptions, random)
    for _ in range(updates):
        posterior.update(Readings(places, values, np.ones(count), np.arange(count) % 2))
    return posterior


def test_without_noise_the_law_of_light_is_learnt_with_every_source_and_no_more():
    assumptions = assumptions_of("light", side_m=2.0)
    sources = Sources(np.array([[0.66, 1.28], [1.6, 0.4]]), np.array([7, 2.1]), 0.5, 3.2, 11.0)
    gains = np.array([1.05, 1 / 1.05])[np.arange(60) % 2]
    posterior = believed(
        assumptions,
        lambda at: gains * assumptions.field.expected(sources, at),
        np.random.default_rng(0),
        updates=20,
    )
    assert posterior.settled
    assert posterior.altitude == pytest.approx(0.25, rel=1e-2)
    found = [(*each.place, each.strength) for each in all_sources(posterior)]
    np.testing.assert_allclose(found, [[0.33, 0.64, 7], [0.8, 0.2, 2.1]], rtol=1e-2)


@pytest.mark.parametrize(
    ("kind", "strengths", "background", "runs"),
    [("light", [1, 0.3, 0.3], 0, 60), pytest.param("radiation", [2], 2, 60, marks=pytest.mark.acceptance)],
)
def test_the_reported_radius_holds_the_target_about_as_often_as_it_claims(kind, strengths, background, runs):
    random, assumptions, misses = np.random.default_rng(0), assumptions_of(kind, 0.05), []
    for _ in range(runs):
        sources = Sources(random.random((len(strengths), 2)), np.array(strengths), 0.1, 2, background)
        posterior = believed(
            assumptions, lambda at, truth=sources: assumptions.field.expected(truth, at), random, 40
        )
        target = summarise(posterior).target
        misses.append(math.dist(target.place, sources.positions_m[0]) / target.radius)
    assert np.mean(np.array(misses) < 1) >= 0.85
    assert np.median(misses) > 0.2


def test_a_field_that_no_lamps_could_give_is_a_misfit_and_its_peak_is_the_estimate():
    def stripes(at):
        return np.exp(np.sin(18 * at[:, 0]) * np.sin(14 * at[:, 1]) - 6 * np.hypot(*(at - (0.44, 0.56)).T))

    posterior = believed(assumptions_of("light", 0.01), stripes, np.random.default_rng(0), 230, 30)
    target = summarise(posterior).target
    assert not posterior.fits
    assert 0.05 <= target.radius >= math.dist(target.place, (0.44, 0.56))


def test_a_sensor_that_is_noisier_than_stated_is_no_misfit():
    random, assumptions = np.random.default_rng(0), assumptions_of("light")
    sources = Sources(np.array([[0.3, 0.6]]), np.ones(1), 0.1)
    posterior = believed(
        assumptions,
        lambda at: assumptions.field.expected(sources, at) * random.normal(1, 0.05, len(at)),
        random,
        100,
        30,
    )
    assert posterior.fits
    assert posterior.noise == pytest.approx(0.05, rel=0.3)


def test_the_particles_moves_keep_the_prior():
    """With no readings, Metropolis's rule must leave the distribution as it was drawn."""
    random, prior = np.random.default_rng(0), ParticlePrior(assumptions_of("radiation", side_m=20.0))
    particles, moves = prior.sample(4000, random), Moves(prior, random)
    first = particles.copy()
    for _ in range(90):
        proposed = moves.propose(particles)
        won = prior.log_density(proposed) - prior.log_density(particles) > -random.standard_exponential(4000)
        particles[won] = proposed[won]
    assert (particles["log_strength"] != first["log_strength"]).mean() > 0.99
    shares = np.bincount(particles["count"].astype(int)) / 4000
    assert shares == pytest.approx([0.5, 4 / 15, 2 / 15, 1 / 15, 1 / 30], abs=0.025)
    for name in ("log_strength", "log_background", "log_altitude_m"):
        assert particles[name].mean() == pytest.approx(first[name].mean(), abs=0.08 * first[name].std())
        assert particles[name].std() == pytest.approx(first[name].std(), rel=0.05)
