"""Reading stored frames of any released format. Format 1 held only arrays, so its styles are defined here."""

import zipfile
from collections import defaultdict
from collections.abc import Callable, Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import InputError
from coop_search.core.scene import (
    CIRCLE,
    NO_POINTS,
    Layer,
    Lines,
    Panel,
    Paths,
    Points,
    Raster,
    Scene,
    Vehicles,
)
from coop_search.formats.frames import FRAMES_FORMAT, Frames, runs_of
from coop_search.formats.results import read_rows, read_summary, run_title

FRAMES = "frames.npz"
HEAT = {"colour": "#ff8f00", "peak_colour": "#8c2d04", "quantity": "Mean targets per cell"}
STYLES_OF_FORMAT_1: dict[str, dict[str, Any]] = {
    "never searched": {"colour": "#d9d9d9"},
    "reward map": {"colour": "#78909c", "quantity": "Reward", "shown": False},
    "heat map": HEAT,
    "true map": HEAT,
    "illumination": {"colour": "#ffb300", "quantity": "Illuminance"},
    "roads": {"colour": "#b0b8bf"},
    "area": {"width_px": 1.5},
    "footprints": {"filled": True, "by_vehicle": True},
    "detected": {"colour": "#d62728", "radius_px": 2.6},
    "tracks": {"colour": "#1b9e3e", "radius_px": 5, "hollow": True},
    "target source": {"colour": "#d62728", "radius_px": 7},
    "other sources": {"radius_px": 5},
    "estimates": {"colour": "#1b9e3e", "radius_px": 11, "hollow": True},
}


def read_frames(folder: Path) -> Frames:
    """Those of the run whose results are in the folder."""
    path = folder / FRAMES
    try:
        with np.load(path) as archive:
            arrays = dict(archive)
        if arrays["format"] > FRAMES_FORMAT:
            raise InputError(f"{path}: is in format {arrays['format']}; upgrade coop_search to read it")
        return _replay_of_format_1(arrays, folder) if arrays["format"] == 1 else Frames.of_arrays(arrays)
    except (OSError, EOFError, ValueError, TypeError, KeyError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path}: is missing or damaged; give the folder of one `run` or `launch`"
        ) from error


def read_still(packed: bytes) -> Scene:
    """A picture that a study has kept."""
    with np.load(BytesIO(packed)) as archive:
        arrays = dict(archive)
    return Frames.of_arrays(arrays).at(0) if "format" in arrays else _still_of_format_1(arrays)


def _layer(kind: Callable[..., Layer], name: str, content: Any = None, **more: Any) -> Layer:
    return kind(name, read=lambda: content, **STYLES_OF_FORMAT_1.get(name, {}), **more)


def _polylines(points_m: Floats) -> list[Floats]:
    """Each was followed by a row of NaN."""
    return [line_m[:-1] for line_m in np.split(points_m, np.flatnonzero(np.isnan(points_m[:, 0])) + 1)[:-1]]


def _footprints(paths: Mapping[str, Floats], radii_m: Floats, time_s: float) -> list[Floats]:
    flown = (path[path[:, 0] <= time_s + 1e-6] for path in paths.values())
    pairs = zip(flown, radii_m, strict=True)
    return [path[-1, 1:3] + radius_m * CIRCLE if len(path) else NO_POINTS for path, radius_m in pairs]


def _replay_of_format_1(arrays: Mapping[str, Any], folder: Path) -> Frames:
    """The title and the paths were in other files."""
    import polars as pl

    rows, times_s = defaultdict(list), arrays["times_s"].tolist()
    try:
        title = run_title(read_summary(folder))
        for time_s, vehicle, *pose in read_rows(folder / "vehicles.csv"):
            rows[vehicle].append((time_s, *pose))
        paths = {name: np.array(rows[name], float).reshape(-1, 4) for name in arrays["vehicles"].tolist()}
    except (OSError, ValueError, KeyError, pl.exceptions.PolarsError) as error:
        raise InputError(
            f"{folder}: summary.json or vehicles.csv is missing or was changed; run it again"
        ) from error

    def stored(kind: str) -> dict[str, Any]:
        return {key.partition("/")[2]: value for key, value in arrays.items() if key.startswith(f"{kind}/")}

    layers, contents = list[Layer](), dict[str, Any]()
    for name, shades in stored("maps").items():
        layers.append(_layer(Raster, name, box_m=tuple(arrays["extent_m"].tolist()), top=1.0))
        contents[name] = (shades / 255) ** 2
    for name, points_m in stored("lines").items():
        layers.append(_layer(Lines, name, fixed=True))
        contents[name] = [_polylines(points_m)]
    if arrays["radii_m"].any():
        layers.append(_layer(Lines, "footprints"))
        contents["footprints"] = [_footprints(paths, arrays["radii_m"], time_s) for time_s in times_s]
    for name, points_m in stored("points").items():
        layers.append(_layer(Points, name))
        contents[name] = runs_of(points_m, arrays[f"counts/{name}"])
    layers += [Paths("paths"), Vehicles("vehicles")]
    return Frames(
        Scene(title, tuple(arrays["bounds_m"].tolist()), tuple(layers), paths.copy), times_s, contents
    )


def _still_of_format_1(arrays: Mapping[str, Any]) -> Scene:
    """It held the paths without times, and either two maps or the light and its sources."""
    west_m, east_m, south_m, north_m = arrays["extent_m"].tolist()
    box_m, panels = (west_m, south_m, east_m, north_m), tuple[Panel, ...]()
    paths = {str(index): np.pad(path_m, ((0, 0), (1, 1))) for index, path_m in enumerate(arrays["paths_m"])}
    if "light" in arrays:
        layers = [
            _layer(Raster, "illumination", arrays["light"], box_m=box_m),
            _layer(Points, "target source", arrays["sources_m"][:1]),
            _layer(Points, "other sources", arrays["sources_m"][1:]),
        ]
    else:
        inside, learned = arrays["inside"], arrays["learned"]
        layers = [
            _layer(Raster, "never searched", inside & np.isnan(learned), box_m=box_m),
            _layer(Raster, "heat map", inside * np.nan_to_num(learned), box_m=box_m, scaled_as="true map"),
            _layer(Raster, "true map", inside * arrays["true"], box_m=box_m),
            _layer(Lines, "area", _polylines(arrays["outline_m"])),
            _layer(Lines, "footprints", _footprints(paths, arrays["radii_m"], 0.0)),
        ]
        panels = (
            Panel("Flights, true map", ("true map", "area", "footprints", "paths")),
            Panel("Learned map", ("never searched", "heat map", "area")),
        )
    return Scene("", box_m, (*layers, Paths("paths")), paths.copy, panels=panels)
