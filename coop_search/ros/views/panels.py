"""What stands around the map: the title above it, the legend to its left, and the team to its right."""

import textwrap
from collections.abc import Collection, Mapping

import numpy as np

from coop_search.core.legend import LegendEntry, legend_entries, scale_bar
from coop_search.core.palette import INK, PAPER, ROAD, TROUBLE, UNSEARCHED, vehicle_colour
from coop_search.core.scene import Lines, Points, Raster, Scene, VehicleState, arrow
from coop_search.ros.views import triangles
from coop_search.ros.views.page import (
    HEIGHT,
    LETTER_WIDTH,
    MAP_LEFT,
    MAP_SIDE,
    MAP_TOP,
    WIDTH,
    Page,
    Part,
    Text,
    shortened,
    width_of,
)
from coop_search.ros.views.styles import SHADES, line_meshes, mesh, point_mesh, raster_mesh

MARGIN, ROW, SIZE = 15, 22, 15
TEAM_LEFT, TEAM_RIGHT = MAP_LEFT + MAP_SIDE + 25, WIDTH - MARGIN
COLUMNS = {"Team": 24, "Battery": 98, "Height": 178, "Heard": 232, "State": 282}  # from TEAM_LEFT
TEAM_ROWS = 21
RAMP_WIDTH = 170
TITLE = "title"


def title(scene: Scene, status: str, is_over: bool) -> list[Part]:
    """At the end it turns into a dark banner, with the verdict. A warning under it shows if it expires."""
    heading, ink = (f"Mission over: {scene.title}", PAPER) if is_over else (scene.title, INK)
    size = min(24, (WIDTH - 4 * MARGIN) / width_of(status or " ", 1))
    return [
        _plate("no news", (MARGIN + 2, 8, WIDTH - MARGIN - 2, 66), TROUBLE),
        Text(
            "no news", "NO NEWS FROM THE RECORDER: this picture is out of date", (WIDTH / 2, 37), PAPER, 24, 2
        ),
        _plate(TITLE, (MARGIN, 6, WIDTH - MARGIN, 68), INK if is_over else UNSEARCHED, 10),
        Text(TITLE, heading, (WIDTH / 2, 21), ink, 17, 12),
        Text(TITLE, status, (WIDTH / 2, 47), ink, size, 12),
    ]


def legend(scene: Scene, drawn: Collection[str], tops: Mapping[str, float]) -> list[Part]:
    """Of the layers that are drawn, with the scale at its foot. The team's list explains the vehicles."""
    parts, y = list[Part](), MAP_TOP + ROW / 2
    for entry in legend_entries(scene, [layer for layer in scene.layers if layer.name in drawn]):
        if isinstance(entry.layer, Raster) and entry.layer.quantity:
            parts += _ramp(entry.layer, tops[entry.text], y)
            y += 3.8 * ROW
        elif entry.symbol != "vehicle":
            parts += [*_symbol(entry, y), _words("legend", entry.text, MARGIN + 34, y)]
            y += ROW + 2
    bar = scale_bar(scene.side_m)
    right, y = MARGIN + bar.length_m / Page.of(scene).pixel_m, max(y + ROW, MAP_TOP + MAP_SIDE)
    line = np.array([(MARGIN, y - 6), (MARGIN, y), (right, y), (right, y - 6)])
    return [
        *parts,
        mesh("scale", triangles.strokes([line], 2), INK, 1),
        Text("scale", bar.text, ((MARGIN + right) / 2, y - 13), INK, SIZE, 2),
    ]


def _symbol(entry: LegendEntry, y: float) -> list[Part]:
    left, right, layer = MARGIN, MARGIN + 24, entry.layer
    box = np.array([(left, y - 7), (right, y - 7), (right, y + 7), (left, y + 7), (left, y - 7)])
    if isinstance(layer, Points):
        return [point_mesh(layer, np.array([[(left + right) / 2, y]]), 1)]
    if isinstance(layer, Lines):
        return [
            *line_meshes(layer, [box if layer.filled else np.array([(left, y), (right, y)])], layer.colour, 1)
        ]
    return [mesh(layer.name, triangles.fills([box]), layer.colour, 1)]


def _ramp(layer: Raster, top: float, y: float) -> list[Part]:
    """The shade grows with the square root, so the middle stands for a quarter of the top."""
    corners = np.array([(MARGIN, y + 1.6 * ROW), (MARGIN + RAMP_WIDTH, y + 2.1 * ROW)])
    return [
        _words("legend", layer.name, MARGIN, y),
        _words("legend", layer.quantity, MARGIN, y + 0.85 * ROW, size=13),
        raster_mesh(layer, np.linspace(0, 1, SHADES + 1)[None] ** 2, 1.0, corners, 1),
        *(
            Text(
                "legend",
                f"{top * share**2:.3g}{'+' * (share == 1)}",
                (MARGIN + 4 + share * RAMP_WIDTH, y + 2.6 * ROW),
                INK,
                13,
                2,
            )
            for share in (0, 0.5, 1)
        ),
    ]


def team(scene: Scene, is_over: bool = False) -> list[Part]:
    """A row for each vehicle, and under them the notices. If rows are short, those in trouble come first."""
    states, heights_m, y = scene.team(), scene.heights_m(), MAP_TOP + ROW / 2
    rows = list(enumerate(states.items()))
    if sum(1 + bool(state.trouble) for state in states.values()) > TEAM_ROWS:
        rows.sort(key=lambda row: not row[1][1].trouble)
    headings = {
        "Battery": "Battery" * any(state.charge is not None for state in states.values()),
        "Height": "Height" * bool(heights_m),
        "State": "Last reported state" if is_over else "State",
    }
    parts = [
        _words("team", headings.get(name, name), TEAM_LEFT + x, y, size=13)
        for name, x in COLUMNS.items()
        if rows
    ]
    for shown, (index, (name, state)) in enumerate(rows):
        y += ROW
        if y > MAP_TOP + (TEAM_ROWS + 1) * ROW:
            troubled = sum(bool(state.trouble) for _, (_, state) in rows[shown:])
            more = f"{len(rows) - shown} more, {troubled} in trouble"
            parts.append(_words("team", more, TEAM_LEFT, y, TROUBLE if troubled else INK))
            break
        parts += _row(name, vehicle_colour(index), state, heights_m.get(name), y)
        y += ROW * bool(state.trouble)
    return parts + _notices(scene, y + 1.5 * ROW)


def _row(name: str, colour: str, state: VehicleState, height_m: float | None, y: float) -> list[Part]:
    """One in trouble is white on red, and has a second line."""
    ink, left = PAPER if state.trouble else INK, TEAM_LEFT + COLUMNS["Battery"]
    cells = {
        "Team": name,
        "Height": "" if height_m is None else f"{max(height_m, 0):.0f} m",
        "Heard": f"{state.age_s:.0f} s" if state.age_s < 100 else f"{state.age_s / 60:.0f} min",
        "State": shortened(state.activity, 26),
    }
    parts = [_words(name, text, TEAM_LEFT + COLUMNS[column], y, ink) for column, text in cells.items()]
    parts.append(mesh(name, triangles.fills([arrow(np.array([TEAM_LEFT + 9, y]), 0, 0.9)]), colour, 2))
    if state.charge is not None:
        parts += [
            _plate(name, (left, y - 5, left + 30, y + 5), ROAD, 2),
            _plate(name, (left, y - 5, left + 30 * state.charge, y + 5), INK, 3),
            _words(name, f"{state.charge:.0%}", left + 35, y, ink),
        ]
    if state.trouble:
        parts += [
            _plate(name, (TEAM_LEFT + 20, y - ROW / 2 + 1, TEAM_RIGHT, y + 1.5 * ROW - 1), TROUBLE),
            _words(name, shortened(f"! {state.trouble}", 62), TEAM_LEFT + COLUMNS["Team"], y + ROW, ink),
        ]
    return parts


def _notices(scene: Scene, y: float) -> list[Part]:
    """The newest first, as many as there is room for."""
    parts, letters = list[Part](), int((TEAM_RIGHT - TEAM_LEFT) / (0.9 * LETTER_WIDTH * SIZE))
    for notice in reversed(scene.notices()):
        lines = textwrap.wrap(notice.text, letters, max_lines=4, placeholder="...")
        bottom = y + len(lines) * (SIZE + 2) + 6
        if bottom > HEIGHT:
            break
        ink, plate = (PAPER, TROUBLE) if notice.is_warning else (INK, UNSEARCHED)
        parts.append(_plate("notices", (TEAM_LEFT, y, TEAM_RIGHT, bottom), plate))
        parts += [
            _words("notices", line, TEAM_LEFT + 6, y + 3 + (row + 0.5) * (SIZE + 2), ink)
            for row, line in enumerate(lines)
        ]
        y = bottom + 4
    return parts


def _plate(name: str, box: tuple[float, float, float, float], colour: str, level: float = 1) -> Part:
    return mesh(name, triangles.boxes(box), colour, level)


def _words(name: str, text: str, x: float, y: float, colour: str = INK, size: float = SIZE) -> Part:
    return Text(name, text, (x, y), colour, size, 4, centred=False)
