"""The pictures' typeface, and text cut to a width. Sizes are pixels."""

from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path

from PIL import ImageFont

FAMILY = "DejaVu Sans"
SIZE = 13


@cache
def font_of(size: int) -> ImageFont.FreeTypeFont:
    """matplotlib's copy, without its slow import. Where that is unbundled, Pillow finds the system's."""
    package = find_spec("matplotlib")
    assert package is not None
    return ImageFont.truetype(f"{Path(str(package.origin)).parent}/mpl-data/fonts/ttf/DejaVuSans.ttf", size)


@lru_cache(maxsize=4096)
def width_of(text: str, size: int = SIZE) -> int:
    return round(font_of(size).getlength(text)) + 1


def height_of(size: int = SIZE) -> int:
    return sum(font_of(size).getmetrics())


def shortened(text: str, width: int, size: int = SIZE) -> str:
    """As one line, without its middle if it is too wide."""
    text = "".join(filter(str.isprintable, " ".join(text.split())))
    line, kept = text, min(len(text), width) // 2
    while kept and (len(line) > width or width_of(line, size) > width):
        line, kept = f"{text[:kept]}…{text[-kept:]}", int(0.95 * kept)
    return line


def wrapped(text: str, width: int, size: int = SIZE, most: int = 3) -> list[str]:
    """As at most so many lines."""
    lines: list[str] = []
    for word in text.split():
        if lines and (len(lines) == most or width_of(f"{lines[-1]} {word}", size) <= width):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return [shortened(line, width, size) for line in lines]
