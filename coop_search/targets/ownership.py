"""Who speaks for a place that several UAVs see at once.

It is the UAV whose footprint holds it most deeply, or on a tie the first. Each UAV applies the rule to
the scans that it has heard, so a lost message makes two looks out of one but never loses a look.
"""

import math

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.core.uav_messages import Footprint


@compiled
def depth_m(footprint: Footprint | Floats, x_m: float, y_m: float, half_side_m: float) -> float:
    """How far inside a footprint a point lies, or the outermost corner of a square around it."""
    east_m, north_m = abs(x_m - footprint[0]) + half_side_m, abs(y_m - footprint[1]) + half_side_m
    return footprint[2] - math.sqrt(east_m**2 + north_m**2)


@compiled
def is_mine(footprints: Floats, own: int, x_m: float, y_m: float, half_side_m: float) -> bool:
    """`footprints` has rows of x, y and radius, in the order of the UAVs' names."""
    mine_m = depth_m(footprints[own], x_m, y_m, half_side_m)
    for peer in range(len(footprints)):
        theirs_m = depth_m(footprints[peer], x_m, y_m, half_side_m)
        if theirs_m >= 0 and (theirs_m > mine_m or (theirs_m == mine_m and peer < own)):
            return False
    return True
