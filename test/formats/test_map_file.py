import numpy as np
import pytest
from PIL import Image
from random_floors import write_map

from coop_search.core.errors import InputError
from coop_search.formats.map_file import read_map

GREYS = np.array([[0, 89, 90, 100, 205, 206, 254]], np.uint8)


def kinds(path):
    grid = read_map(path)
    return "".join(np.where(grid.occupied, "#", np.where(grid.unknown, "?", ".")).ravel())


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ({}, "##???.."),
        ({"free_thresh": 0.25}, "##??..."),
        ({"negate": True}, ".???###"),
        ({"negate": 1, "suffix": ".png"}, ".???###"),
        ({"mode": "Scale", "suffix": ".bmp"}, "##....."),
        ({"mode": "raw"}, "...#???"),
    ],
)
def test_cells_are_those_of_map_server(tmp_path, header, expected):
    assert kinds(write_map(tmp_path, GREYS, **header)) == expected


def test_the_origin_is_the_corner_of_the_bottom_left_pixel(tmp_path):
    path = write_map(tmp_path, GREYS, origin=[-2, 3.5, 0], resolution="5e-1")
    (tmp_path / "map.pgm").write_text("P2\n# made by hand\n2 2\n255\n0 254\n254 254\n")
    grid = read_map(path)
    assert (grid.occupied.tolist(), grid.corner_m, grid.cell_m) == ([[0, 0], [1, 0]], (-2, 3.5), 0.5)


def test_colour_depth_and_transparency(tmp_path):
    assert kinds(write_map(tmp_path, GREYS.astype(np.uint16) * 257, suffix=".png")) == "##???.."
    colours = np.dstack([GREYS] * 3 + [np.array([[0, 255, 255, 255, 255, 255, 9]], np.uint8)])
    assert kinds(write_map(tmp_path, colours, suffix=".png")) == "?#???.?"


def test_walled_off_grey_is_not_floor_whatever_the_threshold(tmp_path):
    grey = np.array([[205, 205, 205, 0, 254, 205]], np.uint8)
    assert kinds(write_map(tmp_path, grey, free_thresh=0.25)) == "???#.."


@pytest.mark.parametrize(
    ("header", "message"),
    [
        ({"image": "gone.pgm"}, "gone.pgm: No such file"),
        ({"image": "map.yaml"}, "not a whole PGM"),
        ({"resolution": 0}, "resolution cannot be 0"),
        ({"origin": [0, 0]}, r"write \[x, y, yaw\]"),
        ({"origin": [0, 0, 0.5]}, "yaw of 0.5"),
        ({"free_thresh": 0.9}, "swap them"),
        ({"mode": "binary"}, "mode cannot be 'binary'"),
    ],
)
def test_a_bad_header_is_named(tmp_path, header, message):
    with pytest.raises(InputError, match=f"map.yaml: .*{message}"):
        read_map(write_map(tmp_path, GREYS, **header))


def test_other_files_are_refused(tmp_path):
    path, image = write_map(tmp_path, np.zeros((50, 50), np.uint8)), tmp_path / "map.pgm"
    with pytest.raises(InputError, match="give the YAML file"):
        read_map(image)
    image.write_bytes(image.read_bytes()[:500])
    with pytest.raises(InputError, match="not a whole PGM"):
        read_map(path)
    Image.new("L", (9000, 1)).save(image)
    with pytest.raises(InputError, match="over 8192 pixels"):
        read_map(path)
    path.write_text("image: map.pgm\n")
    with pytest.raises(InputError, match="resolution is missing"):
        read_map(path)
