import numpy as np
import pytest
from ray_caster import Ground, hills

from coop_search.core.messages import Header
from coop_search.models.motion.flight import Flight
from coop_search.models.sensors.disc import Disc
from coop_search.models.sensors.view import View
from coop_search.models.settings import SensorSettings


def scans(targets_m, **settings):
    sensor, random = Disc(SensorSettings(**settings)), np.random.default_rng(0)
    flight, targets_m = Flight(100.0, 0.0, np.pi / 2), np.reshape(targets_m, (-1, 2))
    measured = (sensor.scan(Header(0.0, "", 0), sensor.view(flight), targets_m, random) for _ in range(3000))
    results = [(scan.range_m, scan.azimuth_rad, detected) for scan, detected in measured]
    return map(np.concatenate, zip(*results, strict=True))


def test_noise_and_misses_are_as_set():
    ranges_m, azimuths, detected = scans([(-300.0, 0.0), (100.0, 651.0)], detection_probability=0.8)
    assert set(detected) == {0}
    assert len(detected) / 3000 == pytest.approx(0.8, abs=0.02)
    assert (ranges_m.mean(), np.degrees(azimuths).mean()) == pytest.approx((400, 90), abs=0.3)
    assert (ranges_m.std(), np.degrees(azimuths).std()) == pytest.approx((5, 1), rel=0.05)


def test_false_alarms_fill_the_footprint_evenly():
    ranges_m, azimuths, detected = scans([], false_alarms=2)
    assert len(detected) == 0
    assert len(ranges_m) / 3000 == pytest.approx(2, rel=0.04)
    assert ((ranges_m < 325).mean(), (azimuths > 0).mean()) == pytest.approx((0.25, 0.5), abs=0.02)


def test_a_disc_sees_no_target_behind_a_ridge():
    terrain, random = hills(1), np.random.default_rng(0)
    ground, sensor = Ground(terrain), Disc(SensorSettings(), 100.0, terrain)
    eye_m, targets_m = ground.above([(0.0, 0.0)], 100.0)[0], random.uniform(-450, 450, (1000, 2))
    detected = sensor.scan(Header(0.0, "", 0), View(*eye_m, 0.0), targets_m, random)[1]
    clearances_m = ground.clearance_m(eye_m, ground.above(targets_m, 0.5))
    assert set(np.flatnonzero(clearances_m > 0)) <= set(detected)
    assert clearances_m[detected].min() > -0.5 > np.percentile(clearances_m, 10)
