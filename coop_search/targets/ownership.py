"""Which UAV reports a place that several see at once.

It is the one for which it lies farthest inside the footprint, or on a tie the first. Each UAV applies the
rule to the scans that it has heard, so a lost message makes two looks out of one but never loses a look.
"""

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.models.sensors.footprint import depth_m


@compiled
def is_mine(footprints: Floats, own: int, x_m: float, y_m: float, half_side_m: float) -> bool:
    """`footprints` has rows of x, y and radius, in the order of the UAVs' names."""
    mine_m = depth_m(footprints[own], x_m, y_m, half_side_m)
    for peer in range(len(footprints)):
        theirs_m = depth_m(footprints[peer], x_m, y_m, half_side_m)
        if theirs_m >= 0 and (theirs_m > mine_m or (theirs_m == mine_m and peer < own)):
            return False
    return True
