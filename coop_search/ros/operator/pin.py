"""The pin that Publish Point drops on the map, with its menu of orders."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from coop_search.core.orders import Kind
from coop_search.core.palette import OPERATOR, PAPER
from coop_search.core.scene import CIRCLE
from coop_search.core.settings import Point
from coop_search.jobs.operator.rules import OrderRules
from coop_search.ros.operator.widgets import Action, Menu, Widget
from coop_search.ros.pace import Reply
from coop_search.ros.views import triangles
from coop_search.ros.views.page import Page, Part, Text
from coop_search.ros.views.styles import mesh

LEVEL, RADIUS = 70, 13  # above every layer and label; in pixels
SIZES = (0.2, 0.5, 1, 2, 4)  # of circles, as shares of the default
CIRCLES = {
    Kind.LIKELY: "More likely within",
    Kind.CLEARED: "Cleared within",
    Kind.NO_FLY: "No-fly zone within",
}
AT_PLACE = {Kind.LIFT: "Lift this zone", Kind.CONFIRM: "Confirm this find", Kind.DISMISS: "Dismiss this find"}


class Pin:
    """It stays until an order is given from it. While a zone is being drawn, each new pin is a corner."""

    def __init__(self, page: Page, rules: OrderRules, give: Callable[..., Reply]) -> None:
        self._page, self._rules, self._give = page, rules, give
        self._places_m: list[Point] = []
        self._is_drawing, self._drops = False, 0

    def drop(self, place_m: Point) -> None:
        self._places_m = [*self._places_m, place_m] if self._is_drawing else [place_m]
        self._drops += 1

    def widgets(self) -> dict[str, Widget]:
        if not self._places_m:
            return {}
        points = self._page.pixels(np.array(self._places_m))
        parts: list[Part] = [
            mesh("pin", triangles.fills([points[-1] + (RADIUS + 2) * CIRCLE]), PAPER, LEVEL),
            mesh("pin", triangles.fills([points[-1] + RADIUS * CIRCLE]), OPERATOR, LEVEL + 1),
            Text(
                "pin", str(len(points)) if self._is_drawing else "?", tuple(points[-1]), PAPER, 17, LEVEL + 2
            ),
        ]
        if len(points) > 1:
            parts.append(
                mesh("pin", triangles.strokes([np.vstack([points, points[0]])], 2), OPERATOR, LEVEL - 1)
            )
        menu = self._zone_menu() if self._is_drawing else self._place_menu()
        name = f"{'corner' if self._is_drawing else 'pin'} {self._drops}"
        return {name: Widget(parts, {**menu, "Cancel": self._remove})}

    def _place_menu(self) -> Menu:
        rules, order = self._rules, partial(self._order, place_m=self._places_m[-1])
        vehicles = {"the nearest free vehicle": None} | {name: name for name in rules.run.watch.vehicles}
        menu: dict[str, Action | Menu] = {
            "Look here with": {title: order(Kind.LOOK, vehicle=name) for title, name in vehicles.items()}
        }
        radii_m = [float(f"{size * rules.radius_m:.3g}") for size in SIZES]
        for kind in (each for each in CIRCLES if each in rules.kinds):
            menu[CIRCLES[kind]] = {f"{radius_m:g} m": order(kind, radius_m=radius_m) for radius_m in radii_m}
        if Kind.NO_FLY in rules.kinds:
            menu["Draw a no-fly zone from here"] = self._start_drawing
        return menu | {title: order(kind) for kind, title in AT_PLACE.items() if kind in rules.kinds}

    def _zone_menu(self) -> Menu:
        if len(self._places_m) < 3:
            return {"Add corners with Publish Point": lambda: None}
        return {"Close this no-fly zone": self._order(Kind.NO_FLY, corners_m=self._places_m)}

    def _order(self, kind: Kind, **settings: Any) -> Action:
        def give() -> None:
            self._remove()
            self._give(kind=kind, **settings)

        return give

    def _start_drawing(self) -> None:
        self._is_drawing = True

    def _remove(self) -> None:
        self._places_m, self._is_drawing = [], False
