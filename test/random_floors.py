"""Seeded floor plans, saved as map_saver would, and an exact measure of the distance to their walls."""

import numpy as np
import shapely
import yaml
from PIL import Image

CELL_M = 0.05
WALL_CELLS = 2


def write_map(folder, grey, name="map", suffix=".pgm", **header):
    """`grey` is [row, column] from the south-west."""
    folder.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.ascontiguousarray(grey[::-1])).save(folder / f"{name}{suffix}")
    keys = {"image": f"{name}{suffix}", "resolution": CELL_M, "origin": [0.0, 0.0, 0.0], "negate": 0}
    path = folder / f"{name}.yaml"
    path.write_text(yaml.safe_dump(keys | {"occupied_thresh": 0.65, "free_thresh": 0.196} | header))
    return path


def write_solid(folder, solid, **header):
    return write_map(folder, np.where(solid, 0, 254).astype(np.uint8), **header)


def random_solid(seed):
    """Rooms and corridors with doors 0.8 to 1 m wide, which pass one robot at a time, and some furniture."""
    random = np.random.default_rng(seed)
    inside = np.zeros(random.integers((200, 240), (320, 480)), bool)
    _divide(inside, random)
    return np.pad(inside, WALL_CELLS, constant_values=True)


def write_random_floor(folder, seed):
    return write_solid(folder, random_solid(seed), name=f"floor_{seed}", origin=[-3.0, 2.0, 0.0])


def _divide(room, random):
    room = room if room.shape[0] >= room.shape[1] else room.T
    length, width = room.shape
    if length < random.integers(90, 160):
        if width >= 70:
            rows, columns = random.integers(4, 16, 2)
            row, column = random.integers(24, (length - 24 - rows, width - 24 - columns))
            room[row : row + rows, column : column + columns] = True
        return
    at = random.integers(24, length - 24 - WALL_CELLS)
    _divide(room[:at], random)
    _divide(room[at + WALL_CELLS :], random)
    room[at : at + WALL_CELLS] = True
    door = random.integers(16, 21)
    clear = ~room[at - 14 : at].any(0) & ~room[at + WALL_CELLS : at + WALL_CELLS + 14].any(0)
    places = np.flatnonzero(np.lib.stride_tricks.sliding_window_view(clear, door).all(1))
    for place in random.choice(places, 1 + (width > 150)):
        room[at : at + WALL_CELLS, place : place + door] = False


def obstacles_of(floor):
    """The squares of the solid and kept-out cells that touch other cells."""
    blocked = floor.solid | floor.kept_out
    inner = np.all([np.roll(blocked, shift, axis) for shift in (1, -1) for axis in (0, 1)], axis=0)
    corners = np.argwhere(blocked & ~inner)[:, ::-1] * floor.cell_m + floor.corner_m
    return shapely.STRtree(shapely.box(*corners.T, *(corners + floor.cell_m).T))


def least_gap_m(obstacles, path_m):
    """Between a path and the obstacles."""
    legs = shapely.linestrings(np.stack([path_m[:-1], path_m[1:] + 1e-12], axis=1))
    return obstacles.query_nearest(legs, return_distance=True, all_matches=False)[1].min()
