"""Frames, ticks and their numbers, for maps, colour bars and charts."""

import math
from collections.abc import Sequence

import numpy as np

from coop_search.core.legend import round_below
from coop_search.core.palette import INK, ROAD, UNSEARCHED
from coop_search.core.scene import Chart
from coop_search.study.drawing.font import width_of
from coop_search.study.drawing.layout import END, MIDDLE, boxed, column, paragraph, row, text, upright
from coop_search.study.drawing.shapes import Drawing, Part, Plot, Rule, Strokes
from coop_search.study.drawing.viewport import Viewport

Ticks = Sequence[tuple[float, str]]  # each one's pixels from the left or the top, and its number
NUMBER_SIZE, TITLE_SIZE, TICK = 12, 15, 4
KILOMETRES_FROM_M = 20_000
LEAST_TICKS = 5  # to aim at, so that there are two round values
CURVE_POINTS = 1000


def framed(part: Part) -> Drawing:
    across, down = Rule(part.width, 1, ROAD), Rule(1, part.height, ROAD)
    edges = [(0, 0, across), (0, part.height - 1, across), (0, 0, down), (part.width - 1, 0, down)]
    return Drawing(part.width, part.height, [(0, 0, part), *edges])


def round_values(low: float, high: float, most: float) -> list[tuple[float, str]]:
    """Evenly spaced, and each with its text."""
    step = round_below(2.5 * (high - low) / most)
    decimals = max(0, -math.floor(math.log10(step)))
    values = step * np.arange(math.ceil(low / step), math.floor(high / step) + 1)
    return [(value, f"{value:.{decimals}f}".replace("-", "\N{MINUS SIGN}")) for value in values.tolist()]


def axis_below(ticks: Ticks, width: int) -> Drawing:
    """A number that would touch the one before it is left out."""
    parts, free_from = list[tuple[int, int, Part]](), 0
    for place, words in ticks:
        number = text(words, size=NUMBER_SIZE)
        left = min(max(round(place - number.width / 2), 0), width - number.width)
        if left >= free_from:
            parts += [(min(int(place), width - 1), 0, Rule(1, TICK, INK)), (left, TICK, number)]
            free_from = left + number.width + 8
    return Drawing(width, TICK + text("", size=NUMBER_SIZE).height, parts)


def axis_beside(ticks: Ticks, height: int) -> Drawing:
    numbers = [text(words, size=NUMBER_SIZE) for _, words in ticks]
    width, parts = max((each.width for each in numbers), default=0) + 2, list[tuple[int, int, Part]]()
    for (place, _), number in zip(ticks, numbers, strict=True):
        top = min(max(round(place - number.height / 2), 0), height - number.height)
        tick = width, min(int(place), height - 1), Rule(TICK, 1, INK)
        parts += [tick, (width - 2 - number.width, top, number)]
    return Drawing(width + TICK, height, parts)


def east_axis(view: Viewport) -> Drawing:
    (west_m, _, east_m, _), (unit_m, unit) = view.box_m, _unit_of(view)
    low, high = west_m / unit_m, east_m / unit_m
    widest = max(width_of(words, NUMBER_SIZE) for _, words in round_values(low, high, 8))
    values = round_values(low, high, max(view.width / max(1.5 * widest, 50), LEAST_TICKS))
    ticks = [((value - low) / (high - low) * view.width, words) for value, words in values]
    return column([axis_below(ticks, view.width), text(f"East ({unit})")], 2, MIDDLE)


def north_axis(view: Viewport) -> Drawing:
    (_, south_m, _, north_m), (unit_m, unit) = view.box_m, _unit_of(view)
    low, high = south_m / unit_m, north_m / unit_m
    values = round_values(low, high, max(view.height / 50, LEAST_TICKS))
    ticks = [((high - value) / (high - low) * view.height, words) for value, words in values]
    return row([upright(text(f"North ({unit})")), axis_beside(ticks, view.height)], 4, MIDDLE)


def with_axes(title: str, plot: Drawing, beside: Drawing, below: Drawing) -> Drawing:
    heading = boxed(paragraph(title, plot.width, size=TITLE_SIZE, align=MIDDLE), plot.width, across=MIDDLE)
    body = row([beside, column([framed(plot), below])])
    return column([heading, body], 5, END)


def chart_of(chart: Chart, width: int, height: int) -> Drawing:
    rows = chart.read()
    times_s, shares = np.vstack([rows[:: len(rows) // CURVE_POINTS + 1], rows[-1:]]).T
    end_min = times_s.max(initial=0) / 60 or 1.0
    across = [(width * value / end_min, words) for value, words in round_values(0, end_min, width / 45)]
    up = [(height * (1 - share), f"{share:.0%}") for share in np.linspace(0, 1, 6)]
    grid = [np.array([(x, 0), (x, height)]) for x, _ in across] + [
        np.array([(0, y), (width, y)]) for y, _ in up
    ]
    curve = np.column_stack([width * times_s / 60 / end_min, height * (1 - shares)])
    plot = Plot(width, height, [Strokes(grid, UNSEARCHED, 1.0), Strokes([curve], INK, 2.0)])
    below = column([axis_below(across, width), text("Time (min)")], 2, MIDDLE)
    return with_axes(chart.title, boxed(plot), axis_beside(up, height), below)


def _unit_of(view: Viewport) -> tuple[float, str]:
    return (1000.0, "km") if max(view.width, view.height) * view.pixel_m > KILOMETRES_FROM_M else (1.0, "m")
