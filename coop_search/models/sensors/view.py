"""Where a sensor is and which way it points, and the pinhole that turns that into rays."""

import math
from typing import NamedTuple

from coop_search.core.compiled import compiled

Vector = tuple[float, float, float]


class View(NamedTuple):
    """A sensor's place and attitude, as a Flight has them. With no bank or pitch it looks straight down.

    The top of its picture is then toward its heading. A pitch of -90 degrees looks at the horizon ahead.
    """

    x_m: float
    y_m: float
    z_m: float
    heading_rad: float
    bank_rad: float = 0.0
    pitch_rad: float = 0.0


class Axes(NamedTuple):
    """Unit vectors, east, north and up: toward the picture's right and its top, and along the lens."""

    right: Vector
    top: Vector
    ahead: Vector


@compiled
def axes_of(view: View) -> Axes:
    cy, sy = math.cos(view.heading_rad), math.sin(view.heading_rad)
    cp, sp = math.cos(view.pitch_rad), math.sin(view.pitch_rad)
    cr, sr = math.cos(view.bank_rad), math.sin(view.bank_rad)
    return Axes(
        (sy * cr - cy * sp * sr, -cy * cr - sy * sp * sr, -cp * sr),
        (cy * cp, sy * cp, -sp),
        (-cy * sp * cr - sy * sr, cy * sr - sy * sp * cr, -cp * cr),
    )


@compiled
def view_along(x_m: float, y_m: float, z_m: float, axes: Axes) -> View:
    """The inverse of `axes_of`."""
    right, top, ahead = axes
    pitch_rad = math.atan2(-top[2], math.hypot(top[0], top[1]))
    if math.hypot(top[0], top[1]) < 1e-9:  # it looks at the horizon, where bank and heading are one turn
        return View(x_m, y_m, z_m, math.atan2(right[0], -right[1]), 0.0, pitch_rad)
    return View(x_m, y_m, z_m, math.atan2(top[1], top[0]), math.atan2(-right[2], -ahead[2]), pitch_rad)


@compiled
def ray_through(axes: Axes, across: float, along: float) -> Vector:
    """The unit vector through a point of the picture, given as tangents of its angles from the middle."""
    right, top, ahead = axes
    scale = 1 / math.sqrt(1 + across**2 + along**2)
    return (
        scale * (ahead[0] + across * right[0] + along * top[0]),
        scale * (ahead[1] + across * right[1] + along * top[1]),
        scale * (ahead[2] + across * right[2] + along * top[2]),
    )


@compiled
def in_picture(view: View, axes: Axes, x_m: float, y_m: float, z_m: float) -> tuple[float, float]:
    """The inverse of `ray_through`. A point behind the lens is at infinity."""
    right, top, ahead = axes
    east_m, north_m, up_m = x_m - view.x_m, y_m - view.y_m, z_m - view.z_m
    depth_m = east_m * ahead[0] + north_m * ahead[1] + up_m * ahead[2]
    if depth_m <= 0:
        return math.inf, math.inf
    return (
        (east_m * right[0] + north_m * right[1] + up_m * right[2]) / depth_m,
        (east_m * top[0] + north_m * top[1] + up_m * top[2]) / depth_m,
    )


@compiled
def turned(view: View, upward_rad: float, rightward_rad: float, twist_rad: float) -> View:
    """Turned toward the top of its picture, then toward the right, then about the lens."""
    right, top, ahead = axes_of(view)
    ahead, top = _rotated(ahead, top, upward_rad)
    ahead, right = _rotated(ahead, right, rightward_rad)
    top, right = _rotated(top, right, twist_rad)
    return view_along(view.x_m, view.y_m, view.z_m, Axes(right, top, ahead))


@compiled
def _rotated(a: Vector, b: Vector, angle_rad: float) -> tuple[Vector, Vector]:
    """Both, as the first turns toward the second."""
    cos, sin = math.cos(angle_rad), math.sin(angle_rad)
    return (
        (cos * a[0] + sin * b[0], cos * a[1] + sin * b[1], cos * a[2] + sin * b[2]),
        (cos * b[0] - sin * a[0], cos * b[1] - sin * a[1], cos * b[2] - sin * a[2]),
    )
