"""A detector's boxes to one scan a step.

The middle of a box is the middle of its target, from any angle, whereas its lower edge is the foot only from
the side. So its ray is followed down to half the target's height above the ground.
"""

import math
from collections import deque
from dataclasses import replace

import numpy as np

from coop_search.core.duty import GRACE_S
from coop_search.core.errors import InputError
from coop_search.core.messages import Author
from coop_search.drivers.camera.boxes import Boxes
from coop_search.drivers.camera.lens import Calibration, Lens
from coop_search.drivers.camera.poses import KEPT_S, CameraPoses
from coop_search.drivers.contract import RUNNING
from coop_search.models.messages import MAX_DETECTIONS, CameraScan
from coop_search.models.sensors.camera import Camera

POSE_WAIT_S = 0.4
MAX_WAITING = 200
BOX_NOISE_PX = 2.0
BOX_NOISE_SHARE = 0.15  # of the target's width, since a box is loose or holds only a part
RISE_NOISE_SHARE = 0.25  # of the target's height, since it may be sitting or lying


class CameraDriver:
    """Places the first usable picture of each step. `state` says why it places none, if it does not.

    More would add little, since pictures close in time share their errors, misses and false alarms.
    """

    def __init__(self, vehicle: str, camera: Camera, step_s: float) -> None:
        self.poses = CameraPoses(vehicle, camera)
        self.state = "starting"
        self._camera, self._step_s, self._author = camera, step_s, Author(vehicle)
        self._calibration: Calibration | None = None
        self._lens: Lens | None = None
        self._lens_fault = "no CameraInfo; publish it with each picture on sensor.camera_info_topic"
        self._waiting = deque[tuple[float, Boxes]](maxlen=MAX_WAITING)  # with the time of arrival
        self._heard_s = self._recalibrated_s = self._next_s = -math.inf

    def calibrate(self, stamp_s: float, calibration: Calibration) -> None:
        if calibration != self._calibration:
            self._recalibrated_s = stamp_s if self._calibration else -math.inf
            self._calibration = calibration
            try:
                self._lens = Lens(calibration, self._camera.settings)
            except InputError as fault:
                self._lens, self._lens_fault = None, str(fault)

    def take(self, boxes: Boxes, now_s: float) -> None:
        self._heard_s = now_s
        self._waiting.append((now_s, boxes))

    def scans(self, now_s: float) -> list[CameraScan]:
        """A picture waits a moment for the poses that follow it."""
        if now_s - self._heard_s > self._step_s + GRACE_S:
            self.state = "no boxes; publish them on sensor.boxes_topic for each picture, even if empty"
        scans = []
        while self._waiting:
            arrival_s, boxes = self._waiting[0]
            stamp_s = boxes.header.stamp_s
            if not self.poses.reaches(stamp_s) and 0 <= now_s - arrival_s < POSE_WAIT_S:
                break
            self._waiting.popleft()
            if (
                0 < self._next_s - stamp_s <= self._step_s + KEPT_S
                or 0 < self._recalibrated_s - stamp_s < KEPT_S
            ):
                continue
            try:
                scans.append(self._placed(boxes))
                self.state, self._next_s = RUNNING, (stamp_s // self._step_s + 1) * self._step_s
            except InputError as fault:
                self.state = f"dropping pictures: {fault}"
        return scans

    def _placed(self, boxes: Boxes) -> CameraScan:
        if self._lens is None:
            raise InputError(self._lens_fault)
        camera, stamp_s = _with_box_errors(self._camera, self._lens), boxes.header.stamp_s
        _check_boxes(boxes, self._lens)
        self.poses.check(stamp_s)
        spots = self._lens.rays(boxes.boxes_px[:, :2]) * (1, -1)
        spots = spots[(np.abs(spots) <= camera.optics[:2]).all(axis=1)]

        views = [self.poses.view_at(stamp_s + off_s) for off_s in (0.0, camera.settings.timing_noise_s)]
        lowered, mistimed = (
            view._replace(z_m=view.z_m - camera.settings.target_height_m / 2) for view in views
        )
        scan = camera.placed(self._author.header(stamp_s), lowered, spots, mistimed)
        return replace(scan, view=views[0])


def _with_box_errors(camera: Camera, lens: Lens) -> Camera:
    own = camera.settings
    errors = {
        "position_noise_m": math.hypot(own.position_noise_m, BOX_NOISE_SHARE * own.target_size_m),
        "height_noise_m": math.hypot(own.height_noise_m, RISE_NOISE_SHARE * own.target_height_m),
        "pointing_noise_deg": math.hypot(own.pointing_noise_deg, math.degrees(BOX_NOISE_PX * lens.pixel_rad)),
    }
    return replace(camera, settings=own.model_copy(update=errors))


def _check_boxes(boxes: Boxes, lens: Lens) -> None:
    middles_px, sizes_px = np.hsplit(boxes.boxes_px, 2)
    if len(middles_px) > MAX_DETECTIONS:
        raise InputError(f"over {MAX_DETECTIONS:,} boxes; raise the detector's threshold")
    if not boxes.is_sound() or (np.abs(middles_px - lens.size_px / 2) > (lens.size_px + sizes_px) / 2).any():
        raise InputError("a box lies outside CameraInfo's picture; give boxes in that picture's pixels")
    if len(middles_px) and (boxes.boxes_px <= 1).all():
        raise InputError("boxes are in fractions of the picture; give them in pixels")
