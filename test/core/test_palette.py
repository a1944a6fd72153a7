"""Colour blindness is simulated with the matrices of Machado, Oliveira and Fernandes (2009)."""

from itertools import combinations, product

import numpy as np
import pytest

from coop_search.core import palette
from coop_search.core.scene import Lines, Points, Raster
from coop_search.jobs.loading import open_mission

EYES = {
    "normal": np.eye(3),
    "protanopia": [[0.1523, 1.0526, -0.2049], [0.1145, 0.7863, 0.0992], [-0.0039, -0.0481, 1.0520]],
    "deuteranopia": [[0.3673, 0.8606, -0.2280], [0.2801, 0.6725, 0.0474], [-0.0118, 0.0429, 0.9689]],
    "tritanopia": [[1.2555, -0.0767, -0.1788], [-0.0784, 0.9308, 0.1476], [0.0047, 0.6914, 0.3039]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
SIGNALS = (palette.TROUBLE, palette.NO_FLY, palette.OPERATOR)
MARKS = (*palette.VEHICLE_COLOURS, *SIGNALS, palette.INK, palette.TARGET, palette.DETECTED)
MAPS = (palette.PAPER, palette.HEAT, palette.HEAT_PEAK, palette.REWARD, palette.UNSEARCHED, palette.COVER)
GROUND = (palette.ROAD, palette.TRAIL, palette.WATER, palette.CONTOUR, palette.KEEP_OUT)


def seen(colour, eye):
    """In CIELAB, where a distance of about 2 can just be noticed."""
    rgb = np.array(palette.rgb_of(colour))
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    xyz = TO_XYZ @ np.clip(EYES[eye] @ linear, 0, 1) / TO_XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def nearest(pairs, eye):
    return min((np.linalg.norm(seen(one, eye) - seen(other, eye)), one, other) for one, other in pairs)


def test_the_simulation_confuses_red_with_green():
    assert nearest([("#d62728", "#2ca02c")], "normal")[0] > 100
    assert nearest([("#d62728", "#2ca02c")], "deuteranopia")[0] < 10


@pytest.mark.parametrize("eye", EYES)
def test_marks_differ_from_each_other_and_from_the_ground(eye):
    assert nearest(combinations(MARKS, 2), eye) > (15,)
    assert nearest(product(palette.VEHICLE_COLOURS + SIGNALS, GROUND), eye) > (15,)


@pytest.mark.parametrize("eye", EYES)
def test_every_mark_is_darker_than_every_map(eye):
    assert min(seen(each, eye)[0] for each in MAPS) - max(seen(each, eye)[0] for each in MARKS) > 10
    assert nearest(product(MARKS, MAPS), eye) > (19,)


@pytest.mark.parametrize("scenario", ["sparse", "hiker", "building"])
def test_scenes_keep_to_the_palette_and_their_points_differ_in_shape(scenario):
    layers = open_mission(scenario).recorder().scene.layers
    assert {layer.colour for layer in layers} <= {*MARKS, *MAPS, *GROUND} - {*palette.VEHICLE_COLOURS}
    assert {layer.colour for layer in layers if isinstance(layer, Raster) and layer.quantity} <= {*MAPS}
    assert min(layer.width_px for layer in layers if isinstance(layer, Lines)) >= 1
    own = [layer for layer in layers if isinstance(layer, Points) and layer.colour != palette.OPERATOR]
    assert len({(layer.shape, layer.hollow) for layer in own}) == len(own)
