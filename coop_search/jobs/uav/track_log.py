"""Every track of a run."""

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.targets.settings import TrackerSettings
from coop_search.targets.tracking.smoothing import smoothed
from coop_search.targets.tracking.team import TeamTracks

COLUMNS = ("t", "track", "x", "y", "vx", "vy")
ROUGH_ROWS = 200_000  # that may pile up, with their covariances, before the ended tracks are smoothed


class TrackLog:
    """Tracks are smoothed once, after they have ended."""

    def __init__(self, settings: TrackerSettings) -> None:
        self.ended = [np.empty((0, len(COLUMNS)))]
        self._settings = settings
        self._rough: list[TeamTracks] = []
        self._added = 0

    def add(self, tracks: TeamTracks) -> None:
        self._rough.append(tracks)
        self._added += len(tracks.ids)
        if self._added > ROUGH_ROWS:
            self._smooth_ended()

    def rows(self) -> Floats:
        """With the `COLUMNS`, in order of time and id."""
        self._smooth_ended()
        rows = np.vstack([*self.ended, smoothed(self._rough[0], self._settings.acceleration_noise)])
        return rows[np.lexsort((rows[:, 1], rows[:, 0]))].round(3)

    def _smooth_ended(self) -> None:
        rough = TeamTracks.joined(self._rough)
        recent = rough.stamps_s >= rough.stamps_s.max(initial=0) - 2 * self._settings.coast_s - 2
        live = np.isin(rough.ids, rough.ids[recent])
        self.ended.append(smoothed(rough.take(~live), self._settings.acceleration_noise))
        self._rough, self._added = [rough.take(live)], 0
