"""orders.csv: every order of a mission, and what came of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from coop_search.core.orders import Order
from coop_search.formats.results import read_rows, write_table

ORDERS = "orders.csv"
COLUMNS = (
    "t",
    "number",
    "kind",
    "vehicle",
    "x",
    "y",
    "radius_m",
    "probability",
    "stay_s",
    "corners_m",
    "refusal",
    "heard_s",
)


@dataclass
class LoggedOrder:
    """An order, why it was refused if it was, and when the last vehicle acknowledged it."""

    order: Order
    refusal: str = ""
    heard_s: float | None = None


def write_order_log(path: Path, log: Sequence[LoggedOrder]) -> None:
    """A zone's corners are one text: x y x y and so on."""
    rows = [
        (
            *each.order[:2],
            str(each.order.kind),
            each.order.vehicle or None,
            *each.order[4:-1],
            " ".join(map(repr, each.order.corners_m.ravel().tolist())) or None,
            each.refusal or None,
            each.heard_s,
        )
        for each in log
    ]
    write_table(path, dict(zip(COLUMNS, zip(*rows, strict=True), strict=True)), decimals=9)


def read_order_log(path: Path) -> list[LoggedOrder]:
    log = []
    for (
        at_s,
        number,
        kind,
        vehicle,
        x_m,
        y_m,
        radius_m,
        probability,
        stay_s,
        corners,
        refusal,
        heard_s,
    ) in read_rows(path):
        corners_m = np.array((corners or "").split(), float).reshape(-1, 2)
        order = Order(at_s, number, kind, vehicle or "", x_m, y_m, radius_m, probability, stay_s, corners_m)
        log.append(LoggedOrder(order, refusal or "", heard_s))
    return log
