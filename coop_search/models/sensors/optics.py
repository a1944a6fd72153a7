"""What a camera sees of the ground, and how well.

A target of size s at the range r spans n = s / (r p) pixels, where p is the angle of one. By Johnson's
criterion it is detected with the chance x^e / (1 + x^e), where x = n / n50 and e = 2.7 + 0.7 x. Cover hides
a share c from straight above, and leaves (1 - c)^(1 / cos a) in sight at an angle a from the vertical.
"""

import math
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.models.sensors.view import Axes, Vector, View, axes_of, in_picture, ray_through
from coop_search.models.site.grid import Grid, footprint_cells
from coop_search.models.site.terrain import Raster, Terrain, is_in_sight, range_to_ground_m, value_at

RAYS_PER_SIDE = 4
CORNERS = ((-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0))
LEAST_CHANCE = 0.05  # of the best; a cell with less does not count as searched


class Optics(NamedTuple):
    """A camera's settings, as compiled code takes them."""

    half_across: float  # tangents of half the field of view
    half_along: float
    best_chance: float
    half_chance_range_m: float  # at which a target spans n50 pixels
    max_range_m: float
    false_alarms: float


@compiled
def chance_by_size(optics: Optics, range_m: float) -> float:
    ratio = min(optics.half_chance_range_m / max(range_m, 1e-3), 20.0)
    odds = ratio ** (2.7 + 0.7 * ratio)
    return optics.best_chance * odds / (1 + odds)


@compiled
def _range_m(view: View, point_m: Vector) -> float:
    return math.sqrt(
        (point_m[0] - view.x_m) ** 2 + (point_m[1] - view.y_m) ** 2 + (point_m[2] - view.z_m) ** 2
    )


@compiled
def _is_framed(optics: Optics, across: float, along: float) -> bool:
    return abs(across) <= optics.half_across and abs(along) <= optics.half_along


@compiled
def _chance_in_the_open(optics: Optics, view: View, axes: Axes, point_m: Vector) -> float:
    across, along = in_picture(view, axes, point_m[0], point_m[1], point_m[2])
    range_m = _range_m(view, point_m)
    if range_m >= optics.max_range_m or not _is_framed(optics, across, along):
        return 0.0
    return chance_by_size(optics, range_m)


@compiled
def _uncovered(view: View, point_m: Vector, cover: float) -> float:
    return (1 - cover) ** (_range_m(view, point_m) / max(view.z_m - point_m[2], 1e-3)) if cover > 0 else 1.0


@compiled
def chances_at(optics: Optics, terrain: Terrain, view: View, points_m: Floats) -> Floats:
    axes, chances = axes_of(view), np.zeros(len(points_m))
    ground, cover = terrain
    for index in range(len(points_m)):
        x_m, y_m = points_m[index, 0], points_m[index, 1]
        if (x_m - view.x_m) ** 2 + (y_m - view.y_m) ** 2 > optics.max_range_m**2:
            continue
        point_m = x_m, y_m, value_at(ground, x_m, y_m)
        chances[index] = _chance_in_the_open(optics, view, axes, point_m)
        if chances[index] > 0:
            chances[index] *= _uncovered(view, point_m, value_at(cover, x_m, y_m))
            chances[index] *= is_in_sight(ground, (view.x_m, view.y_m, view.z_m), x_m, y_m)
    return chances


@compiled
def pictured(ground: Raster, view: View, points_m: Floats) -> Floats:
    """Where points on the ground are in the picture."""
    axes, spots = axes_of(view), np.empty((len(points_m), 2))
    for index in range(len(points_m)):
        x_m, y_m = points_m[index, 0], points_m[index, 1]
        spots[index, 0], spots[index, 1] = in_picture(view, axes, x_m, y_m, value_at(ground, x_m, y_m))
    return spots


@compiled
def outline_m(optics: Optics, ground: Raster, view: View) -> Floats:
    """Where rays around the picture's edge meet the ground, or else end. The first is also the last."""
    axes, points_m = axes_of(view), np.empty((4 * RAYS_PER_SIDE + 1, 2))
    for index in range(len(points_m)):
        side, step = divmod(index, RAYS_PER_SIDE)
        start, end, share = CORNERS[side % 4], CORNERS[(side + 1) % 4], step / RAYS_PER_SIDE
        across, along = start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])
        ray = ray_through(axes, across * optics.half_across, along * optics.half_along)
        range_m = range_to_ground_m(ground, (view.x_m, view.y_m, view.z_m), ray, optics.max_range_m)
        points_m[index, 0], points_m[index, 1] = view.x_m + range_m * ray[0], view.y_m + range_m * ray[1]
    return points_m


@compiled
def disc_around(optics: Optics, ground: Raster, view: View) -> tuple[float, float, float]:
    """The centre and radius of a disc that holds the outline."""
    points_m = outline_m(optics, ground, view)
    x_m = (points_m[:, 0].min() + points_m[:, 0].max()) / 2
    y_m = (points_m[:, 1].min() + points_m[:, 1].max()) / 2
    radius_m = 1.0
    for index in range(len(points_m)):
        radius_m = max(radius_m, math.hypot(points_m[index, 0] - x_m, points_m[index, 1] - y_m))
    return x_m, y_m, radius_m


@compiled
def cell_chances(
    optics: Optics, terrain: Terrain, view: View, grid: Grid, disc: tuple[float, float, float]
) -> tuple[Ints, Floats, Floats]:
    """A Coverage's fields. Each quarter of a cell has its own line of sight and cover."""
    cells, axes, half_m = footprint_cells(grid, disc[0], disc[1], disc[2]), axes_of(view), grid.cell_m / 2
    chances, false_alarms, count = np.zeros(len(cells)), np.zeros(len(cells)), 0
    spots, eye_m, (ground, cover) = np.empty((4, 2)), (view.x_m, view.y_m, view.z_m), terrain
    for cell in cells:
        row, column = divmod(cell, grid.columns)
        x_m, y_m = grid.west_m + column * grid.cell_m + half_m, grid.south_m + row * grid.cell_m + half_m
        z_m = value_at(ground, x_m, y_m)
        by_size = _chance_in_the_open(optics, view, axes, (x_m, y_m, z_m))
        chance = by_size * _uncovered(view, (x_m, y_m, z_m), value_at(cover, x_m, y_m))
        if chance < LEAST_CHANCE * optics.best_chance or not is_in_sight(ground, eye_m, x_m, y_m):
            continue
        is_whole = True
        for index, (east, north) in enumerate(CORNERS):
            corner_x_m, corner_y_m = x_m + east * half_m, y_m + north * half_m
            corner_z_m = value_at(ground, corner_x_m, corner_y_m)
            spots[index, 0], spots[index, 1] = in_picture(view, axes, corner_x_m, corner_y_m, corner_z_m)
            is_whole &= _is_framed(optics, spots[index, 0], spots[index, 1])
        if is_whole:
            diagonals = (spots[2, 0] - spots[0, 0]) * (spots[3, 1] - spots[1, 1])
            diagonals -= (spots[2, 1] - spots[0, 1]) * (spots[3, 0] - spots[1, 0])
            share = abs(diagonals) / (8 * optics.half_across * optics.half_along)  # of the picture
            for east, north in CORNERS:
                part_x_m, part_y_m = x_m + east * half_m / 2, y_m + north * half_m / 2
                if is_in_sight(ground, eye_m, part_x_m, part_y_m):
                    part_m, hidden = (part_x_m, part_y_m, z_m), value_at(cover, part_x_m, part_y_m)
                    chances[count] += by_size * _uncovered(view, part_m, hidden) / 4
                    false_alarms[count] += share * optics.false_alarms / 4
        cells[count] = cell
        count += 1
    return cells[:count], chances[:count], false_alarms[:count]
