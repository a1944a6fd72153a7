"""Every track of a run."""

import numpy as np

from coop_search.core.arrays import Bools, Floats
from coop_search.targets.settings import TrackerSettings
from coop_search.targets.tracking.smoothing import smoothed
from coop_search.targets.tracking.team import TeamTracks

COLUMNS = ("t", "track", "x", "y", "vx", "vy")
ROUGH_ROWS = 200_000  # that may pile up, with their covariances, before they are smoothed
HINDSIGHT_S = 60.0  # after which later detections no longer move a smoothed state


class TrackLog:
    """Old rows are smoothed once, so saving a long flight again and again stays cheap."""

    def __init__(self, settings: TrackerSettings) -> None:
        self.settled = [np.empty((0, len(COLUMNS)))]
        self._settings = settings
        self._rough: list[TeamTracks] = []
        self._added = 0

    def add(self, tracks: TeamTracks) -> None:
        self._rough.append(tracks)
        self._added += len(tracks.ids)
        if self._added > ROUGH_ROWS:
            self._settle()

    def rows(self) -> Floats:
        """With the `COLUMNS`, in order of time and id."""
        unsettled = self._settle()
        rows = np.vstack([*self.settled, unsettled])
        return rows[np.lexsort((rows[:, 1], rows[:, 0]))].round(3)

    def _settle(self) -> Floats:
        """Smooth the rough rows, and keep only those that may yet change. Returns those, smoothed."""
        rough = TeamTracks.joined(self._rough)
        since_s = rough.stamps_s.max(initial=0) - 2 * self._settings.coast_s - 2
        live_ids, rows = (
            rough.ids[rough.stamps_s >= since_s],
            smoothed(rough, self._settings.acceleration_noise),
        )

        def may_change(stamps_s: Floats, ids: np.ndarray) -> Bools:
            return np.isin(ids, live_ids) & (stamps_s >= since_s - self._settings.coast_s - HINDSIGHT_S)

        unsettled = may_change(rows[:, 0], rows[:, 1])
        self.settled.append(rows[~unsettled])
        self._rough, self._added = [rough.take(may_change(rough.stamps_s, rough.ids))], 0
        return rows[unsettled]
