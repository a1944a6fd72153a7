"""No-fly zones that are added in flight."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Generic, TypeVar

import shapely
from shapely.geometry.base import BaseGeometry

from coop_search.core.orders import Order
from coop_search.flying.briefing import FlightBriefing
from coop_search.models.motion.fence import Fence
from coop_search.models.site.area import Area

AnyBriefing = TypeVar("AnyBriefing", bound=FlightBriefing)


def shape_of(zones: Iterable[Order]) -> BaseGeometry:
    return shapely.union_all([shapely.make_valid(shapely.Polygon(zone.corners_m)) for zone in zones])


def with_zones(briefing: AnyBriefing, zones: BaseGeometry) -> AnyBriefing:
    """The briefing as it would be had these zones been in the scenario. Its grid stays the same."""
    if zones.is_empty:
        return briefing
    areas = {briefing.area, *(uav.airspace for uav in briefing.team.values())}
    cut = {area: Area(area.shape.difference(zones), [area.no_fly, zones]) for area in areas}
    team = {
        name: replace(
            uav, airspace=cut[uav.airspace], fence=Fence.around(cut[uav.airspace], uav.fence.margin_m, 0.0)
        )
        for name, uav in briefing.team.items()
    }
    return replace(briefing, site=replace(briefing.site, area=cut[briefing.area]), team=team)


class ZonedBriefing(Generic[AnyBriefing]):
    """A briefing that follows the operator's zones."""

    def __init__(self, briefing: AnyBriefing) -> None:
        self.first = self.present = briefing
        self.zones: BaseGeometry = shapely.Polygon()
        self._keys: list[object] = []

    def follow(self, zones: tuple[Order, ...]) -> bool:
        """Whether they have changed."""
        if (keys := [zone.key for zone in zones]) == self._keys:
            return False
        self._keys, self.zones = list(keys), shape_of(zones)
        self.present = with_zones(self.first, self.zones)
        return True
