"""The scenes of one seed, strategy by strategy, as in the UAV paper's figures 5 and 8."""

from dataclasses import replace

from matplotlib.figure import Figure

from coop_search.core.scene import Raster, Scene
from coop_search.formats.frames_file import read_still
from coop_search.study.compare.charts import WIDTH_IN, short
from coop_search.study.compare.results import Arm
from coop_search.study.drawing.axes import TITLE_SIZE, east_axis, framed, north_axis
from coop_search.study.drawing.font import wrapped
from coop_search.study.drawing.layout import END, MIDDLE, boxed, column, padded, paragraph, row, text, upright
from coop_search.study.drawing.map import map_of
from coop_search.study.drawing.picture import is_wide, legend_below
from coop_search.study.drawing.shapes import Drawing
from coop_search.study.drawing.vector import PIXELS_PER_INCH, figure_of
from coop_search.study.drawing.viewport import Viewport

WIDTH = round(WIDTH_IN * PIXELS_PER_INCH)
COLUMNS, WIDE_COLUMNS = 4, 2
AXIS_WIDTH, LARGEST_SIDE, GAP = 100, 420, 10


def scenes_of(arms: list[Arm]) -> tuple[int, dict[str, Scene]]:
    """The seed that was pictured for most strategies, and their scenes."""
    kept: dict[int, dict[str, bytes]] = {}
    for arm in arms:
        for seed, run in arm.runs.items():
            if run.picture:
                kept.setdefault(seed, {})[arm.strategy] = run.picture
    seed = max(sorted(kept), key=lambda seed: len(kept[seed]), default=0)
    return seed, {name: read_still(packed) for name, packed in kept.get(seed, {}).items()}


def draw_scenes(scenes: dict[str, Scene]) -> Figure:
    return figure_of(comparison_of(scenes))


def comparison_of(scenes: dict[str, Scene]) -> Drawing:
    """A column of panels for each strategy, in as few bands as will hold them."""
    first = next(iter(scenes.values()))
    bands = -(-len(scenes) // (WIDE_COLUMNS if is_wide(first) else COLUMNS))
    columns = -(-len(scenes) // bands)
    view = Viewport.fitting(first, min((WIDTH - AXIS_WIDTH) // columns - GAP, LARGEST_SIDE), LARGEST_SIDE)
    east, north = east_axis(view), north_axis(view)

    def beside(title: str) -> Drawing:
        lines = [upright(text(line)) for line in wrapped(title, view.height, most=2)]
        return row([*lines, north], 2, MIDDLE)

    def stack(name: str, scene: Scene) -> Drawing:
        scene = _scaled_as(scene, first)
        maps = [framed(map_of(scene, scene.layers_of(panel), view)) for panel in scene.picture_panels]
        title = paragraph(short(name), view.width, size=TITLE_SIZE, align=MIDDLE)
        return column([title, column([column(maps, GAP), east])], 5, MIDDLE)

    axes = column([beside(panel.title) for panel in first.picture_panels], GAP, END)
    axes, stacks = boxed(axes, height=axes.height + east.height), [stack(*each) for each in scenes.items()]
    rows = [
        row([axes, row(stacks[at : at + columns], GAP, END)], 0, END) for at in range(0, len(stacks), columns)
    ]
    drawing = column([column(rows, 2 * GAP), legend_below(list(scenes.values()), view, WIDTH)], GAP, MIDDLE)
    return padded(boxed(drawing, WIDTH, across=MIDDLE), GAP)


def _scaled_as(scene: Scene, first: Scene) -> Scene:
    """So that one colour bar is true of all."""
    tops = {layer.name: first.top_of(layer) for layer in first.layers if isinstance(layer, Raster)}
    layers = (
        replace(each, top=tops.get(each.name, 0)) if isinstance(each, Raster) else each
        for each in scene.layers
    )
    return replace(scene, layers=tuple(layers))
