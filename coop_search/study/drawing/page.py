"""replay.html: one file that needs nothing else."""

import base64
import json
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from coop_search.core import palette
from coop_search.core.legend import BAR_SHARE, legend_entries, scale_bar
from coop_search.core.scene import (
    ARROW,
    CIRCLE,
    Labels,
    Layer,
    Lines,
    Paths,
    Points,
    Raster,
    Scene,
    shades_of,
)
from coop_search.formats.frames import Frames, style_of
from coop_search.study.drawing import map_labels, symbols
from coop_search.study.drawing.bitmap import bitmap_of
from coop_search.study.drawing.captions import label_of, team_lines
from coop_search.study.drawing.layout import boxed
from coop_search.study.drawing.legend import colour_bar, symbol_of
from coop_search.study.drawing.page_earth import earth_fit
from coop_search.study.drawing.shapes import Part

SIDE_UNITS = 80_000  # coordinates are whole numbers of these, which keeps the page small
SCRIPTS = "page_view.js", "page_map.js", "page.js"
LOOK = {
    "ink": palette.INK,
    "trouble": palette.TROUBLE,
    "fill_opacity": palette.FILL_OPACITY,
    "bar_share": BAR_SHARE,
    "arrow": ARROW.tolist(),
    "ring": (symbols.RING_RADIUS * CIRCLE).round(2).tolist(),
    "dash": (symbols.DASH, symbols.DASH_PERIOD - symbols.DASH),
    "path_width": symbols.PATH_WIDTH,
    "outline_width": symbols.OUTLINE_WIDTH,
    "few": map_labels.FEW,
    "near": map_labels.NEAR.tolist(),
    "anywhere": map_labels.ANYWHERE.tolist(),
    "leader_from": map_labels.LEADER_FROM,
}


def write_page(frames: Frames, path: Path) -> None:
    template, *scripts = ((files(__package__) / name).read_text("utf-8") for name in ("page.html", *SCRIPTS))
    data = json.dumps(_data_of(frames), separators=(",", ":"))
    page = template.replace("SCRIPTS_GO_HERE", "\n".join(scripts))
    path.write_text(page.replace("DATA_GOES_HERE", data.replace("<", "\\u003c")), "utf-8")  # no text ends it


def _data_of(frames: Frames) -> dict[str, Any]:
    scene = frames.scene
    west_m, south_m, east_m, north_m = scene.bounds_m
    vehicles = [
        {
            "colour": entry.colour,
            "symbol": _address_of(symbol_of(entry)),
            "times": poses[:, 0].tolist(),
            "path": _units(scene, poses[:, 1:3]),
            "headings": poses[:, 3].round(2).tolist(),
        }
        for entry, poses in zip(legend_entries(scene, [Paths("")]), scene.paths().values(), strict=True)
    ]
    return {
        "title": scene.title,
        "look": LOOK,
        "corner_m": (west_m, north_m),
        "unit_m": scene.side_m / SIDE_UNITS,
        "size": _units(scene, [east_m, south_m]),
        "earth": frames.origin and earth_fit(scene, frames.origin),
        "scale_bars": sorted({scale_bar(scene.side_m * 1.5**power) for power in range(-18, 12)}),
        "times": list(frames.times_s),
        "captions": [_captions_of(frames.at(frame)) for frame in range(len(frames.times_s))],
        "vehicles": vehicles,
        "layers": [
            style_of(layer)
            | _key_of(scene, layer)
            | _content_of(scene, layer, frames.contents.get(layer.name))
            for layer in frames.drawn_layers
        ],
    }


def _captions_of(scene: Scene) -> dict[str, Any]:
    lines, team = team_lines(scene), scene.team()
    return {
        "status": scene.status(),
        "team": [
            {"text": name, **(lines[name]._asdict() if name in lines else {}), "label": label_of(name, team)}
            for name in scene.paths()
        ],
        "notices": [each._asdict() for each in scene.notices()],
    }


def _key_of(scene: Scene, layer: Layer) -> dict[str, str]:
    """The same pictures as in the other legends."""
    if isinstance(layer, Raster) and layer.quantity:
        return {"colour_bar": _address_of(colour_bar(layer, layer.top))}
    entries = [each for each in legend_entries(scene, [layer]) if each.symbol != "vehicle"]
    return {"symbol": _address_of(symbol_of(entries[0]))} if entries else {}


def _content_of(scene: Scene, layer: Layer, contents: Any) -> dict[str, Any]:
    match layer:
        case Raster(box_m=(left_m, bottom_m, right_m, top_m)):
            shades = (255 * shades_of(np.array(contents), layer.top)).round().astype(np.uint8)
            return {
                "box": _units(scene, [left_m, top_m, right_m, bottom_m]),
                "shape": shades.shape[1:],
                "shades": base64.b64encode(shades[:, ::-1].tobytes()).decode(),
                "ramp": symbols.ramp_of(layer).tolist(),
            }
        case Lines():
            return {"frames": [[_units(scene, line_m) for line_m in lines_m] for lines_m in contents]}
        case Points():
            outline = symbols.outline_of(layer).round(2).tolist()
            return {"frames": [_units(scene, points_m) for points_m in contents], "outline": outline}
        case Labels():
            return {"frames": [[[*_units(scene, one[:2]), one.text] for one in each] for each in contents]}
    return {}


def _units(scene: Scene, points_m: Any) -> list[int]:
    """x, y, x, y... from the top left."""
    west_m, _, _, north_m = scene.bounds_m
    units = (np.reshape(points_m, (-1, 2)) - (west_m, north_m)) * (1, -1) * SIDE_UNITS / scene.side_m
    return units.round().astype(int).ravel().tolist()


def _address_of(part: Part) -> str:
    bitmap_of(boxed(part)).save(png := BytesIO(), "png")
    return f"data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"
