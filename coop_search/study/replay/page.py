"""replay.html: one file that needs nothing else."""

import base64
import json
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.study.palette import vehicle_colour
from coop_search.study.replay.show import STYLES, Show

WIDTH_UNITS = (
    8000  # coordinates are whole numbers of these across the longer side, which keeps the page small
)
MAX_TRAIL_POINTS = 4000


def write_page(show: Show, path: Path) -> None:
    film, (west_m, south_m, east_m, north_m) = show.film, show.view_m
    scale = WIDTH_UNITS / max(east_m - west_m, north_m - south_m)

    def flat(points_m: Floats) -> list[int | None]:
        """x, y, x, y... from the top left, with null for a gap in a line."""
        units = np.round((points_m - (west_m, north_m)) * (scale, -scale)).ravel().tolist()
        return [int(unit) if unit == unit else None for unit in units]

    def layer(kind: str, name: str, **content: Any) -> dict[str, Any]:
        return {"kind": kind, "name": name, **STYLES[name]._asdict(), **content}

    def vehicle(index: int, name: str) -> dict[str, Any]:
        poses = show.poses[name][:: -(len(show.poses[name]) // MAX_TRAIL_POINTS + 1)][::-1]
        return {
            "colour": vehicle_colour(index),
            "radius": film.radii_m[name] * scale,
            "times": poses[:, 0].tolist(),
            "path": flat(poses[:, 1:3]),
            "headings": poses[:, 3].round(2).tolist(),
        }

    box = flat(film.map_extent_m[[0, 3, 2, 1]].reshape(2, 2))
    data = {
        "title": show.title,
        "size": flat(np.array([[east_m, south_m]])),
        "times": film.times_s.tolist(),
        "vehicles": [vehicle(index, name) for index, name in enumerate(film.radii_m)],
        "layers": [
            *(
                layer(
                    "map",
                    name,
                    box=box,
                    shape=maps.shape[1:],
                    shades=base64.b64encode(maps[:, ::-1].tobytes()).decode(),
                )
                for name, maps in film.maps.items()
            ),
            *(
                layer("lines", name, points=flat(lines_m))
                for name, lines_m in film.lines_m.items()
                if len(lines_m)
            ),
            *(
                layer("points", name, frames=list(map(flat, frames)))
                for name, frames in film.points_m.items()
            ),
            layer("paths", "paths"),
            layer("vehicles", "vehicles"),
        ],
    }
    template = (files(__package__) / "page.html").read_text(encoding="utf-8")
    inert = json.dumps(data, separators=(",", ":")).replace(
        "<", "\\u003c"
    )  # so that no text can end the script
    path.write_text(template.replace("DATA_GOES_HERE", inert), encoding="utf-8")
