"""replay.gif"""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from coop_search.formats.frames import Frames
from coop_search.study.drawing.plot import draw_layers, frame_axes, legend_of

GIF_FRAMES = 92
FRAME_MS, LAST_FRAME_MS = 110, 2000


def write_gif(frames: Frames, path: Path, on_frame: Callable[[int], None] = lambda done: None) -> None:
    images = []
    for image in _images(frames):
        images.append(image)
        on_frame(len(images))
    # One palette for all frames lets each store only what changed.
    palette = images[-1].quantize(250, Image.Quantize.MAXCOVERAGE)
    first, *rest = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
    first.save(
        path, save_all=True, append_images=rest, loop=0, duration=[FRAME_MS] * len(rest) + [LAST_FRAME_MS]
    )


def _images(frames: Frames) -> Iterator[Image.Image]:
    """The legend is drawn once, as the background of every image."""
    figure, first = Figure(figsize=(5.6, 6.3), dpi=100), frames.at(0)
    canvas, axes = FigureCanvasAgg(figure), figure.add_axes((0, 0.08, 1, 0.87))
    axes.set_axis_off()
    handles = legend_of(first, [layer for layer in first.layers if layer.shown], with_vehicles=False)
    figure.legend(handles=handles, loc="lower center", ncols=4, frameon=False, borderaxespad=0.1)
    canvas.draw()
    background, caption = canvas.copy_from_bbox(figure.bbox), figure.text(0.03, 0.96, "", parse_math=False)
    draw_layers(axes, first, [layer for layer in first.layers if layer.shown and layer.fixed])
    for frame in np.unique(np.linspace(0, len(frames.times_s) - 1, GIF_FRAMES).round().astype(int)):
        scene = frames.at(frame)
        changing = draw_layers(
            axes, scene, [layer for layer in scene.layers if layer.shown and not layer.fixed]
        )
        frame_axes(axes, scene)
        caption.set_text(f"{scene.title}: {frames.times_s[frame]:.0f} s")
        canvas.restore_region(background)
        figure.draw_artist(axes)
        figure.draw_artist(caption)
        yield Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
        for artist in changing:
            artist.remove()
