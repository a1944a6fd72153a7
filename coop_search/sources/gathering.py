"""How every strategy ends: the team gathers round one place."""

from functools import cache

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.sources.briefing import SourceBriefing

SLACK = 0.02  # of the stop radius: robots aim this much farther in than they must be
ELBOW_ROOM = 1.1  # between parking places, in separations


def distances(points: Floats, others: Floats) -> Floats:
    """From each point to each of the others."""
    return np.hypot(points[:, :1] - others[:, 0], points[:, 1:] - others[:, 1])


def assign(positions: Floats, places: Floats) -> tuple[Ints, Ints]:
    """Which robots go to which places. The least sum of squares keeps their paths from crossing."""
    from scipy.optimize import linear_sum_assignment

    return linear_sum_assignment(distances(positions, places) ** 2)


@cache
def _parking_places(count: int) -> Floats:
    """A tight huddle round the origin, in separations: a ring, or a patch of hexagonal lattice."""
    if count <= 6:
        places = (
            np.exp(2j * np.pi * np.arange(count) / count) * (count > 1) / (2 * np.sin(np.pi / max(count, 2)))
        )
    else:
        lattice = (np.arange(-12, 13)[:, None] + np.arange(-12, 13) * np.exp(1j * np.pi / 3)).ravel()
        places = lattice[np.argsort(abs(lattice).round(9), kind="stable")[:count]]
    return ELBOW_ROOM * np.column_stack([places.real, places.imag])


def huddle_radius(briefing: SourceBriefing) -> float:
    """The circle that holds the whole team at its separation."""
    return (
        float(np.hypot(*_parking_places(len(briefing.robots)).T).max())
        * briefing.separation_m
        / briefing.side_m
    )


def gather(briefing: SourceBriefing, positions: Floats, centre: Floats, radius: float) -> tuple[Floats, bool]:
    """Goals within `radius` of `centre`, or as near as the robots fit, and whether all are there."""
    slack = SLACK * briefing.stop_radius
    radius = max(radius, 2 * slack)
    offsets = positions - centre
    ranges = np.maximum(np.hypot(*offsets.T), 1e-12)[:, None]
    if not briefing.separation_m:
        return centre + offsets * np.minimum((radius - slack) / ranges, 1), bool(ranges.max() <= radius)
    places = _huddle(briefing, len(positions), centre)
    goals = places[assign(positions, places)[1]]
    return goals, bool(ranges.max() <= max(radius, np.hypot(*(places - centre).T).max() + slack))


def _huddle(briefing: SourceBriefing, count: int, centre: Floats) -> Floats:
    """Parking places round the centre, within the area."""
    places = centre + _parking_places(count) * briefing.separation_m / briefing.side_m
    return places - np.minimum(places.min(0), 0) - np.maximum(places.max(0) - briefing.extent, 0)
