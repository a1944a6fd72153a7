"""When an order to UAVs is safe."""

import math

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from coop_search.core.orders import MARKS, Kind, Order, StandingOrders
from coop_search.flying.briefing import FlightBriefing
from coop_search.flying.follower import Trip
from coop_search.flying.sortie import TIME_FACTOR
from coop_search.flying.zones import shape_of, with_zones
from coop_search.jobs.operator.rules import Observed, OrderRules, UnsafeOrderError
from coop_search.models.motion.flight import Flight
from coop_search.models.motion.route import Route
from coop_search.models.site.routes import nearest_router

CIRCLE_CORNERS = 16
MAX_ZONE_CORNERS = 500  # of all zones in force; routes around more would take too long to find in flight
HOME_SLACK_M = 1.0


class AerialRules(OrderRules):
    """A zone must leave each UAV room to turn, and a way home that its battery allows."""

    kinds: tuple[Kind, ...] = (Kind.LOOK, *MARKS, Kind.NO_FLY, Kind.LIFT, Kind.RECALL, Kind.RELEASE)
    briefing: FlightBriefing

    def __init__(self, briefing: FlightBriefing, run: Observed, heeds_marks: bool = True) -> None:
        super().__init__(briefing, run)
        self._heeds_marks = heeds_marks

    def settled(self, order: Order, standing: StandingOrders) -> Order:
        place = shapely.Point(order.place_m)
        if order.kind == Kind.NO_FLY:
            return self._settled_zone(order, standing)
        if order.kind == Kind.LIFT:
            if not (over := [zone for zone in standing.zones if shape_of([zone]).intersects(place)]):
                raise UnsafeOrderError("no zone was added there; the scenario's own zones cannot be lifted")
            return order._replace(corners_m=over[-1].corners_m)
        if order.kind in MARKS:
            if not self._heeds_marks:
                raise UnsafeOrderError("this strategy takes no notice of marks; send a UAV to look instead")
            if self.briefing.area.shape.distance(place) > order.radius_m:
                raise UnsafeOrderError("that is outside the search area")
        return super().settled(order, standing)

    def home_m(self, name: str) -> tuple[float, float]:
        base = self.briefing.team[name].base
        return base.home_m if base else super().home_m(name)

    def reachable_look(self, look: Order, standing: StandingOrders) -> Order:
        """A UAV may look into a zone from outside it."""
        briefing = with_zones(self.briefing, shape_of(standing.zones))
        uav = briefing.team[look.vehicle]
        trip = Trip(briefing, uav, np.array(look.place_m), Flight.posed(self.run.states[uav.name]))
        if math.dist(trip.goal_m, look.place_m) > uav.sensor.radius_m:
            raise UnsafeOrderError(f"{uav.name} cannot see that place from anywhere that it may fly")
        return look

    def _settled_zone(self, zone: Order, standing: StandingOrders) -> Order:
        if not len(zone.corners_m):  # a polygon that holds the circle
            angles = math.tau * np.arange(CIRCLE_CORNERS) / CIRCLE_CORNERS
            reach_m = zone.radius_m / math.cos(math.pi / CIRCLE_CORNERS)
            zone = zone._replace(
                corners_m=zone.place_m + reach_m * np.column_stack([np.cos(angles), np.sin(angles)])
            )
        outline = shapely.Polygon(zone.corners_m)
        if not outline.is_valid:
            raise UnsafeOrderError("its outline crosses itself or is a line; give the corners in order")
        if not outline.intersects(self.briefing.airspace):
            raise UnsafeOrderError("no UAV flies there, since it is outside the area")
        if sum(len(each.corners_m) for each in (*standing.zones, zone)) > MAX_ZONE_CORNERS:
            raise UnsafeOrderError(f"the zones would have over {MAX_ZONE_CORNERS} corners; lift one first")
        zones = shape_of([*standing.zones, zone])
        if any(zones.covers(shape) for shape in (self.briefing.area.shape, self.briefing.airspace)):
            raise UnsafeOrderError("it covers the whole area; recall the team instead")
        zoned = with_zones(self.briefing, zones)
        for name in zoned.team:
            self._check_room(zoned, zones, name)
        return zone

    def _check_room(self, zoned: FlightBriefing, zones: BaseGeometry, name: str) -> None:
        uav, state = zoned.team[name], self.run.states.get(name)
        routers, first_routers = zoned.airspace_of(uav), self.briefing.airspace_of(self.briefing.team[name])
        if state:
            own = nearest_router(first_routers, state.position_m[:2]).region
            routers = [each for each in routers if each.region.intersects(own)]
        if not routers:
            raise UnsafeOrderError(f"it leaves {name} no room to turn; make it smaller")
        if uav.base:
            home = shapely.Point(uav.base.home_m)
            routers = [nearest_router(routers, uav.base.home_m)]
            if (
                routers[0].region.distance(home)
                > min(each.region.distance(home) for each in first_routers) + HOME_SLACK_M
            ):
                raise UnsafeOrderError(f"it is over or too near {name}'s home")
        if state is None:
            return
        place = shapely.Point(state.position_m[:2])
        room = shapely.union_all([each.region for each in routers])
        if not zones.intersects(place) and zones.intersects(shapely.shortest_line(place, room)):
            raise UnsafeOrderError(
                f"it would shut {name} off from {'home' if uav.base else 'the area'}; send it elsewhere first"
            )
        if uav.base and (charge := self.run.watch.state_of(name).charge) is not None:
            route_m = Trip(zoned, uav, np.array(uav.base.home_m)).route_m(Flight.posed(state))
            usable_s = (charge - zoned.failsafe.low_battery / 2) * uav.base.endurance_s
            is_detour = not uav.airspace.shape.covers(shapely.LineString([place, home]))
            if is_detour and TIME_FACTOR * Route.through(route_m).length_m / uav.motion.speed_mps > usable_s:
                raise UnsafeOrderError(
                    f"{name}'s battery would not last the way home around it; recall it first"
                )
