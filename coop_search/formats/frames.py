"""A scene over time, as an .npz of plain arrays: frames.npz, and the pictures that a study keeps.

format, times_s            the version, and the time of each frame
scene                      JSON: the title, bounds, origin, vehicles, panels, and each layer's kind and style
captions                   JSON: for each frame, the running figures, each vehicle's state, and the notices
paths/N                    rows of time, x, y and heading of vehicle N
layers/N/shades            a raster, from 0 to 255, as [frame, row, column]
layers/N/points, counts    the points of all frames in turn, and how many each frame has
layers/N/sizes             for lines: how many points each has; `counts` then counts lines
layers/N/texts             for labels

A fixed layer has one frame. Format 2 had no origin and no captions.
"""

import json
import math
import zipfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import IO, Any, NamedTuple, Self

import numpy as np

from coop_search.core.arrays import Floats, Singles
from coop_search.core.scene import (
    NO_POINTS,
    Label,
    Labels,
    Layer,
    Lines,
    Notice,
    Panel,
    Paths,
    Points,
    Raster,
    Scene,
    Vehicles,
    VehicleState,
    shades_of,
)
from coop_search.models.site.settings import Origin

FRAMES_FORMAT = 3
MAX_FRAMES = 280
MAX_PATH_POINTS = 4000
REPLAY_SIDE, STILL_SIDE = 100, 400  # the most cells that are kept along a raster's side
KINDS: dict[str, Any] = {
    kind.__name__.lower(): kind for kind in (Raster, Lines, Points, Labels, Paths, Vehicles)
}


class Caption(NamedTuple):
    """What a scene said in words at one time."""

    status: str
    team: Mapping[str, VehicleState] = {}
    notices: Sequence[Notice] = ()

    @classmethod
    def of(cls, scene: Scene) -> Self:
        return cls(scene.status(), dict(scene.team()), tuple(scene.notices()))

    @classmethod
    def of_json(cls, status: str, team: Mapping[str, Any], notices: Sequence[Any]) -> Self:
        states = {name: VehicleState(*state) for name, state in team.items()}
        return cls(status, states, tuple(Notice(*each) for each in notices))


@dataclass(frozen=True)
class Frames:
    """A scene, and the content of its layers at some times."""

    scene: Scene
    times_s: Sequence[float]
    contents: Mapping[str, Sequence[Any]]  # by the layer's name
    captions: Sequence[Caption] = ()  # for each frame, or none
    origin: Origin | None = None

    @classmethod
    def still(cls, scene: Scene, time_s: float) -> Self:
        """One frame of what a study's report shows."""
        panels = scene.report_panels or scene.picture_panels
        scene = replace(_with_tops(scene, scene.layers_of(*panels)), panels=panels)
        return cls(scene, [time_s], {name: [now] for name, now in _read(scene.layers, STILL_SIDE).items()})

    @property
    def drawn_layers(self) -> list[Layer]:
        """Those that show something in some frame."""

        def is_drawn(layer: Layer) -> bool:
            frames = self.contents.get(layer.name)
            if isinstance(layer, Lines) and frames:
                frames = [line_m for lines_m in frames for line_m in lines_m]
            return frames is None or any(map(len, frames))

        return list(filter(is_drawn, self.scene.layers))

    def at(self, frame: int) -> Scene:
        """The scene as it was."""

        def frozen(layer: Any) -> Layer:
            if layer.name not in self.contents:
                return layer
            return replace(layer, read=lambda: self.contents[layer.name][0 if layer.fixed else frame])

        until_s = self.times_s[frame] + 1e-6
        paths = {name: path[path[:, 0] <= until_s] for name, path in self.scene.paths().items()}
        caption = self.captions[frame] if self.captions else Caption(f"{self.times_s[frame]:.0f} s")
        return replace(
            self.scene,
            layers=tuple(map(frozen, self.scene.layers)),
            paths=paths.copy,
            status=lambda: caption.status,
            team=lambda: caption.team,
            notices=lambda: caption.notices,
        )

    def write(self, file: Path | IO[bytes]) -> None:
        scene, paths = self.scene, self.scene.paths()
        description = {
            "title": scene.title,
            "bounds_m": scene.bounds_m,
            "origin": self.origin and self.origin.model_dump(),
            "vehicles": list(paths),
            "panels": scene.panels,
            "layers": list(map(style_of, scene.layers)),
        }
        arrays = {"format": FRAMES_FORMAT, "times_s": self.times_s, "scene": json.dumps(description)}
        arrays["captions"] = json.dumps(self.captions, default=float)
        arrays |= {f"paths/{index}": _thinned(path) for index, path in enumerate(paths.values())}
        for index, layer in enumerate(scene.layers):
            if layer.name in self.contents:
                packed = _pack(layer, self.contents[layer.name])
                arrays |= {f"layers/{index}/{part}": values for part, values in packed.items()}
        # As np.savez_compressed, which has no faster level.
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, values in arrays.items():
                with archive.open(f"{name}.npy", "w") as member:
                    np.save(member, np.asarray(values), allow_pickle=False)

    @classmethod
    def of_arrays(cls, arrays: Mapping[str, Any]) -> Self:
        """What `write` wrote."""
        description, layers, contents = json.loads(str(arrays["scene"])), [], {}
        for index, style in enumerate(description["layers"]):
            kind = KINDS[style.pop("kind")]
            style.pop("aloft", None)  # earlier files hold it for lines
            layer = kind(**style) if kind in (Paths, Vehicles) else kind(**style, read=list)
            if kind not in (Paths, Vehicles):
                contents[layer.name] = _unpack(layer, partial(_part, arrays, index))
            layers.append(layer)
        paths = {name: arrays[f"paths/{index}"] for index, name in enumerate(description["vehicles"])}
        panels = tuple(Panel(title, tuple(names)) for title, names in description["panels"])
        scene = Scene(description["title"], description["bounds_m"], tuple(layers), paths.copy, panels=panels)
        captions = [Caption.of_json(*each) for each in json.loads(str(arrays.get("captions", "[]")))]
        origin = Origin(**place) if (place := description.get("origin")) else None
        return cls(scene, arrays["times_s"].tolist(), contents, captions, origin)


@dataclass
class FrameSampler:
    """Takes frames ever less often as a run goes on, so that any length of run needs the same room."""

    scene: Scene
    origin: Origin | None = None
    period_s: float = 0.0
    taken: list[tuple[float, dict[str, Any], Caption]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._layers = [layer for layer in self.scene.layers if layer.replayed]
        self._changing = [layer for layer in self._layers if not layer.fixed]

    def offer(self, time_s: float) -> None:
        if self.taken and time_s < self.taken[-1][0] + self.period_s:
            return
        self.taken.append((time_s, _read(self._changing, REPLAY_SIDE), Caption.of(self.scene)))
        if len(self.taken) > MAX_FRAMES:
            del self.taken[1::2]
            self.period_s = 0.9 * (self.taken[-1][0] - self.taken[0][0]) / (len(self.taken) - 1)

    def frames(self, now_s: float) -> Frames:
        """Those so far, and the present as the last."""
        present = _read(self._layers, REPLAY_SIDE)
        earlier = (frame for frame in self.taken if frame[0] < now_s)
        times_s, taken, captions = zip(*earlier, (now_s, present, Caption.of(self.scene)), strict=True)
        contents = {name: [frame[name] for frame in taken if name in frame] for name in present}
        scene = replace(_with_tops(self.scene, self._layers), panels=())
        return Frames(scene, times_s, contents, captions, self.origin)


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
            contents[layer.name] = _coarser(layer.read(), STILL_SIDE if layer.fixed else max_side)
        elif isinstance(layer, Lines | Points | Labels):
            contents[layer.name] = layer.read()
    return contents


def _coarser(values: Floats, max_side: int) -> Singles:
    """The values at the centres of fewer cells over the same box."""
    if (stride := math.ceil(max(values.shape) / max_side)) > 1:
        for axis, size in enumerate(values.shape):
            count = math.ceil(size / stride)
            values = values.take((2 * np.arange(count) + 1) * size // (2 * count), axis)
    return values.astype(np.float32)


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
    return [items[end - length : end] for length, end in zip(lengths, accumulate(lengths), strict=True)]
