"""replay.gif"""

import math
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from coop_search.core.legend import legend_entries
from coop_search.formats.frames import Frames
from coop_search.study.drawing.axes import framed
from coop_search.study.drawing.bitmap import bitmap_of
from coop_search.study.drawing.captions import heading_of, lines_of, team_lines
from coop_search.study.drawing.layout import boxed, column, flow, padded, row
from coop_search.study.drawing.legend import colour_bars, keys_of, scale_of
from coop_search.study.drawing.map import map_of
from coop_search.study.drawing.picture import is_wide
from coop_search.study.drawing.shapes import Drawing
from coop_search.study.drawing.viewport import Viewport

GIF_FRAMES = 92
FRAME_MS, LAST_FRAME_MS = 110, 2000
MAP_SIDE, SIDE_WIDTH, GAP = 560, 300, 12
WIDTH = MAP_SIDE + GAP + SIDE_WIDTH
TAB = (SIDE_WIDTH + GAP) // 3  # the legend's entries start at multiples of it


def write_gif(frames: Frames, path: Path, on_frame: Callable[[int], None] = lambda done: None) -> None:
    images = []
    for drawing in drawings_of(frames):
        images.append(bitmap_of(drawing, oversampling=2))
        on_frame(len(images))
    first, *rest = _in_one_palette(images)
    first.save(
        path, save_all=True, append_images=rest, loop=0, duration=[FRAME_MS] * len(rest) + [LAST_FRAME_MS]
    )


def drawings_of(frames: Frames) -> Iterator[Drawing]:
    """All are of one size, with each part in one place."""
    picked = np.unique(np.linspace(0, len(frames.times_s) - 1, GIF_FRAMES).round().astype(int))
    scenes, wide = list(map(frames.at, picked)), is_wide(frames.scene)
    view = Viewport.fitting(frames.scene, WIDTH if wide else MAP_SIDE, MAP_SIDE)
    width = WIDTH if wide else SIDE_WIDTH
    shown = [layer for layer in frames.drawn_layers if layer.shown]
    entries = legend_entries(frames.scene, shown)
    scales = flow([scale_of(view), *colour_bars(frames.scene, entries)], width, 3 * GAP)
    keys = (boxed(key, math.ceil((key.width + GAP) / TAB) * TAB - GAP) for key in keys_of(entries))
    legend = column([flow(keys, width, GAP), scales], GAP)
    headings = _same_size([heading_of(scene, WIDTH) for scene in scenes], WIDTH)
    teams = _same_size([lines_of(team_lines(scene).values(), width) for scene in scenes], width)
    notices = _same_size([lines_of(scene.notices(), WIDTH) for scene in scenes], WIDTH)
    for scene, heading, team, news in zip(scenes, headings, teams, notices, strict=True):
        ground = framed(map_of(scene, [layer for layer in scene.layers if layer.shown], view))
        body = (column if wide else row)([ground, column([legend, team], GAP)], GAP)
        yield padded(column([heading, body, news], GAP), GAP)


def _same_size(parts: list[Drawing], width: int) -> list[Drawing]:
    height = max(part.height for part in parts)
    return [boxed(part, width, height) for part in parts]


def _in_one_palette(images: list[Image.Image]) -> Iterator[Image.Image]:
    """That lets each store only what changed. The commonest colours stay exact, and the rest near."""
    samples = np.vstack([np.asarray(image)[::2, ::2] for image in images[:: -(len(images) // 8 + 1)]])
    sample = Image.fromarray(samples)
    commonest = [colour for _, colour in sorted(sample.getcolors(samples.size) or [], reverse=True)[:100]]
    spread = sample.quantize(150, Image.Quantize.MAXCOVERAGE).getpalette() or []
    colours = np.append(np.array(commonest), spread).astype(np.uint8)
    (palette := Image.new("P", (1, 1))).putpalette(
        (colours & 0b11111100).tobytes()
    )  # Pillow matches six bits
    for image in images:
        indexed = image.quantize(palette=palette, dither=Image.Dither.NONE)
        indexed.putpalette(colours.tobytes())
        yield indexed
