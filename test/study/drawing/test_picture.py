"""run.png, the report's pictures and the frames of the GIF."""

import subprocess
import sys
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np
import pytest
import shapely
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image
from random_scenes import random_scene

from coop_search.core.palette import TROUBLE, UNSEARCHED, VEHICLE_COLOURS
from coop_search.core.scene import Label, Labels, Lines, Notice, Points, Raster, Scene, VehicleState
from coop_search.formats.frames import FrameSampler
from coop_search.study.compare.pictures import comparison_of
from coop_search.study.drawing.animation import drawings_of, write_gif
from coop_search.study.drawing.bitmap import bitmap_of
from coop_search.study.drawing.font import font_of
from coop_search.study.drawing.picture import picture_of
from coop_search.study.drawing.shapes import Fills, Plot, Rule, Text
from coop_search.study.drawing.vector import figure_of


def parts(drawing, kind):
    return [leaf for leaf in drawing.leaves() if isinstance(leaf[2], kind)]


def words(drawing):
    return [part.text for _, _, part in parts(drawing, Text)]


def inked(left, top, line):
    """The box of the letters, by the font's own measure."""
    x0, y0, x1, y1 = font_of(line.size).getbbox(line.text)
    if line.upright:
        x0, y0, x1, y1 = y0, line.height - x1, y1, line.height - x0
    return shapely.box(left + x0, top + y0, left + x1, top + y1)


def check_clear(drawing, boxes):
    """Of each other, the paper's edge, frames, ticks and the vehicles' arrows."""
    rules = [shapely.box(x, y, x + rule.width, y + rule.height) for x, y, rule in parts(drawing, Rule)]
    arrows = [
        shapely.Polygon(np.add(outline, (x, y)))
        for x, y, plot in parts(drawing, Plot)
        for shape in plot.shapes
        if isinstance(shape, Fills) and shape.colour in VEHICLE_COLOURS
        for outline in shape.outlines
    ]
    assert rules
    assert arrows
    assert shapely.box(0, 0, drawing.width, drawing.height).contains(boxes).all()
    for index, box in enumerate(boxes):
        others = np.array([*boxes[:index], *rules, *arrows])
        assert not shapely.area(box.intersection(others[box.intersects(others)])).any(), words(drawing)[index]


def animated(scene):
    return next(drawings_of(FrameSampler(scene).frames(0.0)))


def compared(scene):
    return comparison_of({f"strategy {'W' * 6 * count}": scene for count in range(len(scene.title) % 6 + 1)})


@pytest.mark.parametrize("draw", [picture_of, animated, compared])
def test_no_text_collides_or_is_cut_off(draw):
    for seed in range(28):
        drawing = draw(random_scene(seed))
        check_clear(drawing, [inked(*leaf) for leaf in parts(drawing, Text)])


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_nor_as_matplotlib_sets_it_for_a_paper(seed):
    drawing = compared(random_scene(seed))
    figure = figure_of(drawing)
    renderer = FigureCanvasAgg(figure).get_renderer()
    extents = [each.get_window_extent(renderer).padded(-1).extents for each in figure.texts]
    boxes = [shapely.box(x0, drawing.height - y1, x1, drawing.height - y0) for x0, y0, x1, y1 in extents]
    check_clear(drawing, boxes)


def test_every_vehicle_and_source_is_labelled_however_they_crowd():
    for seed in range(28):
        scene = random_scene(seed)
        drawing = picture_of(replace(scene, panels=()))
        top = next(y + plot.height for _, y, plot in parts(drawing, Plot))
        on_map = {part.text.partition(":")[0] for _, y, part in parts(drawing, Text) if y < top}
        assert on_map >= {*scene.paths(), "0.25 lx at 1 m", "1.25 lx at 1 m", "2.25 lx at 1 m"}, seed


def test_of_a_crowd_of_labels_those_with_room_are_written():
    places_m = np.random.default_rng(0).random((1000, 2))
    ids = Labels("ids", lambda: [Label(*each, f"id {index}") for index, each in enumerate(places_m)])
    drawing = picture_of(Scene("", (0, 0, 1, 1), (ids,), dict))
    boxes = [inked(*leaf) for leaf in parts(drawing, Text) if leaf[2].text.startswith("id ")]
    assert 100 < len(boxes) < 1000
    assert not any(one.intersects(other) for one, other in combinations(boxes[-100:], 2))


def as_a_paper_has_it(drawing):
    (canvas := FigureCanvasAgg(figure_of(drawing))).draw()
    return np.asarray(canvas.buffer_rgba())[..., :3]


@pytest.mark.parametrize("paint", [bitmap_of, as_a_paper_has_it])
@pytest.mark.parametrize(("side_m", "unit_m"), [(4.0, 1), (70_000.0, 1000)])
def test_the_axes_and_the_scale_measure_what_is_drawn(paint, side_m, unit_m):
    mask = np.zeros((8, 8))
    mask[6, 1] = 1
    box_m = (-side_m, side_m, 0, 2 * side_m)
    layers = (
        Raster("cell", lambda: mask, box_m, colour="#0000ff", peak_colour="#0000ff"),
        Points("dot", lambda: side_m * np.array([(-0.25, 1.1)]), colour="#ff00ff", radius_px=5),
    )
    drawing = picture_of(Scene("", box_m, layers, dict))
    left, top, plot = parts(drawing, Plot)[0]
    pixels = np.asarray(paint(drawing))[: top + plot.height]
    ticks, east, north = None, [], []
    for x, y, part in drawing.leaves():
        if isinstance(part, Rule):
            ticks = x + 0.5, y + 0.5
        elif isinstance(part, Text) and part.text[-1].isdigit():
            value_m = unit_m * float(part.text.replace("\N{MINUS SIGN}", "-"))
            north.append((ticks[1], value_m)) if x < left else east.append((ticks[0], value_m))
    east_fit, north_fit = (np.polyfit(*np.transpose(each), 1) for each in (east, north))
    for colour, place in (((0, 0, 255), (-13 / 16, 29 / 16)), ((255, 0, 255), (-0.25, 1.1))):
        y, x = np.argwhere((pixels == colour).all(axis=2)).mean(axis=0) + 0.5
        read_m = np.polyval(east_fit, x), np.polyval(north_fit, y)
        assert read_m == pytest.approx(side_m * np.array(place), abs=east_fit[0])
    length, unit = words(drawing)[-1].split()
    bar = parts(drawing, Rule)[-3][2]
    assert bar.width == pytest.approx(float(length) * {"m": 1, "km": 1000}[unit] / east_fit[0], abs=1)


def test_a_value_has_the_colour_that_the_bar_gives_it():
    layer = Raster("map", lambda: np.full((2, 2), 4.0), (0, 0, 1, 1), colour="#0000ff", quantity="Q", top=10)
    drawing = picture_of(Scene("", (0, 0, 1, 1), (layer,), dict))
    image, leaves = bitmap_of(drawing), drawing.leaves()
    x, y, _ = next(tick for tick, (*_, part) in pairwise(leaves) if "4" in part)
    assert image.getpixel((x, y - 5)) == pytest.approx(image.getpixel((300, 300)), abs=3)
    assert "≥10" in words(drawing)


def test_what_is_empty_or_far_away_does_no_harm():
    far_m = np.array([(0.5, 0.5), (1e12, 0.5), (-1e12, 1e12)])
    layers = (
        Raster("vast", lambda: np.ones((3, 3)), (-1e6, -1e6, 1e6, 1e6)),
        Raster("elsewhere", lambda: np.full((3, 3), np.nan), (5, 5, 6, 6)),
        Lines("far", lambda: [far_m, far_m[:1], far_m[:0]], filled=True, dashed=True),
        Labels("lost", lambda: [Label(9, 9, "lost")]),
        Points("nothing", lambda: far_m[:0]),
    )
    drawing = picture_of(Scene("", (0, 0, 1, 1), layers, dict))
    assert bitmap_of(drawing).size == (drawing.width, drawing.height)
    assert {"far", "nothing", "lost"} & set(words(drawing)) == {"far"}


def test_each_frame_of_the_gif_has_its_own_words_in_true_colours(tmp_path):
    now = {"s": 0}
    ground = Raster(
        "ground", lambda: np.ones((1, 1)), (0, 0, 4, 4), colour=UNSEARCHED, peak_colour=UNSEARCHED
    )
    scene = random_scene(0)
    scene = replace(
        scene,
        layers=(replace(ground, box_m=scene.bounds_m), *scene.layers[1:]),
        status=lambda: f"seen {now['s']}%",
        team=lambda: {"uav_0": VehicleState("searching", 0.8, 9.0 * now["s"], "silent" * now["s"])},
        notices=lambda: [Notice("uav_0 is recalled")] * now["s"],
    )
    (sampler := FrameSampler(scene)).offer(0)
    now["s"] = 1
    before, after = drawings_of(frames := sampler.frames(1))
    assert before[:2] == after[:2]
    assert set(words(after)) - set(words(before)) >= {"seen 1%", "uav_0: silent", "uav_0 is recalled"}
    assert {"uav_0: searching, battery 80%, heard 0 s ago", "sources", "1 m"} <= set(words(before))
    write_gif(frames, tmp_path / "replay.gif")
    with Image.open(tmp_path / "replay.gif") as animation:
        animation.seek(1)
        counts = {f"#{bytes(rgb).hex()}": count for count, rgb in animation.convert("RGB").getcolors()}
    assert min(counts["#ffffff"], counts[UNSEARCHED]) > 100_000
    assert TROUBLE in counts


def test_a_run_is_drawn_without_importing_matplotlib():
    code = "import sys, coop_search.study.drawing.animation; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
