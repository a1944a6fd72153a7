"""Which places the team has yet to take a reading near."""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.models.fields.samples import Samples
from coop_search.sources.briefing import SourceBriefing
from coop_search.sources.foresight import ring_of
from coop_search.sources.gathering import distances, travel

SPACING = 0.1  # of the places that stand for the whole area
RING, RIM = ring_of(4), ring_of(8)
RING_RADII, VISIT_RADII, DETOUR_RADII = 0.8, 0.5, 3.0
WIDEST_PLATEAU = 0.35  # saturated readings farther from a place belong to another source


def reachable(briefing: SourceBriefing, places: Floats) -> Floats:
    """The nearest places that a robot can drive to."""
    places = np.clip(places, 0, briefing.extent)
    return (
        briefing.to_sides(briefing.floor.nearest_m(briefing.to_metres(places))) if briefing.floor else places
    )


def unvisited_round(briefing: SourceBriefing, centre: Floats, visited: Floats) -> Floats:
    """Those sides of a place that have no reading yet, leaving out any that take a long detour."""
    radius = briefing.stop_radius
    ring = reachable(briefing, centre + RING_RADII * radius * RING)
    ring = ring[distances(ring, visited).min(1) > VISIT_RADII * radius]
    return ring[travel(briefing, ring, centre) < DETOUR_RADII * radius] if len(ring) else ring


def plateau_radius(centre: Floats, samples: Samples) -> float:
    """How far from a place the sensors have saturated."""
    ranges = np.hypot(samples.x - centre[0], samples.y - centre[1])
    return float(ranges[samples.saturated & (ranges < WIDEST_PLATEAU)].max(initial=0))


def unvisited_rim(briefing: SourceBriefing, centre: Floats, radius: float, samples: Samples) -> Floats:
    """Those sides of a wider circle that have no reading yet, other than saturated ones."""
    places, beyond = np.column_stack([samples.x, samples.y]), briefing.stop_radius / 2
    ranges, sides = np.hypot(*(places - centre).T), ((places - centre) @ RIM.T).argmax(1)
    telling = ~samples.saturated & (radius / 2 < ranges) & (ranges < radius + 3 * beyond)
    open_sides = ~np.isin(np.arange(len(RIM)), sides[telling])
    rim = reachable(briefing, centre + (radius + beyond) * RIM[open_sides])
    rim = rim[distances(rim, places).min(1) > beyond / 2]
    return rim[travel(briefing, rim, centre) < DETOUR_RADII * (radius + beyond)] if len(rim) else rim


class Coverage:
    """Keeps the distance from each place of a coarse grid to the nearest reading."""

    def __init__(self, briefing: SourceBriefing) -> None:
        east, north = (np.arange(min(SPACING, side) / 2, side, SPACING) for side in briefing.extent)
        self._places = reachable(briefing, np.dstack(np.meshgrid(east, north)).reshape(-1, 2))
        self._distances = np.full(len(self._places), np.inf)
        self._taken = 0

    def update(self, places: Floats) -> None:
        """`places` are those of every reading so far."""
        new, self._taken = places[self._taken :], len(places)
        self._distances = np.minimum(self._distances, distances(self._places, new).min(1, initial=np.inf))

    def gaps(self, width: float) -> Floats:
        """The places with no reading within this distance."""
        return self._places[self._distances > width]
