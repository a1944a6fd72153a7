"""replay.html: one file that needs nothing else."""

import base64
import json
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from coop_search.core.palette import vehicle_colour
from coop_search.core.scene import Labels, Layer, Lines, Points, Raster, shades_of
from coop_search.formats.frames import Frames, style_of
from coop_search.study.drawing.plot import ramp_of

SIDE_UNITS = 8000  # coordinates are whole numbers of these, which keeps the page small


def write_page(frames: Frames, path: Path) -> None:
    scene = frames.scene
    west_m, south_m, east_m, north_m = scene.view_m
    scale = SIDE_UNITS / max(east_m - west_m, north_m - south_m)

    def flat(points_m: Any) -> list[int]:
        """x, y, x, y... from the top left."""
        units = (np.reshape(points_m, (-1, 2)) - (west_m, north_m)) * (scale, -scale)
        return units.round().astype(int).ravel().tolist()

    def content_of(layer: Layer) -> dict[str, Any]:
        contents: Any = frames.contents.get(layer.name)
        match layer:
            case Raster(box_m=(left_m, bottom_m, right_m, top_m)):
                shades = (255 * shades_of(np.array(contents), layer.top)).round().astype(np.uint8)
                return {
                    "box": flat([left_m, top_m, right_m, bottom_m]),
                    "shape": shades.shape[1:],
                    "shades": base64.b64encode(shades[:, ::-1].tobytes()).decode(),
                    "ramp": ramp_of(layer)(np.arange(256), bytes=True).tolist(),
                }
            case Lines():
                return {"frames": [list(map(flat, lines_m)) for lines_m in contents]}
            case Points():
                return {"frames": list(map(flat, contents))}
            case Labels():
                return {"frames": [[[*flat(each[:2]), each.text] for each in labels] for labels in contents]}
        return {}

    vehicles = [
        {
            "colour": vehicle_colour(index),
            "times": poses[:, 0].tolist(),
            "path": flat(poses[:, 1:3]),
            "headings": poses[:, 3].round(2).tolist(),
        }
        for index, poses in enumerate(scene.paths().values())
    ]
    is_empty = {name: not any(map(len, contents)) for name, contents in frames.contents.items()}
    data = {
        "title": scene.title,
        "size": flat([east_m, south_m]),
        "times": list(frames.times_s),
        "vehicles": vehicles,
        "layers": [
            style_of(layer) | content_of(layer) for layer in scene.layers if not is_empty.get(layer.name)
        ],
    }
    template = (files(__package__) / "page.html").read_text(encoding="utf-8")
    inert = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")  # so no text can end the script
    path.write_text(template.replace("DATA_GOES_HERE", inert), encoding="utf-8")
