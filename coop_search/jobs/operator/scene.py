"""What orders look like, in any job's scene."""

from dataclasses import replace
from typing import Any

import numpy as np

from coop_search.core import palette
from coop_search.core.arrays import Floats
from coop_search.core.operator_link import RECALLED
from coop_search.core.orders import MARKS, VERDICTS, Kind, Order
from coop_search.core.scene import CIRCLE, Label, Labels, Lines, Notice, Points, Scene, Vehicles, VehicleState
from coop_search.formats.order_log import LoggedOrder
from coop_search.jobs.operator.desk import OrderDesk
from coop_search.jobs.operator.watch import SILENT, TeamWatch

NOTICES = 6
WORDS: dict[str, str] = {
    Kind.LOOK: "look",
    Kind.LIKELY: "more likely",
    Kind.CLEARED: "cleared",
    Kind.NO_FLY: "no-fly zone",
    Kind.LIFT: "lift the zone",
    Kind.RECALL: "recall",
    Kind.RELEASE: "release",
    Kind.CONFIRM: "confirmed",
    Kind.DISMISS: "dismissed",
}


def with_operator_layers(scene: Scene, desk: OrderDesk, watch: TeamWatch) -> Scene:
    """The scene with the team's state, the orders in force, and the latest answers."""
    standing = desk.standing

    def places() -> list[Order]:
        looks = (each for each in standing.destinations.values() if each.kind == Kind.LOOK)
        return [*looks, *standing.of(*VERDICTS)]

    def labels() -> list[Label]:
        if not standing.orders:
            return []
        return [
            Label(*_middle_m(each), _title(each))
            for each in (*standing.zones, *standing.of(*MARKS), *places())
        ]

    def shown(name: str, state: VehicleState) -> VehicleState:
        is_recalled = name in standing.recalled and state.activity != RECALLED
        activity = f"{RECALLED}, {state.activity}" if is_recalled else state.activity
        return state._replace(activity=f"last: {activity}" if state.trouble == SILENT else activity)

    marked: dict[str, Any] = {"colour": palette.OPERATOR, "topic": "orders"}
    layers = (
        Lines(
            "added no-fly zones",
            lambda: [_closed(each.corners_m) for each in standing.zones],
            colour=palette.NO_FLY,
            width_px=2.5,
            filled=True,
            topic="orders",
        ),
        Lines(
            "marks",
            lambda: [each.place_m + each.radius_m * CIRCLE for each in standing.of(*MARKS)],
            width_px=2,
            dashed=True,
            **marked,
        ),
        Points(
            "ordered places",
            lambda: np.reshape([each.place_m for each in places()], (-1, 2)),
            radius_px=6,
            hollow=True,
            shape="square",
            **marked,
        ),
        Labels("orders", labels, **marked),
    )
    names = tuple(layer.name for layer in layers)
    below = next(
        (rank for rank, layer in enumerate(scene.layers) if isinstance(layer, Vehicles)), len(scene.layers)
    )
    return replace(
        scene,
        layers=(*scene.layers[:below], *layers, *scene.layers[below:]),
        panels=tuple(
            panel._replace(layers=panel.layers + names * ("paths" in panel.layers)) for panel in scene.panels
        ),
        team=lambda: {name: shown(name, state) for name, state in watch.team().items()},
        notices=lambda: notices_of(desk),
    )


def notices_of(desk: OrderDesk) -> list[Notice]:
    rejections = [Notice(desk.rejection, is_warning=True)] * bool(desk.rejection)
    return [*(notice_of(desk, each) for each in desk.log[-NOTICES:]), *rejections][-NOTICES:]


def notice_of(desk: OrderDesk, logged: LoggedOrder) -> Notice:
    order = logged.order
    if logged.refusal:
        return Notice(f"{_title(order)}: refused, {logged.refusal}", is_warning=True)
    if logged.heard_s is None:
        return Notice(f"{_title(order)}: sent, waiting for {', '.join(desk.awaited(order)) or 'the team'}")
    return Notice(f"{_title(order)}: {'done' if desk.standing.is_done(order) else 'acknowledged'}")


def _title(order: Order) -> str:
    return f"#{order.number} {WORDS[order.kind]} {order.vehicle}".strip()


def _middle_m(order: Order) -> tuple[float, float]:
    x_m, y_m = order.corners_m.mean(axis=0).tolist() if len(order.corners_m) else order.place_m
    return x_m, y_m


def _closed(corners_m: Floats) -> Floats:
    return np.vstack([corners_m, corners_m[:1]])
