"""A drawing as pixels. Pillow does not smooth edges, so plots are drawn larger and then shrunk."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

import numpy as np
from PIL import Image, ImageColor, ImageDraw

from coop_search.core.arrays import Floats
from coop_search.core.palette import PAPER
from coop_search.core.scene import NO_POINTS
from coop_search.formats.frames import runs_of
from coop_search.study.drawing.font import font_of
from coop_search.study.drawing.shapes import Cells, Drawing, Fills, Plot, Rule, Strokes, Text

FARTHEST = 30_000  # pixels from a plot; Pillow's coordinates overflow, and its lines take time to cross them


def bitmap_of(drawing: Drawing, oversampling: int = 3) -> Image.Image:
    image = Image.new("RGB", (drawing.width, drawing.height), PAPER)
    for left, top, part in drawing.leaves():
        match part:
            case Plot():
                image.paste(_plotted(part, oversampling), (left, top))
            case Rule():
                image.paste(part.colour, (left, top, left + part.width, top + part.height))
            case Text():
                image.paste(part.colour, (left, top), _letters(part))
    return image


@lru_cache(maxsize=1024)
def _letters(line: Text) -> Image.Image:
    mask = Image.new("L", (line.height, line.width) if line.upright else (line.width, line.height))
    ImageDraw.Draw(mask).text((0, 0), line.text, 255, font_of(line.size))
    return mask.transpose(Image.Transpose.ROTATE_90) if line.upright else mask


def _plotted(plot: Plot, scale: int) -> Image.Image:
    image = Image.new("RGB", (plot.width, plot.height), PAPER)
    beneath = list(takewhile(lambda shape: isinstance(shape, Cells), plot.shapes))  # need no smoothing
    for cells in beneath:
        assert isinstance(cells, Cells)
        _paste(image, cells, 1)
    image = image.resize((scale * plot.width, scale * plot.height), Image.Resampling.NEAREST)
    pen = ImageDraw.Draw(image, "RGBA")
    for shape in plot.shapes[len(beneath) :]:
        match shape:
            case Cells():
                _paste(image, shape, scale)
            case Strokes(lines, colour, width):
                ink, thickness = ImageColor.getrgb(colour), max(round(scale * width), 1)
                for line in _coordinates(lines, scale):
                    pen.line(line, ink, thickness)
            case Fills(outlines, colour, opacity):
                tint = (*ImageColor.getrgb(colour), round(255 * opacity))
                for outline in _coordinates([each for each in outlines if len(each) > 2], scale):
                    pen.polygon(outline, tint)
    return image.reduce(scale)


def _coordinates(lines: Sequence[Floats], scale: int) -> list[list[float]]:
    """For each line: x, y, x, y..."""
    points = np.clip(scale * np.concatenate([NO_POINTS, *lines]), -FARTHEST, FARTHEST)
    return runs_of(points.ravel().tolist(), [line.size for line in lines])


def _paste(image: Image.Image, cells: Cells, scale: int) -> None:
    """Only the part that is on the image, however large the grid's box is."""
    corner, far = scale * np.reshape(cells.box, (2, 2))
    start, end = np.clip([corner, far], 0, image.size).round().astype(int)
    if (end > start).all():
        grid = Image.fromarray(cells.rgba)
        part = np.clip(([start, end] - corner) / (far - corner), 0, 1) * grid.size
        is_finer = grid.width > (far - corner)[0]
        method = Image.Resampling.BOX if is_finer else Image.Resampling.NEAREST
        grid = grid.resize(tuple(end - start), method, tuple(part.ravel()))
        image.paste(grid, tuple(start), grid)
