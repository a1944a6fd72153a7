"""run.png: a scene's panels and charts, over one legend."""

from collections.abc import Sequence
from pathlib import Path

from coop_search.core.legend import is_empty, legend_entries
from coop_search.core.scene import Scene
from coop_search.study.drawing.axes import chart_of, east_axis, north_axis, with_axes
from coop_search.study.drawing.bitmap import bitmap_of
from coop_search.study.drawing.captions import heading_of, lines_of, team_lines
from coop_search.study.drawing.layout import END, MIDDLE, column, flow, padded, row
from coop_search.study.drawing.legend import colour_bars, keys_of, scale_of
from coop_search.study.drawing.map import map_of
from coop_search.study.drawing.shapes import Drawing
from coop_search.study.drawing.viewport import Viewport

LONE_ROOM, ROOM, STACKED_ROOM = (760, 640), (460, 620), (1100, 460)  # the most pixels for one panel
STACKED_FROM = 2.0  # the width of an area over its height
CHART_WIDTH, LEAST_WIDTH, GAP = 360, 640, 16


def write_picture(scene: Scene, path: Path) -> None:
    bitmap_of(picture_of(scene)).save(path, compress_level=3)


def picture_of(scene: Scene) -> Drawing:
    panels, stacked = scene.picture_panels, is_wide(scene)
    view = Viewport.fitting(scene, *(STACKED_ROOM if stacked else ROOM if panels[1:] else LONE_ROOM))
    north, east = north_axis(view), east_axis(view)
    maps = [
        with_axes(
            panel.title,
            map_of(scene, scene.layers_of(panel), view),
            north if stacked or panel is panels[0] else Drawing(0, 0),
            east,
        )
        for panel in panels
    ]
    if stacked:
        body = column([*maps, *(chart_of(each, view.width, 200) for each in scene.charts)], GAP, END)
    else:
        body = row([*maps, *(chart_of(each, CHART_WIDTH, view.height) for each in scene.charts)], GAP, END)
    width = max(body.width, LEAST_WIDTH)
    news = [*(line for line in team_lines(scene).values() if line.is_warning), *scene.notices()]
    parts = heading_of(scene, width, MIDDLE), body, legend_below([scene], view, width), lines_of(news, width)
    return padded(column(parts, GAP, MIDDLE), GAP)


def is_wide(scene: Scene) -> bool:
    west_m, south_m, east_m, north_m = scene.bounds_m
    return east_m - west_m > STACKED_FROM * (north_m - south_m)


def legend_below(scenes: Sequence[Scene], view: Viewport, width: int) -> Drawing:
    """Of what the panels of any of these scenes show. The first gives the scales."""
    scene, panels = scenes[0], scenes[0].picture_panels
    drawn = {layer.name for each in scenes for layer in each.layers_of(*panels) if not is_empty(layer)}
    entries = legend_entries(scene, (layer for layer in scene.layers if layer.name in drawn))
    scales = flow([scale_of(view), *colour_bars(scene, entries)], width, 3 * GAP, MIDDLE)
    return column([flow(keys_of(entries), width, GAP, MIDDLE), scales], GAP // 2, MIDDLE)
