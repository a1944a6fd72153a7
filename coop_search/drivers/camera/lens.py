"""A real camera's calibration: from pixels to rays, and whether it is the camera that the search assumes."""

import math
from dataclasses import dataclass

import numpy as np

from coop_search.core.arrays import Bools, Floats
from coop_search.core.errors import InputError
from coop_search.models.settings import SensorSettings

COEFFICIENTS = {"plumb_bob": 5, "rational_polynomial": 8, "equidistant": 4}
NEWTON_STEPS = 20
NUDGE = 1e-6
EDGE_PX = 1.0  # by which the field of view may overhang the picture
LEAST_SHARPNESS = 0.8  # pixels to a degree, as a share of those assumed
SIDE = np.linspace(-1, 1, 21)
BORDER = np.concatenate([np.column_stack([SIDE, np.full_like(SIDE, end)]) for end in (-1, 1)])
BORDER = np.concatenate([BORDER, BORDER[:, ::-1]])


@dataclass(frozen=True)
class Calibration:
    """The fields of a sensor_msgs/CameraInfo. A ray is given by its tangents to the right and downward."""

    size_px: tuple[int, int]
    k: tuple[float, ...]
    distortion_model: str = "plumb_bob"
    d: tuple[float, ...] = ()
    r: tuple[float, ...] = (1, 0, 0, 0, 1, 0, 0, 0, 1)
    p: tuple[float, ...] = (0,) * 12
    binning: tuple[int, int] = (0, 0)
    roi_px: tuple[int, int, int, int] = (0, 0, 0, 0)  # x, y, width, height; all of it if 0


class Lens:
    """The rays through the pixels of a detector's picture. Raises InputError if it cannot serve."""

    def __init__(self, calibration: Calibration, settings: SensorSettings) -> None:
        self._model, self._is_rectified = calibration.distortion_model, settings.rectified
        self._d = np.pad(calibration.d, (0, 8))
        if self._d[COEFFICIENTS.get(self._model, 0) :].any():
            raise InputError(
                f"CameraInfo has {len(calibration.d)} coefficients of {self._model!r}; calibrate with "
                + ", ".join(f"{name} ({count})" for name, count in COEFFICIENTS.items())
            )
        x_px, y_px, *window_px = calibration.roi_px
        full_px = np.where(window_px, window_px, calibration.size_px)
        if self._is_rectified and (full_px != calibration.size_px).any():
            raise InputError(
                "CameraInfo has a region of interest; detect in the raw picture, not the rectified"
            )
        binning = np.maximum(calibration.binning, 1)
        self.size_px = full_px / binning
        to_picture = np.diag([*1 / binning, 1]) @ [[1, 0, -x_px], [0, 1, -y_px], [0, 0, 1]]
        self._raw = self._seen = to_picture @ np.reshape(calibration.k, (3, 3))
        if self._is_rectified:
            self._seen = (
                to_picture @ np.reshape(calibration.p, (3, 4))[:, :3] @ np.reshape(calibration.r, (3, 3))
            )
        matrices = np.array([self._raw, self._seen])
        if not (np.isfinite([*matrices.flat, *self._d]).all() and (np.linalg.det(matrices) > 0).all()):
            raise InputError("CameraInfo holds no calibration; calibrate the camera")
        self.pixel_rad = float(1 / min(self._seen[0, 0], self._seen[1, 1]))
        self._check(settings)

    def rays(self, points_px: Floats) -> Floats:
        """NaN where the distortion cannot be undone."""
        points = _mapped(np.linalg.inv(self._seen), points_px)
        return points if self._is_rectified else self._undistorted(points)

    def _check(self, settings: SensorSettings) -> None:
        """Refuses a picture narrower or coarser than assumed, or unseen ground would count as searched."""
        held_deg = np.array(settings.fov_deg)
        while (overhangs := self._overhangs(held_deg)).any():
            held_deg = np.where(overhangs, np.ceil(held_deg) - 1, held_deg)
            if held_deg.min() < 1:
                raise InputError("CameraInfo's principal point is outside the picture; calibrate the camera")
        if (held_deg != settings.fov_deg).any():
            raise InputError(
                "the picture holds less than sensor.fov_deg; set that to [{:g}, {:g}]".format(*held_deg)
            )
        across_px = 2 * math.tan(math.radians(settings.fov_deg[0]) / 2) * self._seen[0, 0]
        if across_px < LEAST_SHARPNESS * settings.width_px:
            raise InputError(
                f"the picture has fewer pixels than sensor.width_px; set that to {across_px:.0f}"
            )

    def _overhangs(self, fov_deg: Floats) -> Bools:
        """Whether a field of view passes the picture's edge, across and along."""
        rays = BORDER * np.tan(np.radians(fov_deg) / 2)
        distorted = self._distorted(rays)
        raw_px = _mapped(self._raw, distorted)
        points_px = np.concatenate([raw_px, _mapped(self._seen, rays)]) if self._is_rectified else raw_px
        is_folded = not np.allclose(self._undistorted(distorted), rays, atol=1e-4)
        return np.logical_or(
            np.abs(points_px - self.size_px / 2).max(axis=0) > self.size_px / 2 + EDGE_PX, is_folded
        )

    def _distorted(self, rays: Floats) -> Floats:
        """OpenCV's models, which ROS's follow."""
        (x, y), squares = rays.T, (rays**2).sum(axis=1)
        if self._model == "equidistant":
            radii = np.sqrt(squares).clip(1e-12)
            angles = np.arctan(radii)
            return rays * (angles * np.polyval([*self._d[3::-1], 1], angles**2) / radii)[:, None]
        k1, k2, p1, p2, k3, k4, k5, k6 = self._d[:8]
        radial = np.polyval([k3, k2, k1, 1], squares) / np.polyval([k6, k5, k4, 1], squares)
        return np.column_stack(
            [
                x * radial + 2 * p1 * x * y + p2 * (squares + 2 * x**2),
                y * radial + 2 * p2 * x * y + p1 * (squares + 2 * y**2),
            ]
        )

    def _undistorted(self, points: Floats) -> Floats:
        """By Newton's method, for all points at once."""
        rays = points
        with np.errstate(all="ignore"):
            for _ in range(NEWTON_STEPS):
                reached = self._distorted(rays)
                (a, c), (b, d) = (
                    (self._distorted(rays + step) - reached).T / NUDGE for step in NUDGE * np.eye(2)
                )
                x, y = (points - reached).T
                if (np.hypot(x, y) < NUDGE**2).all():
                    break
                rays = rays + np.column_stack([d * x - b * y, a * y - c * x]) / (a * d - b * c)[:, None]
            is_found = (np.hypot(x, y) < NUDGE) & (a > 0) & (a * d > b * c)
        return np.where(is_found[:, None], rays, np.nan)


def _mapped(matrix: Floats, points: Floats) -> Floats:
    mapped = points @ matrix[:, :2].T + matrix[:, 2]
    return mapped[:, :2] / mapped[:, 2:]
