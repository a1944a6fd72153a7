"""Which orders a job takes, what they leave to a default, and when they are refused."""

import math
from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.messages import Odometry
from coop_search.core.order_settings import USES, OrderSettings
from coop_search.core.orders import Kind, Order, StandingOrders
from coop_search.jobs.operator.watch import TeamWatch
from coop_search.models.site.earth import to_metres

RADIUS_SHARE = 0.05  # of the area's longer side
PROBABILITIES: dict[str, float] = {Kind.LIKELY: 0.5, Kind.CLEARED: 0.9}


class UnsafeOrderError(Exception):
    """Its text is the reason for the refusal."""


class Observed(Protocol):
    """What the rules read of the recorder. None of it is the simulator's alone to know."""

    states: dict[str, Odometry]
    watch: TeamWatch
    complete: bool

    def poses(self) -> Mapping[str, Floats]: ...


class OrderRules:
    """The rules that hold in every job. A job names the `kinds` that it takes, and adds its own."""

    kinds: tuple[Kind, ...] = ()

    def __init__(self, briefing: Any, run: Observed) -> None:
        self.briefing, self.run = briefing, run
        self.stay_s = 30.0

    @property
    def radius_m(self) -> float:
        """Of a circle, by default."""
        west_m, south_m, east_m, north_m = self.briefing.bounds_m
        return float(f"{RADIUS_SHARE * max(east_m - west_m, north_m - south_m):.2g}")

    def fault_in(self, given: OrderSettings) -> str:
        """What is wrong with an order, whenever it is given."""
        vehicles = self.run.watch.vehicles
        if given.kind not in self.kinds:
            others = f"; use {', '.join(self.kinds)}" if self.kinds else ""
            return f"this job takes no {given.kind} order{others}"
        if given.vehicle and given.vehicle not in vehicles:
            return f"{given.vehicle} is no vehicle of the team; use {', '.join(vehicles)}"
        if (given.place or given.corners) and not getattr(self.briefing, "origin", None):
            return "the area is not georeferenced; give metres, in place_m or corners_m"
        return ""

    def drafts(self, given: OrderSettings, standing: StandingOrders) -> list[Order]:
        """In metres and with the defaults, but with no time or number. An order to all becomes one each."""
        uses, corners_m = USES[given.kind], self._in_metres(given.corners_m, given.corners)
        places_m = self._in_metres(given.place_m, given.place)
        x_m, y_m = places_m[0].tolist() if len(places_m) else (0.0, 0.0)
        order = Order(
            0.0,
            0,
            given.kind,
            given.vehicle or "",
            x_m,
            y_m,
            radius_m=given.radius_m or self.radius_m * ("radius_m" in uses and not len(corners_m)),
            probability=given.probability or PROBABILITIES.get(given.kind, 0.0),
            stay_s=self.stay_s * ("stay_s" in uses) if given.stay_s is None else given.stay_s,
            corners_m=corners_m,
        )
        if given.kind in (Kind.RECALL, Kind.RELEASE) and not given.vehicle:
            held = sorted(standing.destinations) if order.kind == Kind.RELEASE else []
            return [order._replace(vehicle=name) for name in held or self.run.watch.vehicles]
        return [order]

    def settled(self, order: Order, standing: StandingOrders) -> Order:
        """The order as the team is to get it. Raises UnsafeOrderError."""
        name = order.vehicle
        if order.kind == Kind.LOOK:
            return self._settled_look(order, standing)
        if order.kind == Kind.RECALL:
            self._check_located(name)
            x_m, y_m = self.home_m(name)
            return order._replace(x_m=x_m, y_m=y_m)
        if order.kind == Kind.RELEASE and name not in standing.destinations:
            raise UnsafeOrderError(f"{name} is neither recalled nor sent to look")
        return order

    def home_m(self, name: str) -> tuple[float, float]:
        """Where a recall leads: by default, to where the vehicle was first heard."""
        x_m, y_m = self.run.poses()[name][0, 1:3].tolist()
        return x_m, y_m

    def reachable_look(self, look: Order, standing: StandingOrders) -> Order:
        """The look, moved if its vehicle needs that. Raises UnsafeOrderError."""
        return look

    def _settled_look(self, order: Order, standing: StandingOrders) -> Order:
        """With no vehicle named, it goes to the nearest that can do it, and to a free one if possible."""
        states, watch, refusals = self.run.states, self.run.watch, []

        def rank(name: str) -> tuple[bool, float]:
            is_busy = name in standing.destinations or not watch.is_searching(name)
            return is_busy, math.dist(states[name].position_m[:2], order.place_m)

        for name in [order.vehicle] if order.vehicle else sorted(sorted(states), key=rank):
            try:
                self._check_located(name)
                if name in standing.recalled:
                    raise UnsafeOrderError(f"{name} is recalled; release it first")
                if watch.is_drained(name):
                    raise UnsafeOrderError(f"{name}'s battery is too low")
                return self.reachable_look(order._replace(vehicle=name), standing)
            except UnsafeOrderError as refusal:
                refusals.append(refusal)
        raise refusals[0]

    def _check_located(self, name: str) -> None:
        if name not in self.run.states:
            raise UnsafeOrderError(f"{name} has not reported its position yet")

    def _in_metres(self, points_m: Any, latitudes_longitudes: Any) -> Floats:
        if latitudes_longitudes:
            return to_metres(self.briefing.origin, np.reshape(latitudes_longitudes, (-1, 2))[:, ::-1])
        return np.reshape(np.array(points_m or (), float), (-1, 2))
