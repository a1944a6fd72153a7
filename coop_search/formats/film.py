"""frames.npz: snapshots of a run, from which `coop-search replay` draws. It holds plain arrays only.

format, bounds_m, times_s        the version, the area's box, and the time of each frame
vehicles, radii_m                names, and the radius of each one's footprint (0 for none)
lines/NAME                       fixed polylines, with a row of NaN after each
points/NAME, counts/NAME         the points of all frames in turn, and how many each frame has
maps/NAME, extent_m              shades from 0 to 255 as [frame, row, column], and the box that they cover
"""

import math
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import InputError

FILM_FORMAT = 1
MAX_FRAMES = 280
MAX_MAP_SIDE = 100

Box = tuple[float, float, float, float]  # west, south, east, north


class Snapshot(NamedTuple):
    points_m: Mapping[str, Floats]
    maps: Mapping[str, Any] = {}  # each as [row, column], from 0 upward


class Scenery(NamedTuple):
    bounds_m: Box
    radii_m: Mapping[str, float]
    lines_m: Mapping[str, Iterable[Floats]]
    map_extent_m: Box


@dataclass
class Reel:
    """Takes frames ever less often as a run goes on, so that any length of run needs the same room."""

    period_s: float = 0.0
    frames: list[tuple[float, Snapshot]] = field(default_factory=list)

    def wants(self, time_s: float) -> bool:
        return not self.frames or time_s >= self.frames[-1][0] + self.period_s

    def add(self, time_s: float, snapshot: Snapshot) -> None:
        self.frames.append((time_s, snapshot))
        if len(self.frames) > MAX_FRAMES:
            del self.frames[1::2]
            self.period_s = 0.9 * (self.frames[-1][0] - self.frames[0][0]) / (len(self.frames) - 1)


def write_film(path: Path, scenery: Scenery, frames: Sequence[tuple[float, Snapshot]]) -> None:
    times_s, snapshots = zip(*frames, strict=True)
    arrays: dict[str, Any] = {
        "format": FILM_FORMAT,
        "bounds_m": scenery.bounds_m,
        "extent_m": scenery.map_extent_m,
        "times_s": times_s,
        "vehicles": list(scenery.radii_m),
        "radii_m": list(scenery.radii_m.values()),
    }
    nothing, gap = np.empty((0, 2)), np.full((1, 2), np.nan)
    for name, lines_m in scenery.lines_m.items():
        arrays[f"lines/{name}"] = np.vstack(
            [nothing, *(part for line_m in lines_m for part in (line_m, gap))]
        )
    for name in snapshots[-1].points_m:
        points_m = [snapshot.points_m.get(name, nothing) for snapshot in snapshots]
        arrays[f"points/{name}"] = np.vstack(points_m).astype(np.float32)
        arrays[f"counts/{name}"] = list(map(len, points_m))
    for name, last in snapshots[-1].maps.items():
        stride = math.ceil(max(last.shape) / MAX_MAP_SIDE)
        maps = np.array([snapshot.maps[name][::stride, ::stride] for snapshot in snapshots], np.float32).clip(
            0
        )
        final = maps[-1][maps[-1] > 0]
        top = np.quantile(final, 0.99) if len(final) else 1.0
        arrays[f"maps/{name}"] = (255 * np.sqrt(np.minimum(maps / top, 1))).astype(np.uint8)
    np.savez_compressed(path, **arrays)


@dataclass(frozen=True)
class Film:
    bounds_m: Floats
    map_extent_m: Floats
    times_s: Floats
    radii_m: dict[str, float]
    lines_m: dict[str, Floats]
    points_m: dict[str, list[Floats]]
    maps: dict[str, Any]

    @classmethod
    def read(cls, path: Path) -> "Film":
        try:
            with np.load(path) as archive:
                arrays = dict(archive)
            if arrays["format"] != FILM_FORMAT:
                raise InputError(f"{path}: is in format {arrays['format']}; upgrade coop_search to read it")

            def layers(kind: str) -> dict[str, Any]:
                return {
                    key.partition("/")[2]: value
                    for key, value in arrays.items()
                    if key.startswith(f"{kind}/")
                }

            counts = layers("counts")
            return cls(
                bounds_m=arrays["bounds_m"],
                map_extent_m=arrays["extent_m"],
                times_s=arrays["times_s"],
                radii_m=dict(zip(arrays["vehicles"].tolist(), arrays["radii_m"].tolist(), strict=True)),
                lines_m=layers("lines"),
                points_m={
                    name: np.split(all_m, counts[name].cumsum()[:-1])
                    for name, all_m in layers("points").items()
                },
                maps=layers("maps"),
            )
        except (OSError, EOFError, ValueError, KeyError, zipfile.BadZipFile) as error:
            raise InputError(
                f"{path}: is missing or damaged; give the folder of one `run` or `launch`"
            ) from error
