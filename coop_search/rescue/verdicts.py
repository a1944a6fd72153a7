"""The operator's orders to confirm or dismiss sightings. The latest order about a place holds."""

import math
from collections.abc import Iterable, Sequence

from coop_search.core.orders import OPERATOR, VERDICTS, Kind, StandingOrders
from coop_search.rescue.messages import Sighting

CONFIRMED_PROBABILITY = 0.999


def is_dismissed(orders: StandingOrders, place_m: Sequence[float]) -> bool:
    about = [each for each in orders.of(*VERDICTS) if math.dist(each.place_m, place_m) <= each.radius_m]
    return bool(about) and about[-1].kind == Kind.DISMISS


def standing_finds(orders: StandingOrders, finds: Iterable[Sighting]) -> dict[str, Sighting]:
    """These finds and the operator's own, by name, without those that are dismissed."""
    confirmed = (
        Sighting(
            f"{OPERATOR} {each.number}", each.at_s, *each.place_m, each.radius_m, CONFIRMED_PROBABILITY, True
        )
        for each in orders.of(Kind.CONFIRM)
    )
    return {each.name: each for each in (*finds, *confirmed) if not is_dismissed(orders, each.place_m)}
