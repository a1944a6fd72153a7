"""replay.gif"""

from collections.abc import Callable
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.markers import MarkerStyle
from matplotlib.patches import Circle
from PIL import Image

from coop_search.study.palette import vehicle_colour
from coop_search.study.replay.show import STYLES, Show

GIF_FRAMES = 92
FRAME_MS, LAST_FRAME_MS = 110, 2000
POINTS_PER_PIXEL = 0.72


class Stage:
    """The picture's parts, made once and moved for each frame."""

    def __init__(self, show: Show) -> None:
        self._show, film = show, show.film
        figure = Figure(figsize=(5.6, 6.1), dpi=100)
        self._canvas, axes = FigureCanvasAgg(figure), figure.add_axes((0, 0.05, 1, 0.9))
        self._caption = figure.text(0.03, 0.96, "", parse_math=False)
        self._images, self._dots = {}, {}
        self._vehicles: dict[str, tuple[Line2D, Line2D, Circle]] = {}
        for name, shades in film.maps.items():
            if (style := STYLES[name]).shown:
                colours = LinearSegmentedColormap.from_list(
                    name, [(style.colour, 0), (style.colour, style.size)]
                )
                extent_m = tuple(film.map_extent_m[[0, 2, 1, 3]])
                self._images[name] = axes.imshow(
                    shades[0], colours, vmin=0, vmax=255, origin="lower", extent=extent_m
                )
                axes.plot([], [], "s", color=style.colour, label=name)
        for name, lines_m in film.lines_m.items():
            axes.plot(*lines_m.T, color=STYLES[name].colour, linewidth=STYLES[name].size * POINTS_PER_PIXEL)
        for name in film.points_m:
            colour, radius, hollow, _ = STYLES[name]
            size, fill = 2 * radius * POINTS_PER_PIXEL, "none" if hollow else colour
            (self._dots[name],) = axes.plot(
                [], [], "o", color=colour, ms=size, mfc=fill, mew=0.8 * hollow, label=name
            )
        for index, (name, radius_m) in enumerate(film.radii_m.items()):
            colour = vehicle_colour(index)
            footprint = Circle((0, 0), radius_m, color=colour, alpha=0.22, linewidth=0)
            axes.add_patch(footprint)
            trail, body = axes.plot([], [], [], [], color=colour, markersize=11)
            self._vehicles[name] = trail, body, footprint
        axes.set(xlim=show.view_m[::2], ylim=show.view_m[1::2], aspect="equal")
        axes.set_axis_off()
        spacing = {"handletextpad": 0.1, "columnspacing": 0.4, "borderaxespad": 0.2}
        figure.legend(loc="lower center", ncols=5, frameon=False, **spacing)

    def draw(self, frame: int) -> Image.Image:
        show, time_s = self._show, self._show.film.times_s[frame]
        self._caption.set_text(f"{show.title}: {time_s:.0f} s")
        for name, image in self._images.items():
            image.set_data(show.film.maps[name][frame])
        for name, dots in self._dots.items():
            dots.set_data(show.film.points_m[name][frame].T)
        for name, (trail, body, footprint) in self._vehicles.items():
            poses = show.poses[name][show.poses[name][:, 0] <= time_s + 1e-6]
            footprint.set_visible(len(poses) > 0)
            if len(poses):
                trail.set_data(poses[:, 1:3].T)
                body.set(data=poses[-1:, 1:3].T, marker=MarkerStyle(">").rotated(rad=poses[-1, 3]))
                footprint.set_center((poses[-1, 1], poses[-1, 2]))
        self._canvas.draw()
        return Image.fromarray(np.asarray(self._canvas.buffer_rgba())).convert("RGB")


def write_gif(show: Show, path: Path, on_frame: Callable[[int], None] = lambda done: None) -> None:
    stage, images = Stage(show), list[Image.Image]()
    frames = np.unique(np.linspace(0, len(show.film.times_s) - 1, GIF_FRAMES).round().astype(int))
    for frame in frames:
        images.append(stage.draw(frame))
        on_frame(len(images))
    # One palette for all frames lets each store only what changed.
    palette = images[-1].quantize(250, Image.Quantize.MAXCOVERAGE)
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    first.save(
        path, save_all=True, append_images=rest, loop=0, duration=[FRAME_MS] * len(rest) + [LAST_FRAME_MS]
    )
