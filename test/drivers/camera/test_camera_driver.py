import math
from dataclasses import replace

import numpy as np
import pytest
from ray_caster import Ground, attitude, hills, mounted, nees, tangents
from scipy.spatial.transform import Rotation

from coop_search.core.messages import Header, Odometry
from coop_search.drivers.camera.boxes import Boxes
from coop_search.drivers.camera.driver import CameraDriver
from coop_search.drivers.camera.lens import Calibration
from coop_search.models.sensors.camera import Camera
from coop_search.models.settings import SensorSettings
from coop_search.models.site.terrain import FLAT

START_S = 1.8e9
WIDE = Calibration((1920, 1440), (1300, 0, 990, 0, 1310, 700, 0, 0, 1), d=(-0.2, 0, 0, 0, 0))
EXACT = {"position_noise_m": 0, "height_noise_m": 0, "pointing_noise_deg": 0}


def boxes_of(spots):
    distorted = spots * (1 - 0.2 * (spots**2).sum(axis=1, keepdims=True))
    return np.column_stack([distorted * (1300, 1310) + (990, 700), np.full(spots.shape, 20.0)])


def driver_of(terrain=FLAT, calibration=WIDE, **settings):
    driver = CameraDriver("uav_0", Camera(SensorSettings(**settings), 100.0, terrain), 1.0)
    if calibration:
        driver.calibrate(START_S, calibration)
    return driver


def tell_pose(driver, time_s, position_m=(0, 0, 100), body=None, gimbal=None, frame="map"):
    body = body or attitude(0)
    header = Header(START_S + time_s, "uav_0", 0)
    driver.poses.note_odometry(Odometry(header, tuple(position_m), tuple(body.as_quat()), (0, 0, 0)))
    driver.poses.note_gimbal(header.stamp_s, frame, tuple((gimbal or mounted(body, 0)).as_quat()))


def scans_of(driver, time_s, boxes_px=(), wait_s=0.5):
    driver.take(Boxes(Header(START_S + time_s, "uav_0", 0), np.reshape(boxes_px, (-1, 4))), START_S + time_s)
    return driver.scans(START_S + time_s + wait_s)


def placements(terrain, mount, count, seed=0, noisy=True, **settings):
    """Errors and covariances from aircraft that fly at 25 m/s while they turn and roll."""
    random, ground = np.random.default_rng(seed), Ground(terrain)
    driver = driver_of(terrain, stabilised=mount != "fixed", **settings)
    own, errors_m, covariances_m2 = SensorSettings(**settings), [], []
    for time_s in 10.0 * np.arange(count):
        start_m, heading = ground.above(random.uniform(-900, 900, (1, 2)), 100)[0], random.uniform(-4, 4)

        def pose(off_s, start_m=start_m, heading=heading):
            body = attitude(heading + 0.5 * off_s, 0.1, 0.6 * off_s)
            level = attitude(heading + 0.5 * off_s + 0.3)  # the gimbal looks a little to the left
            eye_m = start_m + 25 * off_s * np.array([math.cos(heading), math.sin(heading), 0])
            return eye_m, body, mounted(body if mount == "fixed" else level, own.tilt_deg)

        shift_m = random.normal(0, [own.position_noise_m] * 2 + [own.height_noise_m])
        skew = Rotation.from_rotvec(random.normal(0, own.pointing_noise_deg, 3), degrees=True)
        for off_s in (-0.13, -0.03, 0.07, 0.17):
            eye_m, body, camera = pose(off_s)
            gimbal = skew * camera if mount == "map" else body.inv() * camera
            tell_pose(
                driver, time_s + off_s, eye_m + shift_m, skew * body, gimbal, mount.replace("fixed", "map")
            )

        eye_m, _, camera = pose(noisy * random.normal(0, own.timing_noise_s))
        middles_m = ground.above(eye_m[:2] + random.uniform(-500, 500, (600, 2)), own.target_height_m / 2)
        spots = tangents(camera, eye_m, middles_m)
        is_seen = (np.abs(spots) < (0.69, 0.46)).all(axis=1)
        is_seen[is_seen] = ground.clearance_m(eye_m, middles_m[is_seen]) > 0
        boxes_px = boxes_of(spots[is_seen]) + noisy * random.normal(0, 2, (is_seen.sum(), 4))
        (scan,) = scans_of(driver, time_s, boxes_px)
        if len(scan.positions_m) == is_seen.sum():  # else a ray left the range, and the rows do not pair
            errors_m.append(scan.positions_m - middles_m[is_seen, :2])
            covariances_m2.append(scan.covariances_m2)
    assert len(errors_m) > 0.8 * count
    return np.concatenate(errors_m), np.concatenate(covariances_m2)


@pytest.mark.parametrize("mount", ["fixed", "map", "uav_0/base_link"])
@pytest.mark.parametrize("tilt_deg", [0, 45])
def test_exact_inputs_place_a_tall_target_at_its_foot(mount, tilt_deg):
    errors_m, _ = placements(
        hills(3, 15), mount, 5, noisy=False, tilt_deg=tilt_deg, target_height_m=4, **EXACT
    )
    assert np.abs(errors_m).mean() < 0.2  # at ground level the rays would be 1 to 3 m further on


@pytest.mark.parametrize(
    ("terrain", "mount", "tilt_deg"), [(FLAT, "fixed", 0), (FLAT, "map", 45), (hills(3), "base_link", 45)]
)
def test_placed_boxes_are_consistent(terrain, mount, tilt_deg):
    values = nees(*placements(terrain, mount, 200, tilt_deg=tilt_deg, timing_noise_s=0.06))
    assert values.mean() == pytest.approx(2, abs=0.3)
    assert (values < 5.991).mean() == pytest.approx(0.95, abs=0.03)


def test_one_picture_a_step_is_placed_even_if_it_comes_before_its_pose():
    driver, stamps_s = driver_of(), []
    for time_s in np.arange(0.05, 4, 0.1):
        tell_pose(driver, time_s - 0.05)
        stamps_s += [scan.header.stamp_s - START_S for scan in scans_of(driver, time_s, wait_s=0)]
    assert stamps_s == pytest.approx([0.05, 1.05, 2.05, 3.05], abs=1e-3)
    assert driver.state == "running"
    driver.scans(START_S + 7)
    assert driver.state.startswith("no boxes")


@pytest.mark.parametrize(
    ("poses_s", "frame", "boxes_px", "calibration", "reason"),
    [
        ((), "map", (), WIDE, "no odometry"),
        ((-0.3, -0.2), "map", (), WIDE, "after the newest odometry"),
        ((0.1, 0.2), "map", (), WIDE, "before the oldest odometry"),
        ((-0.5, 0.5), "map", (), WIDE, "gaps"),
        ((-0.1, 0.1), "ned", (), WIDE, "frame_id is 'ned'"),
        ((-0.1, 0.1), "map", (), None, "no CameraInfo"),
        ((-0.1, 0.1), "map", (), replace(WIDE, k=(3000, 0, 960, 0, 3000, 720, 0, 0, 1)), "sensor.fov_deg"),
        ((-0.1, 0.1), "map", (3000, 500, 20, 20), WIDE, "outside CameraInfo's picture"),
        ((-0.1, 0.1), "map", (math.nan, 500, 20, 20), WIDE, "outside CameraInfo's picture"),
        ((-0.1, 0.1), "map", (0.5, 0.5, 0.01, 0.01), WIDE, "give them in pixels"),
    ],
)
def test_a_picture_that_cannot_be_placed_is_no_scan(poses_s, frame, boxes_px, calibration, reason):
    driver = driver_of(calibration=calibration)
    for time_s in poses_s:
        tell_pose(driver, time_s, frame=frame)
    assert scans_of(driver, 0, boxes_px) == []
    assert reason in driver.state


@pytest.mark.parametrize(("topic", "count"), [("gimbal", 0), ("", 1)])
def test_a_stabilised_camera_needs_its_gimbals_attitude_unless_told_otherwise(topic, count):
    driver = driver_of(gimbal_topic=topic, tilt_deg=45, target_height_m=0)
    for time_s in (-0.1, 0.1):
        driver.poses.note_odometry(
            Odometry.level(Header(START_S + time_s, "", 0), (0, 0, 100), math.pi / 2, 0.4)
        )
    scans = scans_of(driver, 0, (990, 700, 20, 20))
    assert [scan.positions_m[0].round(1).tolist() for scan in scans] == [[0, 100]] * count


def test_boxes_in_the_sky_or_past_the_field_of_view_are_left_out():
    driver = driver_of(fov_deg=(40, 40), width_px=900)
    for time_s in (-0.1, 0.1):
        tell_pose(driver, time_s, gimbal=mounted(attitude(0), 80))
    (scan,) = scans_of(driver, 0, boxes_of(np.array([(0, -0.3), (0.5, 0.2), (0, 0.2)])))
    assert len(scan.positions_m) == 1
    assert scan.is_sound()
