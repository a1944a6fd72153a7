"""Whether a camera's scans agree with its aircraft's odometry, and with themselves."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from coop_search.core.messages import Odometry
from coop_search.drivers.audit import Finding
from coop_search.models.messages import CameraScan
from coop_search.models.motion.flight import Flight
from coop_search.models.sensors.camera import Camera
from coop_search.models.sensors.optics import pictured
from coop_search.models.sensors.view import View, axes_of
from coop_search.models.site.terrain import value_at

MAX_OFFSET_M = 5.0
MAX_TURN_DEG = 15.0
FRAME_MARGIN_DEG = 3.0
MAX_BAD_SHARE = 0.1
LEAST_SPREAD = 0.5  # of the standard deviation that the sensor's settings give
VIEW_ADVICE = "with no bank or pitch it looks straight down, and a forward tilt is a negative pitch"


def audit_camera(
    scans: Sequence[CameraScan], states: Sequence[Odometry], camera: Camera
) -> Iterator[Finding]:
    scans = [scan for scan in scans if scan.is_sound()]
    states = sorted((state for state in states if state.is_sound()), key=lambda state: state.header.stamp_s)
    if scans:
        yield from _audit_views(scans, states, camera)
        yield from _audit_detections([scan for scan in scans if len(scan.positions_m)], camera)


def _audit_views(scans: list[CameraScan], states: list[Odometry], camera: Camera) -> Iterator[Finding]:
    times_s = np.array([state.header.stamp_s for state in states])
    scans = [scan for scan in scans if states and times_s[0] <= scan.header.stamp_s <= times_s[-1]]
    if not scans:
        yield Finding("view not checked", "no odometry came at the pictures' times", False)
        return
    stamps_s, views = [scan.header.stamp_s for scan in scans], [scan.view for scan in scans]
    flown_m = [
        np.interp(stamps_s, times_s, axis) for axis in np.transpose([each.position_m for each in states])
    ]
    offset_m = np.median(np.linalg.norm(np.array(views)[:, :3] - np.transpose(flown_m), axis=1))
    if offset_m > MAX_OFFSET_M:
        yield Finding(
            "view disagrees with odometry",
            f"it is {offset_m:.0f} m from the aircraft; give the odometry's position at the picture's stamp",
        )
    nearest = [states[np.abs(times_s - stamp_s).argmin()] for stamp_s in stamps_s]
    turn_deg = np.median(list(map(_turn_deg, views, (camera.view(Flight.posed(each)) for each in nearest))))
    if turn_deg > MAX_TURN_DEG:  # a gimbal may really point elsewhere
        yield Finding(
            "aim disagrees with odometry",
            f"it is {turn_deg:.0f} degrees from the aircraft's attitude and sensor.tilt_deg; {VIEW_ADVICE}",
            not camera.settings.stabilised,
        )
    if np.median([view.z_m - value_at(camera.terrain.ground, *view[:2]) for view in views]) < -MAX_OFFSET_M:
        yield Finding("view under the ground", "give z above the terrain's datum, not above the take-off")


def _turn_deg(first: View, second: View) -> float:
    trace = np.sum(np.multiply(axes_of(first), axes_of(second)))
    return math.degrees(math.acos(np.clip((trace - 1) / 2, -1, 1)))


def _audit_detections(scans: list[CameraScan], camera: Camera) -> Iterator[Finding]:
    if not scans:
        yield Finding(
            "detections not checked", "there were no detections; check again with a target in view", False
        )
        return
    spots = np.concatenate([pictured(camera.terrain.ground, scan.view, scan.positions_m) for scan in scans])
    limits_deg = np.divide(camera.settings.fov_deg, 2) + FRAME_MARGIN_DEG
    is_outside = (np.degrees(np.arctan(np.abs(spots))) > limits_deg).any(axis=1)
    if is_outside.mean() > MAX_BAD_SHARE:
        yield Finding(
            "detections outside the view",
            f"{is_outside.sum()} of {len(spots)}; give them in map, and only those within sensor.fov_deg",
        )
    covariances_m2 = np.concatenate([scan.covariances_m2 for scan in scans])
    least_m2 = np.linalg.eigvalsh(covariances_m2)[:, 0]
    if (least_m2 <= 0).any() or not np.allclose(covariances_m2, covariances_m2.transpose(0, 2, 1), atol=1e-4):
        yield Finding("bad covariances", "each must be symmetric and positive definite, in square metres")
        return
    heights_m = [
        scan.view.z_m - value_at(camera.terrain.ground, *at) for scan in scans for at in scan.positions_m
    ]
    expected_m = np.hypot(camera.accuracy.position_m, camera.accuracy.pointing_rad * np.array(heights_m))
    if np.mean(np.sqrt(least_m2) < LEAST_SPREAD * expected_m) > 0.5:
        yield Finding(
            "overconfident covariances",
            "they are far under what sensor.position_noise_m and sensor.pointing_noise_deg give; "
            "include those errors, or lower the settings",
        )
