"""The scenes of one seed, strategy by strategy, as in the UAV paper's figures 5 and 8."""

import math

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from coop_search.core.scene import Raster, Scene
from coop_search.formats.frames_file import read_still
from coop_search.study.compare.charts import WIDTH_IN, short
from coop_search.study.compare.results import Arm
from coop_search.study.drawing.plot import draw_layers, frame_axes, scale_of

COLUMNS = 5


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
    """A column of panels for each strategy."""
    first = next(iter(scenes.values()))
    panels = first.picture_panels
    figure, columns = _grid(len(scenes), len(panels))
    for column, (name, scene) in zip(columns, scenes.items(), strict=True):
        for axes, panel in zip(column, panels, strict=True):
            draw_layers(axes, scene, scene.layers_of(panel))
            frame_axes(axes, scene)
            axes.tick_params(labelsize=8)
            axes.spines[:].set_visible(False)
        column[0].set_title(short(name), fontweight="bold")
    for column in columns[::COLUMNS]:
        for axes, panel in zip(column, panels, strict=True):
            axes.set_ylabel(f"{panel.title}\nNorth (m)".strip())
    if scaled := [layer for layer in first.layers if isinstance(layer, Raster) and layer.quantity]:
        scale, title = scale_of(first, scaled[-1]), scaled[-1].quantity
        figure.colorbar(scale, ax=figure.axes, shrink=0.7, aspect=30, extend="max", label=title)
    return figure


def _grid(count: int, panels: int) -> tuple[Figure, list[list[Axes]]]:
    columns, bands = min(count, COLUMNS), math.ceil(count / COLUMNS)
    side_in = min(3.0, (WIDTH_IN - 1.8) / columns)
    figure = Figure((1.8 + side_in * columns, bands * (0.8 + side_in * panels)), layout="compressed")
    plots = figure.subplots(bands * panels, columns, sharex=True, sharey=True, squeeze=False)
    for axes in plots[-1]:
        axes.set_xlabel("East (m)")
    stacks = plots.reshape(bands, panels, columns).transpose(0, 2, 1).reshape(-1, panels)
    for axes in stacks[count:].flat:
        axes.set_axis_off()
    return figure, stacks[:count].tolist()
