"""replay.gif"""

import math
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from coop_search.core.legend import legend_entries
from coop_search.core.scene import Notice, Paths, Scene
from coop_search.formats.frames import Frames
from coop_search.study.drawing.axes import framed
from coop_search.study.drawing.bitmap import bitmap_of
from coop_search.study.drawing.captions import heading_of, lines_of, team_lines
from coop_search.study.drawing.layout import boxed, column, flow, padded, row
from coop_search.study.drawing.legend import colour_bars, keys_of, scale_of, symbol_of
from coop_search.study.drawing.map import map_of
from coop_search.study.drawing.picture import is_wide
from coop_search.study.drawing.shapes import Drawing
from coop_search.study.drawing.viewport import Viewport

GIF_FRAMES, PALETTE_FRAMES = 92, 5
OVERSAMPLING = 2
FRAME_MS, LAST_FRAME_MS = 110, 2000
MAP_SIDE, SIDE_WIDTH, GAP = 560, 340, 12
WIDTH = MAP_SIDE + GAP + SIDE_WIDTH
TAB = (SIDE_WIDTH + GAP) // 2  # the legend's entries start at multiples of it


def write_gif(frames: Frames, path: Path, on_frame: Callable[[int], None] = lambda done: None) -> None:
    drawings, images = list(drawings_of(frames)), []
    colours = _colours_of(drawings[:: -(len(drawings) // PALETTE_FRAMES + 1)])
    palette = Image.new("P", (1, 1))
    palette.putpalette((colours & 0b11111100).tobytes())  # Pillow matches only six bits of each channel
    for drawing in drawings:
        images.append(bitmap_of(drawing, OVERSAMPLING).quantize(palette=palette, dither=Image.Dither.NONE))
        images[-1].putpalette(colours.tobytes())
        on_frame(len(images))
    first, *rest = images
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
    keys = keys_of(entry for entry in entries if entry.symbol != "vehicle")
    legend = column([_in_columns(keys, width), scales], GAP)
    headings = _same_size([heading_of(scene, WIDTH) for scene in scenes], WIDTH)
    teams = _same_size([_in_columns(_team_keys(scene), width) for scene in scenes], width)
    notices = _same_size([lines_of(scene.notices(), WIDTH) for scene in scenes], WIDTH)
    for scene, heading, team, news in zip(scenes, headings, teams, notices, strict=True):
        ground = framed(map_of(scene, [layer for layer in scene.layers if layer.shown], view))
        body = (column if wide else row)([ground, column([legend, team], GAP)], GAP)
        yield padded(column([heading, body, news], GAP), GAP)


def _team_keys(scene: Scene) -> Iterator[Drawing]:
    """Each vehicle's colour, name and state."""
    lines = team_lines(scene)
    for entry in legend_entries(scene, [Paths("")]):
        symbol, line = symbol_of(entry), lines.get(entry.text, Notice(entry.text))
        yield row([symbol, lines_of([line], SIDE_WIDTH - symbol.width - 5)], 5)


def _in_columns(keys: Iterable[Drawing], width: int) -> Drawing:
    return flow((boxed(key, math.ceil((key.width + GAP) / TAB) * TAB - GAP) for key in keys), width, GAP)


def _same_size(parts: list[Drawing], width: int) -> list[Drawing]:
    height = max(part.height for part in parts)
    return [boxed(part, width, height) for part in parts]


def _colours_of(drawings: list[Drawing]) -> NDArray[np.uint8]:
    """One palette for all frames lets each store only what changed. The commonest colours stay exact."""
    pixels = np.vstack([np.asarray(bitmap_of(each, OVERSAMPLING))[::2, ::2] for each in drawings])
    sample = Image.fromarray(pixels)
    commonest = [colour for _, colour in sorted(sample.getcolors(pixels.size) or [], reverse=True)[:70]]
    methods = Image.Quantize.FASTOCTREE, Image.Quantize.MAXCOVERAGE  # for smooth shades, and for thin lines
    near = [(sample.quantize(90, method).getpalette() or [])[: 3 * 90] for method in methods]
    return np.concatenate([np.array(commonest).ravel(), *near]).astype(np.uint8)
