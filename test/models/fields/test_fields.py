"""Each field's law, readings and likelihood, against calculations by hand and scipy."""

import numpy as np
import pytest
from scipy import stats

from coop_search.models.fields.field import Sources
from coop_search.models.fields.noise import FREEDOM, OWN_SHARE, SENSOR_SHARE, CountNoise, ShadowNoise
from coop_search.models.fields.samples import Samples
from coop_search.models.kinds import FIELDS, field_of
from coop_search.models.messages import Counts, Illuminance, SignalStrength
from coop_search.models.site.cell_mask import CellMask


def samples_of(totals, exposures, sensors=None):
    zeros = np.zeros(len(totals))
    sensors = zeros.astype(int) if sensors is None else sensors
    return Samples(zeros, zeros, sensors, np.array(totals, float), np.array(exposures, float), zeros > 0)


def test_a_beacon_loses_ten_times_the_falloff_in_decibels_for_each_decade_and_more_at_a_wall():
    solid = np.zeros((10, 200), bool)
    solid[:, 150] = True
    radio, sources = field_of("radio", 0), Sources(np.array([[1.0, 0.5]]), np.array([1e-4]), 1e-6, 3, 0, 5)
    points_m = np.array([[2, 0.5], [11, 0.5], [17, 0.5]])
    levels = radio.expected(sources, points_m, CellMask.of(solid, (0, 0), 0.1))
    assert radio.shown(levels) == pytest.approx([-40, -70, -40 - 30 * np.log10(16) - 5])


@pytest.mark.parametrize("kind", FIELDS)
def test_readings_are_usable_and_pool_to_their_level(kind):
    field, level = field_of(kind, 0.05), 1e-6 if kind == "radio" else 0.7
    readings = field.measure(np.full(20_000, level), 0.5, np.random.default_rng(0))
    exposures_s = np.full(len(readings), 0.5)
    assert field.message.accepts(readings, exposures_s).all()
    assert field.levels(*(part.sum() for part in field.poolable(readings, exposures_s))) == pytest.approx(
        level, rel=0.03
    )


@pytest.mark.parametrize(
    ("kind", "value", "exposure_s", "usable"),
    [
        (Counts, 0, 1, True),
        (Counts, -1, 1, False),
        (Counts, 3, 0, False),
        (SignalStrength, -63, 1, True),
        (SignalStrength, 102, 1, False),
        (Illuminance, 0, 1, False),
        *((kind, np.nan, 1, False) for kind in (Counts, SignalStrength, Illuminance)),
    ],
)
def test_which_readings_are_usable(kind, value, exposure_s, usable):
    assert kind.of(None, value, exposure_s).is_usable() == usable


def test_counts_are_negative_binomial():
    counts, exposures_s, scatters = np.array([0, 1, 7, 900]), np.array([1, 0.5, 3, 400]), np.exp([-1.5, -2.5])
    levels = np.tile(np.float32([2.1, 2.3]), (4, 1))
    terms = CountNoise(samples_of(counts, exposures_s)).terms(np.arange(4), levels, np.float32(scatters))
    shapes, means = scatters**-2, levels * exposures_s[:, None]
    assert terms == pytest.approx(
        stats.nbinom.logpmf(counts[:, None], shapes, shapes / (shapes + means)), abs=5e-3
    )


def test_each_shadowed_sample_is_judged_given_the_earlier_ones():
    random, scatters = np.random.default_rng(0), np.float32([0.5, 0.9])
    along, logs, sensors = random.random(6), random.normal(size=6), np.array([0, 0, 1, 0, 1, 1])
    likeness = np.exp(-abs(along[:, None] - along))
    noise = ShadowNoise(samples_of(logs, np.ones(6), sensors), np.float32(likeness), 0.25)
    covariance = likeness + SENSOR_SHARE * (sensors[:, None] == sensors) + (OWN_SHARE + 0.25) * np.eye(6)
    expected = np.zeros(2)
    for last in range(6):
        gains = np.linalg.solve(covariance[:last, :last], covariance[:last, last])
        deviation = np.sqrt(covariance[last, last] - gains @ covariance[:last, last])
        expected += stats.t.logpdf(logs[last], FREEDOM, gains @ logs[:last], scatters * deviation)
    found = noise.log_likelihoods(noise.terms(np.arange(6), np.ones((6, 2), np.float32), scatters), scatters)
    assert np.diff(found) == pytest.approx(np.diff(expected), abs=1e-3)
