"""The row of buttons under the map."""

import math
from collections.abc import Callable, Sequence
from functools import partial

from coop_search.core.orders import Kind
from coop_search.core.palette import INK, PAPER, TROUBLE
from coop_search.ros.operator.widgets import Action, Menu, Widget
from coop_search.ros.pace import Pace, Reply
from coop_search.ros.views import triangles
from coop_search.ros.views.page import MAP_LEFT, MAP_SIDE, MAP_TOP, Text
from coop_search.ros.views.styles import mesh

SPEEDS = (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, math.inf)
TOP, WIDTH, HEIGHT, GAP, SIZE = MAP_TOP + MAP_SIDE + 22, 105, 30, 8, 15  # in pixels
HINT = "To give an order, choose Publish Point, click the map, and then click the pin."


def buttons(pace: Pace, vehicles: Sequence[str], give: Callable[..., Reply] | None) -> dict[str, Widget]:
    """Without `give`, the job takes no orders. The wall clock has no step and no speed."""
    row: dict[str, Action | Menu] = {"Resume": pace.resume} if pace.paused else {"Pause": pace.pause}
    if pace.can_step:
        row["Step"] = pace.step
        row[f"Speed {_times(pace.speed)}"] = {_times(each): partial(pace.set_speed, each) for each in SPEEDS}
    widgets = {}
    if give:
        choices = {"all": None} | {name: name for name in vehicles}
        for kind in (Kind.RECALL, Kind.RELEASE):
            row[kind.capitalize()] = {
                title: partial(give, kind=kind, vehicle=name) for title, name in choices.items()
            }
        widgets["hint"] = Widget([Text("hint", HINT, (MAP_LEFT, TOP + HEIGHT + 16), INK, SIZE, 2, False)])
    for place, (label, on_click) in enumerate(row.items()):
        widgets[label] = _button(label, MAP_LEFT + place * (WIDTH + GAP), on_click)
    return widgets


def _button(label: str, left: float, on_click: Action | Menu) -> Widget:
    plate = triangles.boxes((left, TOP, left + WIDTH, TOP + HEIGHT))
    words = Text(label, label, (left + WIDTH / 2, TOP + HEIGHT / 2), PAPER, SIZE, 2)
    return Widget([mesh(label, plate, TROUBLE if label == "Resume" else INK, 1), words], on_click)


def _times(speed: float) -> str:
    return "max" if math.isinf(speed) else f"{speed:.3g}x"
