"""An oracle for cameras that shares no code with them: scipy's rotations, and small steps along each ray."""

import numpy as np
from scipy import ndimage
from scipy.interpolate import RegularGridInterpolator
from scipy.spatial.transform import Rotation

from coop_search.models.site.terrain import Raster, Terrain

# From a camera's optical frame (right, down, along the lens) to its body (along the lens, left, up).
OPTICAL = Rotation.from_matrix([[0, 0, 1], [-1, 0, 0], [0, -1, 0]])


def terrain_of(ground):
    return Terrain(ground._replace(max_slope=ground.steepest_slope()), Raster.level(0.0))


def hills(seed, relief_m=35.0):
    """Rough ground, 3 km square around (0, 0), with slopes of up to about 45 degrees."""
    heights = ndimage.gaussian_filter(np.random.default_rng(seed).standard_normal((151, 151)), 3.5)
    return terrain_of(Raster(-1500.0, -1500.0, 20.0, relief_m * heights / heights.std()))


def attitude(heading_rad, pitch_rad=0.0, bank_rad=0.0):
    return Rotation.from_euler("ZYX", (heading_rad, pitch_rad, bank_rad))


def mounted(body, tilt_deg):
    """The body frame of a camera that is tilted forward from straight down."""
    return body * Rotation.from_euler("y", 90 - tilt_deg, degrees=True)


def tangents(camera, eye_m, points_m):
    """Right and down in the picture, or infinite behind the lens."""
    local = (camera * OPTICAL).inv().apply(points_m - eye_m)
    return np.where(local[:, 2:] > 0, local[:, :2] / local[:, 2:], np.inf)


def rays(camera, tangents):
    local = np.column_stack([tangents, np.ones(len(tangents))])
    return (camera * OPTICAL).apply(local / np.linalg.norm(local, axis=1, keepdims=True))


class Ground:
    def __init__(self, terrain):
        west_m, south_m, post_m, values = terrain.ground[:4]
        axes = west_m + post_m * np.arange(values.shape[1]), south_m + post_m * np.arange(values.shape[0])
        self._bounds_m = np.array([(axis[0], axis[-1]) for axis in axes]).T
        self._heights = RegularGridInterpolator(axes, values.T)

    def height_m(self, points_m):
        return self._heights(np.clip(np.asarray(points_m)[..., :2], *self._bounds_m))

    def above(self, points_m, height_m=0.0):
        return np.column_stack([points_m, self.height_m(points_m) + height_m])

    def clearance_m(self, eye_m, points_m):
        """The least height of each line of sight above the ground."""
        lines_m = points_m[:, None] + np.linspace(0, 1, 300)[:, None] ** 2 * (eye_m - points_m)[:, None]
        return (lines_m[..., 2] - self.height_m(lines_m)).min(axis=1)

    def hits_m(self, eye_m, rays, most_m):
        """Within 0.25 m, or the ray's end."""
        lines_m = eye_m + np.arange(0, most_m, 0.25)[:, None] * rays[:, None]
        is_under = lines_m[..., 2] <= self.height_m(lines_m)
        is_under[:, -1] = True
        return lines_m[np.arange(len(rays)), is_under.argmax(axis=1)]


def nees(errors_m, covariances_m2):
    """Squared Mahalanobis distances: with true covariances, their mean is 2 and 95% are under 5.99."""
    return np.einsum("ni,nij,nj->n", errors_m, np.linalg.inv(covariances_m2), errors_m)
