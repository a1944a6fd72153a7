from dataclasses import replace

import numpy as np
import pytest
from ray_caster import hills

from coop_search.core.messages import Header, Odometry
from coop_search.drivers.camera.audit import audit_camera
from coop_search.models.messages import CameraScan
from coop_search.models.motion.flight import Flight
from coop_search.models.sensors.camera import Camera
from coop_search.models.sensors.view import View
from coop_search.models.settings import SensorSettings


def findings(edit=lambda scan: scan, stabilised=False):
    """The faults in a simulated camera's scans, and the notes in brackets."""
    camera = Camera(SensorSettings(tilt_deg=45, stabilised=stabilised, false_alarms=3), 100.0, hills(0, 15))
    random, states, scans = np.random.default_rng(0), [], []
    for step in range(10):
        header = Header(float(step), "uav_0", step)
        states.append(Odometry.posed(header, (20.0 * step, 300.0, 120.0), (0.3, 0.1, 0.2), (20, 0, 0)))
        scans.append(
            edit(camera.scan(header, camera.view(Flight.posed(states[-1])), np.empty((0, 2)), random)[0])
        )
    return [each.name if each.is_fault else f"({each.name})" for each in audit_camera(scans, states, camera)]


def test_the_simulated_camera_passes():
    assert findings() == findings(stabilised=True) == []


def tilted_back(scan):
    return replace(scan, view=scan.view._replace(pitch_rad=-scan.view.pitch_rad))


def with_covariances(change):
    return lambda scan: replace(scan, covariances_m2=change(scan.covariances_m2))


@pytest.mark.parametrize(
    ("edit", "name"),
    [
        (
            lambda scan: replace(scan, header=Header(scan.header.stamp_s + 0.5, "", 0)),
            "view disagrees with odometry",
        ),
        (lambda scan: replace(scan, header=Header(scan.header.stamp_s + 50, "", 0)), "(view not checked)"),
        (lambda scan: replace(scan, view=scan.view._replace(z_m=-200.0)), "view under the ground"),
        (tilted_back, "aim disagrees with odometry"),
        (
            lambda scan: replace(scan, positions_m=scan.positions_m - scan.view[:2]),
            "detections outside the view",
        ),
        (with_covariances(lambda each: each / 100), "overconfident covariances"),
        (with_covariances(np.triu), "bad covariances"),
    ],
)
def test_each_fault_is_named(edit, name):
    assert name in findings(edit)


def test_a_scan_with_negative_variances_is_unsound():
    scan = CameraScan(Header(0.0, "uav_0", 0), View(0.0, 0.0, 100.0, 0.0), np.zeros((1, 2)), np.eye(2)[None])
    assert scan.is_sound()
    assert not with_covariances(np.negative)(scan).is_sound()


def test_a_gimbal_may_point_elsewhere():
    assert "(aim disagrees with odometry)" in findings(tilted_back, stabilised=True)
