"""Beyond the reach of a UAV's tours: the one far place that is most worth the flight."""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.compiled import compiled
from coop_search.models.site.grid import Grid
from coop_search.targets.forecast.cover import disc_sum, running_sums

WATCH_PATIENCE_S = 600.0  # time constants of the discounts
EXPLORE_PATIENCE_S = 300.0
FOOTPRINTS_EXPLORED = 3.0  # on arrival at a far place, for the one that stands for it


@compiled
def watching_s(from_s: float, until_s: float) -> float:
    """The discounted length of a stretch of time."""
    return WATCH_PATIENCE_S * max(
        np.exp(-from_s / WATCH_PATIENCE_S) - np.exp(-until_s / WATCH_PATIENCE_S), 0.0
    )


@compiled
def look_weights(ahead_s: Floats, left_s: float) -> Floats:
    """Two rows: the discounted seconds that each look stands for, and the discount on what it teaches.

    The last look stands for the rest of the mission.
    """
    weights, from_s = np.empty((2, len(ahead_s))), 0.0
    for look in range(len(ahead_s)):
        until_s = min((ahead_s[look] + ahead_s[look + 1]) / 2, left_s) if look + 1 < len(ahead_s) else left_s
        weights[0, look] = watching_s(from_s, until_s)
        weights[1, look] = np.exp(-ahead_s[look] / EXPLORE_PATIENCE_S) * (from_s < left_s)
        from_s = until_s
    return weights


@compiled
def prospects(blocks: Grid, atlas: Floats, places_m: Floats, radius_m: float) -> Floats:
    """Both layers of the atlas in a footprint at each place, as [layer, place]."""
    found = np.empty((len(atlas), len(places_m)))
    for layer in range(len(atlas)):
        sums = running_sums(atlas[layer])
        for place in range(len(places_m)):
            found[layer, place] = disc_sum(blocks, sums, places_m[place, 0], places_m[place, 1], radius_m)
    return found


@compiled
def arrival_values(watch: Floats, explore: Floats, arrivals_s: Floats, left_s: float) -> Floats:
    """What places with these prospects earn from those times on."""
    values = np.zeros(len(arrivals_s))
    for index, arrival_s in enumerate(arrivals_s):
        if arrival_s < left_s:
            taught = FOOTPRINTS_EXPLORED * explore[index] * np.exp(-arrival_s / EXPLORE_PATIENCE_S)
            values[index] = watch[index] * watching_s(arrival_s, left_s) + taught
    return values
