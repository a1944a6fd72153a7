"""Parts of a drawing set beside and below each other, so that none can overlap."""

from collections.abc import Iterable

from coop_search.core.palette import INK
from coop_search.study.drawing.font import SIZE, height_of, width_of, wrapped
from coop_search.study.drawing.shapes import Drawing, Part, Text

START, MIDDLE, END = 0.0, 0.5, 1.0


def text(words: str, colour: str = INK, size: int = SIZE) -> Text:
    return Text(width_of(words, size), height_of(size), words, colour, size)


def upright(line: Text) -> Text:
    return line._replace(width=line.height, height=line.width, upright=True)


def paragraph(words: str, width: int, colour: str = INK, size: int = SIZE, align: float = START) -> Drawing:
    return column((text(line, colour, size) for line in wrapped(words, width, size)), align=align)


def row(parts: Iterable[Part], gap: int = 0, align: float = START) -> Drawing:
    parts = [part for part in parts if part.width]
    height, left, placed = max((part.height for part in parts), default=0), 0, []
    for part in parts:
        placed.append((left, int(align * (height - part.height)), part))
        left += part.width + gap
    return Drawing(max(left - gap, 0), height, placed)


def column(parts: Iterable[Part], gap: int = 0, align: float = START) -> Drawing:
    parts = [part for part in parts if part.height]
    width, top, placed = max((part.width for part in parts), default=0), 0, []
    for part in parts:
        placed.append((int(align * (width - part.width)), top, part))
        top += part.height + gap
    return Drawing(width, max(top - gap, 0), placed)


def flow(parts: Iterable[Part], width: int, gap: int, align: float = START) -> Drawing:
    """In as many rows as this width needs."""
    rows: list[list[Part]] = []
    for part in parts:
        if not rows or sum(each.width + gap for each in rows[-1]) + part.width > width:
            rows.append([])
        rows[-1].append(part)
    return column((row(each, gap, MIDDLE) for each in rows), gap // 5, align)


def padded(part: Part, margin: int) -> Drawing:
    return Drawing(part.width + 2 * margin, part.height + 2 * margin, [(margin, margin, part)])


def boxed(part: Part, width: int = 0, height: int = 0, across: float = START, down: float = START) -> Drawing:
    """In a box of at least this size."""
    width, height = max(width, part.width), max(height, part.height)
    corner = int(across * (width - part.width)), int(down * (height - part.height))
    return Drawing(width, height, [(*corner, part)])
