"""run.png: a scene's panels side by side."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from coop_search.core.palette import INK
from coop_search.core.scene import Chart, Raster, Scene
from coop_search.study.drawing.plot import draw_layers, frame_axes, legend_of, scale_of

PANEL_IN, HEIGHT_IN = 4.4, 6.2
LEFT_IN, RIGHT_IN = 0.9, 1.1
LEAST_WIDTH_IN = 8.0
CHART_IN = 4.6


def write_picture(scene: Scene, path: Path) -> None:
    panels = scene.picture_panels
    maps_in = max(LEFT_IN + PANEL_IN * len(panels) + RIGHT_IN, LEAST_WIDTH_IN)
    width_in = maps_in + CHART_IN * len(scene.charts)
    figure = Figure(figsize=(width_in, HEIGHT_IN), dpi=100)
    plots = figure.subplots(1, len(panels), sharex=True, sharey=True, squeeze=False)[0]
    right = (maps_in - RIGHT_IN) / width_in
    figure.subplots_adjust(left=LEFT_IN / width_in, right=right, bottom=0.15, top=0.85, wspace=0.12)
    for axes, panel in zip(plots, panels, strict=True):
        draw_layers(axes, scene, scene.layers_of(panel))
        frame_axes(axes, scene)
        axes.set(title=panel.title, xlabel="East (m)")
    plots[0].set_ylabel("North (m)")

    layers = scene.layers_of(*panels)
    if scaled := [layer for layer in layers if isinstance(layer, Raster) and layer.quantity]:
        bar = figure.add_axes((right + 0.15 / width_in, 0.2, 0.18 / width_in, 0.6))
        figure.colorbar(scale_of(scene, scaled[-1]), bar, extend="max", label=scaled[-1].quantity)
    for index, chart in enumerate(scene.charts):
        left_in = maps_in + CHART_IN * index + LEFT_IN
        _draw_chart(figure.add_axes((left_in / width_in, 0.2, (CHART_IN - 1.2) / width_in, 0.6)), chart)
    columns = int(width_in / 1.5)
    figure.legend(handles=legend_of(scene, layers), loc="lower center", ncols=columns, frameon=False)
    figure.suptitle(f"{scene.title}\n{scene.status()}", parse_math=False)
    figure.savefig(path)


def _draw_chart(axes: Axes, chart: Chart) -> None:
    times_s, shares = chart.read().T
    axes.plot(times_s / 60, shares, color=INK)
    axes.set(title=chart.title, xlabel="Time (min)", xlim=(0, None), ylim=(0, 1))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
