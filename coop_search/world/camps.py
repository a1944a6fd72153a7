"""The sparse world: targets that wander around a few camps."""

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.models.site.area import Area
from coop_search.world.settings import CampSettings

LAYOUTS_TRIED = 500
SLOWEST_SHARE = 0.25  # of the top speed


class Camps:
    """Each target drives to a random point of its camp at a random speed, and then picks another."""

    def __init__(self, settings: CampSettings, area: Area, random: np.random.Generator) -> None:
        self._settings = settings
        self._random = random
        self.centres_m = _place_camps(settings, area, random)
        self._homes_m = np.repeat(self.centres_m, settings.targets, axis=0)
        self._ids = np.arange(len(self._homes_m))
        self._positions_m = self._pick_points(self._ids)
        self._goals_m = self._pick_points(self._ids)
        self._speeds_mps = self._pick_speeds(len(self._ids))
        self._time_s = 0.0

    def at(self, now_s: float) -> tuple[Ints, Floats]:
        to_go_m = self._goals_m - self._positions_m
        distances_m = np.hypot(to_go_m[:, 0], to_go_m[:, 1])
        strides_m = np.minimum(self._speeds_mps * (now_s - self._time_s), distances_m)
        self._positions_m = self._positions_m + to_go_m * (strides_m / distances_m)[:, None]
        self._time_s = now_s
        arrived = np.flatnonzero(strides_m == distances_m)
        if len(arrived):
            self._goals_m[arrived] = self._pick_points(arrived)
            self._speeds_mps[arrived] = self._pick_speeds(len(arrived))
        return self._ids, self._positions_m

    def _pick_points(self, targets: Ints) -> Floats:
        radii_m = self._settings.radius_m * np.sqrt(self._random.random(len(targets)))
        angles = self._random.uniform(0, 2 * np.pi, len(targets))
        return self._homes_m[targets] + radii_m[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])

    def _pick_speeds(self, count: int) -> Floats:
        return self._settings.max_speed_mps * self._random.uniform(SLOWEST_SHARE, 1, count)


def _place_camps(settings: CampSettings, area: Area, random: np.random.Generator) -> Floats:
    """The first random layout that is spread enough, or else the most spread."""
    sites = area.shrunk(min(settings.radius_m, 0.9 * area.depth_m()))
    layouts = sites.sample(LAYOUTS_TRIED * settings.count, random).reshape(LAYOUTS_TRIED, settings.count, 2)
    first, second = np.triu_indices(settings.count, 1)
    gaps_m = np.linalg.norm(layouts[:, first] - layouts[:, second], axis=2)
    return layouts[np.argmax(gaps_m.min(axis=1, initial=settings.separation_m))]
