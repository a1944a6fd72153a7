"""Where a camera was and which way it pointed at a picture's time, from the poses before and after."""

import math
from bisect import bisect_left
from collections import deque
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from coop_search.core.errors import InputError
from coop_search.core.messages import Header, Odometry, Triple
from coop_search.formats.ros_encoding import MAP_FRAME, body_frame
from coop_search.models.motion.flight import Flight
from coop_search.models.sensors.sensor import Sensor
from coop_search.models.sensors.view import Axes, View, view_along

KEPT_S = 5.0
MAX_GAP_S = 0.35  # between the two poses; an aircraft's attitude cannot be guessed across more

Quaternion = tuple[float, float, float, float]


class Pose(NamedTuple):
    """A position and an attitude at one time."""

    stamp_s: float
    orientation: Quaternion
    position_m: Triple = (0.0, 0.0, 0.0)


class PoseHistory:
    """The last few seconds of one topic's poses."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._poses = deque[Pose]()

    def note(self, pose: Pose) -> None:
        poses = self._poses
        if poses and abs(pose.stamp_s - poses[-1].stamp_s) > KEPT_S:  # a long silence, or a clock was set
            poses.clear()
        if not poses or pose.stamp_s > poses[-1].stamp_s:
            poses.append(pose)
        while poses[0].stamp_s < pose.stamp_s - KEPT_S:
            poses.popleft()

    def reaches(self, time_s: float) -> bool:
        return bool(self._poses) and self._poses[-1].stamp_s >= time_s

    def check(self, time_s: float) -> None:
        """Raises InputError unless poses lie close on both sides of that time."""
        if len(self._poses) < 2:
            raise InputError(f"no {self._name}; publish it ten times a second")
        before, after = self._around(time_s)
        if not before.stamp_s <= time_s <= after.stamp_s:
            when = "after the newest" if time_s > after.stamp_s else "before the oldest"
            raise InputError(
                f"pictures are stamped {when} {self._name}; "
                "check that it still comes, and that both have Unix time"
            )
        if after.stamp_s - before.stamp_s > MAX_GAP_S:
            raise InputError(f"the {self._name} has gaps over {MAX_GAP_S} s; publish it ten times a second")

    def at(self, time_s: float) -> tuple[Triple, Rotation]:
        """At a steady speed and rate of turn."""
        before, after = self._around(time_s)
        share = (time_s - before.stamp_s) / (after.stamp_s - before.stamp_s)
        start, end = Rotation.from_quat(before.orientation), Rotation.from_quat(after.orientation)
        x_m, y_m, z_m = before.position_m + share * np.subtract(after.position_m, before.position_m)
        return (x_m, y_m, z_m), start * Rotation.from_rotvec(share * (start.inv() * end).as_rotvec())

    def _around(self, time_s: float) -> tuple[Pose, Pose]:
        index = bisect_left(self._poses, time_s, 1, len(self._poses) - 1, key=lambda pose: pose.stamp_s)
        return self._poses[index - 1], self._poses[index]


class CameraPoses:
    """The camera's views, from the aircraft's odometry and its gimbal's attitude, or else its settings."""

    def __init__(self, vehicle: str, camera: Sensor) -> None:
        self._camera, self._body_frames = camera, (body_frame(vehicle), "base_link")
        self.has_gimbal = camera.settings.stabilised and bool(camera.settings.gimbal_topic)
        self._aircraft, self._gimbal = PoseHistory("odometry"), PoseHistory("gimbal attitude")
        self._histories = (self._aircraft, self._gimbal) if self.has_gimbal else (self._aircraft,)
        self._gimbal_frame = MAP_FRAME

    def note_odometry(self, state: Odometry) -> None:
        if state.is_sound():
            self._aircraft.note(Pose(state.header.stamp_s, state.orientation, state.position_m))

    def note_gimbal(self, stamp_s: float, frame: str, orientation: Quaternion) -> None:
        """The attitude in `frame` of axes along the lens, to the picture's left, and to its top."""
        self._gimbal_frame = frame
        if abs(math.hypot(*orientation) - 1) < 0.01:
            self._gimbal.note(Pose(stamp_s, orientation))

    def reaches(self, time_s: float) -> bool:
        return all(history.reaches(time_s) for history in self._histories)

    def check(self, time_s: float) -> None:
        if self._gimbal_frame not in (MAP_FRAME, *self._body_frames):
            raise InputError(
                f"the gimbal's frame_id is {self._gimbal_frame!r}; use {MAP_FRAME} or {self._body_frames[0]}"
            )
        for history in self._histories:
            history.check(time_s)

    def view_at(self, time_s: float) -> View:
        position_m, body = self._aircraft.at(time_s)
        if not self.has_gimbal:
            state = Odometry(Header(time_s, "", 0), position_m, tuple(body.as_quat()), (0.0, 0.0, 0.0))
            return self._camera.view(Flight.posed(state))
        gimbal = self._gimbal.at(time_s)[1]
        ahead, left, top = (gimbal if self._gimbal_frame == MAP_FRAME else body * gimbal).as_matrix().T
        return view_along(*position_m, Axes(tuple(-left), tuple(top), tuple(ahead)))
