"""Made-up towns on which `forecast` is developed, so that the real maps stay unseen until the report."""

import math
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from coop_search.models.site.earth import to_degrees
from coop_search.models.site.settings import Origin


class Town(NamedTuple):
    """A street grid, turned and bent. Two roads cross the map, and the rest keep to the districts."""

    side_m: float
    block_m: float
    turn_deg: float
    bend_m: float
    districts_m: tuple[tuple[float, float, float], ...]  # x, y and radius
    highway: str
    vehicles: int


TOWNS = {
    "valley": Town(5000, 270, 28, 130, ((700, -800, 1900), (-1200, 1300, 900)), "trunk", 190),
    "villages": Town(
        5000, 230, -8, 220, ((-1400, -1200, 950), (1300, 100, 1200), (-900, 1500, 700)), "primary", 160
    ),
    "old_town": Town(1800, 120, 15, 45, ((0, 0, 800), (600, 500, 400)), "secondary", 150),
}


def write_map(town: Town, path: Path) -> None:
    random = np.random.default_rng(0)
    half = math.ceil(0.75 * town.side_m / town.block_m)
    steps = np.arange(-2 * half, 2 * half + 1)  # a point at every junction, and one between
    plain = (steps[:, None] + 1j * steps) * town.block_m / 2
    waves = plain * 9 / town.side_m
    bent = plain + town.bend_m * (np.sin(waves.imag + 1) + 1j * np.sin(1.3 * waves.real))
    places = bent * np.exp(1j * math.radians(town.turn_deg))
    on_map = np.maximum(abs(places.real), abs(places.imag)) < town.side_m / 2
    built_up = np.any([abs(places - complex(x, y)) < radius for x, y, radius in town.districts_m], axis=0)

    numbers, ways = np.arange(places.size).reshape(places.shape), []
    for axis, lines in enumerate((numbers, numbers.T)):
        for street, line in zip(range(-half, half + 1), lines[::2], strict=True):
            kept = on_map.ravel()[line]
            if street == (1 if axis else -4):
                kind = town.highway if axis else "secondary"
            else:
                kind = ("secondary", "residential", "residential", "tertiary", "residential")[street % 5]
                kept &= built_up.ravel()[line] & ((kind != "residential") | (random.random(len(line)) > 0.12))
            runs = [list(run) for is_kept, run in groupby(range(len(line)), kept.__getitem__) if is_kept]
            ways += [(kind, line[run]) for run in runs if len(run) > 2]

    points_m = np.column_stack([places.real.ravel(), places.imag.ravel()])
    degrees = to_degrees(Origin(latitude_deg=0, longitude_deg=0), points_m)
    used = np.unique(np.concatenate([line for _, line in ways]))
    rows = [
        f'<node id="{node + 1}" lon="{degrees[node, 0]:.7f}" lat="{degrees[node, 1]:.7f}"/>' for node in used
    ]
    for number, (kind, line) in enumerate(ways, 1):
        references = "".join(f'<nd ref="{node + 1}"/>' for node in line)
        rows.append(f'<way id="{number}">{references}<tag k="highway" v="{kind}"/></way>')
    path.write_text("\n".join(['<osm version="0.6">', *rows, "</osm>"]), encoding="utf-8")
