"""How every strategy ends: the team gathers round one place."""

import math

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.source_briefing import SourceBriefing

SLACK = 0.02  # of the stop radius: robots aim this much farther in than they must be


def huddle_radius(briefing: SourceBriefing) -> float:
    """The circle that holds the whole team at its separation, loosely packed."""
    count = len(briefing.robots)
    return 0.0 if count == 1 else 0.6 * math.sqrt(count) * briefing.separation_m / briefing.side_m


def gather(briefing: SourceBriefing, positions: Floats, centre: Floats, radius: float) -> tuple[Floats, bool]:
    """Goals that bring every robot within `radius` of `centre`, and whether all are there already."""
    slack = SLACK * briefing.stop_radius
    radius = max(radius, huddle_radius(briefing), 2 * slack)
    offsets = positions - centre
    distances = np.maximum(np.hypot(*offsets.T), 1e-12)[:, None]
    # Robots that keep a separation move right in, to leave room for those behind them.
    aim = 0.0 if briefing.separation_m else radius - slack
    return centre + offsets * np.minimum(aim / distances, 1), bool(distances.max() <= radius)
