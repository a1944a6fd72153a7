"""A scene over time, as an .npz of plain arrays: frames.npz, and the pictures that a study keeps.

format, times_s            the version, and the time of each frame
scene                      JSON: the title, bounds, vehicles, panels, and each layer's kind and style
paths/N                    rows of time, x, y and heading of vehicle N
layers/N/shades            a raster, from 0 to 255, as [frame, row, column]
layers/N/points, counts    the points of all frames in turn, and how many each frame has
layers/N/sizes             for lines: how many points each has; `counts` then counts lines
layers/N/texts             for labels

A fixed layer has one frame.
"""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import partial
from pathlib import Path
from typing import IO, Any, Self

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.scene import (
    NO_POINTS,
    Label,
    Labels,
    Layer,
    Lines,
    Panel,
    Paths,
    Points,
    Raster,
    Scene,
    Vehicles,
    shades_of,
)

FRAMES_FORMAT = 2
MAX_FRAMES = 280
MAX_PATH_POINTS = 4000
REPLAY_SIDE, STILL_SIDE = 100, 400  # the most cells that are kept along a raster's side
KINDS: dict[str, Any] = {
    kind.__name__.lower(): kind for kind in (Raster, Lines, Points, Labels, Paths, Vehicles)
}


@dataclass(frozen=True)
class Frames:
    """A scene, and the content of its layers at some times."""

    scene: Scene
    times_s: Sequence[float]
    contents: Mapping[str, Sequence[Any]]  # by the layer's name

    @classmethod
    def still(cls, scene: Scene, time_s: float) -> Self:
        """One frame of what a study's report shows."""
        panels = scene.report_panels or scene.picture_panels
        scene = replace(_with_tops(scene, scene.layers_of(*panels)), panels=panels)
        return cls(scene, [time_s], {name: [now] for name, now in _read(scene.layers, STILL_SIDE).items()})

    def at(self, frame: int) -> Scene:
        """The scene as it was."""

        def frozen(layer: Any) -> Layer:
            if layer.name not in self.contents:
                return layer
            return replace(layer, read=lambda: self.contents[layer.name][0 if layer.fixed else frame])

        def paths() -> dict[str, Floats]:
            until_s = self.times_s[frame] + 1e-6
            return {name: path[path[:, 0] <= until_s] for name, path in self.scene.paths().items()}

        return replace(self.scene, layers=tuple(map(frozen, self.scene.layers)), paths=paths)

    def write(self, file: Path | IO[bytes]) -> None:
        scene, paths = self.scene, self.scene.paths()
        description = {
            "title": scene.title,
            "bounds_m": scene.bounds_m,
            "vehicles": list(paths),
            "panels": scene.panels,
            "layers": list(map(style_of, scene.layers)),
        }
        arrays = {"format": FRAMES_FORMAT, "times_s": self.times_s, "scene": json.dumps(description)}
        arrays |= {f"paths/{index}": _thinned(path) for index, path in enumerate(paths.values())}
        for index, layer in enumerate(scene.layers):
            if layer.name in self.contents:
                packed = _pack(layer, self.contents[layer.name])
                arrays |= {f"layers/{index}/{part}": values for part, values in packed.items()}
        np.savez_compressed(file, **arrays)  # type: ignore[arg-type]

    @classmethod
    def of_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        """What `write` wrote."""
        description, layers, contents = json.loads(str(arrays["scene"])), [], {}
        for index, style in enumerate(description["layers"]):
            kind = KINDS[style.pop("kind")]
            layer = kind(**style) if kind in (Paths, Vehicles) else kind(**style, read=list)
            if kind not in (Paths, Vehicles):
                contents[layer.name] = _unpack(layer, partial(_part, arrays, index))
            layers.append(layer)
        paths = {name: arrays[f"paths/{index}"] for index, name in enumerate(description["vehicles"])}
        panels = tuple(Panel(title, tuple(names)) for title, names in description["panels"])
        scene = Scene(description["title"], description["bounds_m"], tuple(layers), paths.copy, panels=panels)
        return cls(scene, arrays["times_s"].tolist(), contents)


@dataclass
class FrameSampler:
    """Takes frames ever less often as a run goes on, so that any length of run needs the same room."""

    scene: Scene
    period_s: float = 0.0
    taken: list[tuple[float, dict[str, Any]]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._layers = [layer for layer in self.scene.layers if layer.replayed]
        self._changing = [layer for layer in self._layers if not layer.fixed]

    def offer(self, time_s: float) -> None:
        if self.taken and time_s < self.taken[-1][0] + self.period_s:
            return
        self.taken.append((time_s, _read(self._changing, REPLAY_SIDE)))
        if len(self.taken) > MAX_FRAMES:
            del self.taken[1::2]
            self.period_s = 0.9 * (self.taken[-1][0] - self.taken[0][0]) / (len(self.taken) - 1)

    def frames(self, now_s: float) -> Frames:
        """Those so far, and the present as the last."""
        present = _read(self._layers, REPLAY_SIDE)
        taken = [*(frame for frame in self.taken if frame[0] < now_s), (now_s, present)]
        contents = {name: [frame[name] for _, frame in taken if name in frame] for name in present}
        scene = replace(_with_tops(self.scene, self._layers), panels=())
        return Frames(scene, [time_s for time_s, _ in taken], contents)


def style_of(layer: Layer) -> dict[str, Any]:
    """All that describes a layer but its content."""
    style = {part.name: getattr(layer, part.name) for part in fields(layer) if part.name != "read"}
    return {"kind": type(layer).__name__.lower(), **style}


def _with_tops(scene: Scene, layers: Sequence[Layer]) -> Scene:
    """The scene with only these layers, and its rasters on their present scales for good."""
    fixed = (replace(each, top=scene.top_of(each)) if isinstance(each, Raster) else each for each in layers)
    return replace(scene, layers=tuple(fixed))


def _read(layers: Sequence[Layer], max_side: int) -> dict[str, Any]:
    contents: dict[str, Any] = {}
    for layer in layers:
        if isinstance(layer, Raster):
            values = layer.read()
            stride = math.ceil(max(values.shape) / max_side)
            contents[layer.name] = values[::stride, ::stride].astype(np.float32)
        elif isinstance(layer, Lines | Points | Labels):
            contents[layer.name] = layer.read()
    return contents


def _thinned(path: Floats) -> Floats:
    return path[:: -(len(path) // MAX_PATH_POINTS + 1)][::-1]


def _pack(layer: Layer, frames: Sequence[Any]) -> dict[str, Any]:
    if isinstance(layer, Raster):
        return {"shades": (255 * shades_of(np.array(frames), layer.top)).round().astype(np.uint8)}
    packed: dict[str, Any] = {"counts": list(map(len, frames))}
    if isinstance(layer, Lines):
        frames = [line_m for lines_m in frames for line_m in lines_m]
        packed["sizes"] = np.array(list(map(len, frames)), int)
    elif isinstance(layer, Labels):
        packed["texts"] = np.array([label.text for labels in frames for label in labels], str)
        frames = [[label[:2]] for labels in frames for label in labels]
    return packed | {"points": np.vstack([NO_POINTS, *frames]).astype(np.float32)}


def _part(arrays: Mapping[str, Any], layer: int, part: str) -> Any:
    return arrays[f"layers/{layer}/{part}"]


def _unpack(layer: Layer, part: Callable[[str], Any]) -> Sequence[Any]:
    if isinstance(layer, Raster):
        return layer.top * (part("shades") / np.float32(255)) ** 2
    items = part("points")
    if isinstance(layer, Lines):
        items = runs_of(items, part("sizes"))
    elif isinstance(layer, Labels):
        items = [
            Label(x_m, y_m, text)
            for (x_m, y_m), text in zip(items.tolist(), part("texts").tolist(), strict=True)
        ]
    return runs_of(items, part("counts"))


def runs_of(items: Any, lengths: Any) -> list[Any]:
    """The items cut into runs of these lengths."""
    return [items[end - length : end] for length, end in zip(lengths, np.cumsum(lengths), strict=True)]
