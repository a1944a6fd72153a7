"""A schematic of Chatsworth, California, as an OpenStreetMap file, in metres from the centre."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import shapely

from coop_search.models.site.earth import to_degrees
from coop_search.world.chatsworth import CHATSWORTH

Line = list[tuple[float, float]]

EDGE_M = 2480
FREEWAY: Line = [
    (-EDGE_M, 850),
    (-1500, 1000),
    (-800, 1330),
    (-300, 1400),
    (300, 1270),
    (1100, 950),
    (EDGE_M, 950),
]
INTERCHANGES_X_M = (-200, 1200)
CARRIAGEWAY_OFFSET_M = 12
RAMP_LENGTH_M = 350
RAMP_OFFSET_M = 90


def _east(y_m: float, from_m: float, to_m: float) -> Line:
    return [(from_m, y_m), (to_m, y_m)]


def _north(x_m: float, from_m: float, to_m: float) -> Line:
    return [(x_m, from_m), (x_m, to_m)]


STREETS: dict[str, list[Line]] = {
    "primary": [
        [(-300, -2450), (-300, 550), (-200, 800), (-200, 1550)],
        [(1300, -2450), (1300, 550), (1200, 750), (1200, 1350)],
        _east(-850, -300, EDGE_M),
    ],
    "secondary": [
        _north(500, -2450, 350),
        [(2100, -2450), (2100, 550), (2000, 750), (2000, EDGE_M)],
        *(_east(y_m, -300, EDGE_M) for y_m in (-50, -1650, -2450)),
    ],
    "tertiary": [
        *(_north(x_m, -2450, 350) for x_m in (100, 900, 1700)),
        *(_east(y_m, -300, EDGE_M) for y_m in (350, -450, -1250, -2050)),
        [(-200, 800), (-700, 650), (-1100, 780), (-1600, 560), (-2000, 640), (-EDGE_M, 450)],
        [(-200, 1550), (100, 1750), (400, 1700)],
        _east(1350, 1200, EDGE_M),
    ],
    "residential": [
        *(_east(y_m, -1500, -300) for y_m in range(-450, -2451, -400)),
        *(_north(x_m, -2450, -450) for x_m in (-700, -1100, -1500)),
        *(_east(y_m, 1200, EDGE_M) for y_m in (1700, 2050, 2400)),
        *(_north(x_m, 1350, 2400) for x_m in (1200, 1600, 2350)),
    ],
}


def write_schematic(path: Path) -> None:
    nodes: dict[tuple[float, float], int] = {}
    ways = []
    for number, (kind, line) in enumerate(_roads(), 1):
        references = "".join(f'<nd ref="{nodes.setdefault(point, len(nodes) + 1)}"/>' for point in line)
        ways.append(f'<way id="{number}">{references}<tag k="highway" v="{kind}"/></way>')
    degrees = to_degrees(CHATSWORTH, np.array(list(nodes)))
    rows = [
        f'<node id="{number}" lon="{lon:.7f}" lat="{lat:.7f}"/>'
        for number, (lon, lat) in enumerate(degrees, 1)
    ]
    path.write_text("\n".join(['<osm version="0.6">', *rows, *ways, "</osm>"]), encoding="utf-8")


def _roads() -> Iterator[tuple[str, Line]]:
    """Streets share a point wherever they cross. The freeway bridges them, and meets only its ramps."""
    motorways = [road for side in (-1, 1) for road in _carriageway(side)]
    streets = [(kind, shapely.LineString(line)) for kind, lines in STREETS.items() for line in lines]
    corners = shapely.get_coordinates(shapely.union_all([street for _, street in streets])).tolist()
    points = shapely.points(sorted({*map(tuple, corners), *(p for _, line in motorways for p in line)}))
    for kind, street in streets:
        met = sorted(points[shapely.dwithin(street, points, 0.01)], key=street.project)
        yield kind, [(point.x, point.y) for point in met]
    yield from motorways


def _carriageway(side: int) -> Iterator[tuple[str, Line]]:
    """The northern (1) or southern (-1) half of the freeway, with the ramps of its diamond interchanges."""

    def beside(x_m: float, offset_m: float) -> tuple[float, float]:
        return x_m, round(np.interp(x_m, *np.transpose(FREEWAY))) + side * offset_m

    forks_m = [x_m + way * RAMP_LENGTH_M for x_m in INTERCHANGES_X_M for way in (-1, 1)]
    bends_m = sorted({*forks_m, *(x_m for x_m, _ in FREEWAY)}, reverse=side > 0)
    yield "motorway", [beside(x_m, CARRIAGEWAY_OFFSET_M) for x_m in bends_m]
    for x_m in INTERCHANGES_X_M:
        leave, join = (beside(x_m + way * RAMP_LENGTH_M, CARRIAGEWAY_OFFSET_M) for way in (side, -side))
        yield "motorway_link", [leave, beside(x_m, RAMP_OFFSET_M), join]
