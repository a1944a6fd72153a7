"""One id for a target across the team, whichever UAV reports it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from coop_search.core.arrays import Floats, Ints
from coop_search.targets.messages import CopUpdate
from coop_search.targets.tracking.assignment import pair_up

# Tracks are compared by their positions, and by their velocities times this.
VELOCITY_S = 2.0
SCALES = np.array([1, 1, VELOCITY_S, VELOCITY_S])
HANDOVER_M = 40.0  # within which a new track continues one that has ended
DUPLICATE_M = 15.0  # within which it repeats a live one
JUMP_M = 300.0  # a track that leaps so far is another: its UAV has restarted, and uses its ids again
UAV_BITS = 40


class TeamTracks(NamedTuple):
    """A row for each track. A state is x, y, east speed and north speed."""

    ids: Ints
    stamps_s: Floats
    states: Floats
    covariances: Floats

    @property
    def positions_m(self) -> Floats:
        return self.states[:, :2]

    @property
    def velocities_mps(self) -> Floats:
        return self.states[:, 2:]

    def take(self, rows: np.ndarray) -> "TeamTracks":
        return TeamTracks._make(column[rows] for column in self)

    @classmethod
    def joined(cls, parts: Sequence["TeamTracks"]) -> "TeamTracks":
        return cls._make(map(np.concatenate, zip(NO_TRACKS, *parts, strict=True)))


NO_TRACKS = TeamTracks(np.empty(0, np.int64), np.empty(0), np.empty((0, 4)), np.empty((0, 4, 4)))


class TrackMerger:
    """A UAV's new track takes the id of one that ended there in the last `coast_s`, or else a new id."""

    def __init__(self, coast_s: float) -> None:
        self.next_id = 0
        self._coast_s = coast_s
        self._uavs: dict[str, int] = {}
        self._known: dict[int, tuple[int, float, list[float]]] = {}  # id, stamp and state, by UAV and its id
        self._duplicates: set[int] = set()

    def merge(self, updates: Sequence[CopUpdate]) -> TeamTracks:
        """The tracks of one step's updates, of which each UAV has at most one."""
        reports = TeamTracks.joined([self._reports_of(update) for update in updates])
        keys, stamps_s, states = (column.tolist() for column in reports[:3])
        ids = [self._id_of(key, state) for key, state in zip(keys, states, strict=True)]
        duplicates, self._duplicates = self._duplicates, set()
        if -1 in ids:
            self._name_new(reports, ids, duplicates)
        live, since_s = (
            set(ids),
            max((each.header.stamp_s for each in updates), default=0) - self._coast_s - 1,
        )
        self._known = {
            key: old for key, old in self._known.items() if old[0] not in live and old[1] >= since_s
        }
        self._known |= {
            key: new
            for key, new in zip(keys, zip(ids, stamps_s, states, strict=True), strict=True)
            if new[0] >= 0
        }
        tracks = reports._replace(ids=np.array(ids, np.int64))
        return tracks.take(tracks.ids >= 0) if self._duplicates else tracks

    def _reports_of(self, update: CopUpdate) -> TeamTracks:
        ids, states, covariances = update.tracks
        uav = self._uavs.setdefault(update.header.source, len(self._uavs))
        return TeamTracks(
            ids + (uav << UAV_BITS), np.full(len(ids), update.header.stamp_s), states, covariances
        )

    def _id_of(self, key: int, state: list[float]) -> int:
        known = self._known.get(key)
        return (
            known[0] if known and abs(known[2][0] - state[0]) + abs(known[2][1] - state[1]) < JUMP_M else -1
        )

    def _name_new(self, reports: TeamTracks, ids: list[int], duplicates: set[int]) -> None:
        """At a hand-over both UAVs may report a target for a step. The newcomer then waits, as -1."""
        points, live, keys = reports.states * SCALES, set(ids), reports.ids.tolist()
        new = [row for row, known in enumerate(ids) if known < 0]
        if ended := [each for each in self._known.values() if each[0] not in live]:
            now_s = max(reports.stamps_s.tolist())
            ahead = [
                (x_m + (now_s - stamp_s) * east_mps, y_m + (now_s - stamp_s) * north_mps, east_mps, north_mps)
                for _, stamp_s, (x_m, y_m, east_mps, north_mps) in ended
            ]
            partners = pair_up(points.take(new, axis=0), np.array(ahead) * SCALES, HANDOVER_M).tolist()
            for row, partner in zip(new, partners, strict=True):
                ids[row] = ended[partner][0] if partner >= 0 else -1
        for uav in sorted({keys[row] >> UAV_BITS for row in new if ids[row] < 0}):
            rows = [row for row in new if ids[row] < 0 and keys[row] >> UAV_BITS == uav]
            peers = (reports.ids >> UAV_BITS != uav) & (np.array(ids) >= 0)
            partners = pair_up(
                points.take(rows, axis=0), points.compress(peers, axis=0), DUPLICATE_M
            ).tolist()
            for row, partner in zip(rows, partners, strict=True):
                if partner >= 0 and keys[row] not in duplicates:
                    self._duplicates.add(keys[row])
                else:
                    ids[row], self.next_id = self.next_id, self.next_id + 1
