"""Which looks at a place are independent of each other.

What a tree hides in one picture, it hides in the next. So all the looks of one *glimpse* share their luck,
and the chance of detection in a glimpse is that of its best look. A new glimpse begins when the place has
been out of everyone's view for a while, or when the last has gone on for long and the viewpoint has moved.
"""

from typing import Any

import numpy as np

from coop_search.core.compiled import compiled

GAP_S = 10.0
LONG_S = 30.0
MOVED_M = 30.0

GLIMPSE = np.dtype(
    [
        ("first_s", np.float32),
        ("last_s", np.float32),
        ("x_m", np.float32),  # of the viewpoint at first
        ("y_m", np.float32),
        ("chance", np.float32),  # the best so far; 0 if the place was never seen
    ]
)
Glimpses = Any  # an array of those, one for each place


def never_seen(count: int) -> Glimpses:
    return np.zeros(count, GLIMPSE)


@compiled
def note_look(
    glimpses: Glimpses, place: int, time_s: float, x_m: float, y_m: float, chance: float
) -> tuple[bool, float]:
    """Whether a look begins a glimpse, and its chance of detecting a target that has been missed so far."""
    glimpse = glimpses[place]
    has_moved = (x_m - glimpse.x_m) ** 2 + (y_m - glimpse.y_m) ** 2 > MOVED_M**2
    is_new = (
        glimpse.chance == 0
        or not glimpse.first_s - GAP_S < time_s < glimpse.last_s + GAP_S
        or (time_s > glimpse.first_s + LONG_S and has_moved)
    )
    if is_new:
        glimpse.first_s, glimpse.last_s, glimpse.x_m, glimpse.y_m, glimpse.chance = (
            time_s,
            time_s,
            x_m,
            y_m,
            0,
        )
    added = (chance - glimpse.chance) / (1 - glimpse.chance) if chance > glimpse.chance else 0.0
    glimpse.last_s, glimpse.chance = max(glimpse.last_s, time_s), max(glimpse.chance, chance)
    return is_new, added
