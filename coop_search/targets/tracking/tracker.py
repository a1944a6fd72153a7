"""The tracks' lives: gating, pairing with detections, confirmation and deletion, by each track's score."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.models.sensors.footprint import Footprint, depth_m
from coop_search.targets.messages import Detections, Tracks
from coop_search.targets.ownership import is_mine
from coop_search.targets.settings import TrackerSettings
from coop_search.targets.tracking.assignment import assign_locally, is_small, nearest_detections
from coop_search.targets.tracking.hungarian import assign
from coop_search.targets.tracking.kalman import gated_likelihood, predict, process_noise, update
from coop_search.targets.tracking.score import (
    CONFIRM_ABOVE,
    REPORT_ABOVE,
    Background,
    after_scan,
    after_time,
    first_score,
    is_hopeless,
    pairing_gain,
)

MAX_DETECTION_PROBABILITY = 0.98  # a sharp turn can take any target out of its gate
ALL_DETECTIONS = np.empty((0, 0), np.int64)  # as candidates; None would be compiled apart, in flight

TRACK = np.dtype(
    [
        ("id", np.int64),
        ("state", np.float64, 4),
        ("covariance", np.float64, (4, 4)),
        ("score", np.float64),
        ("detectability", np.float64),  # Pd in the scan at hand
        ("hits", np.int64),
        ("unseen_s", np.float64),
        ("confirmed", np.int64),
    ]
)
TrackTable = NDArray[np.void]


class TrackModel(NamedTuple):
    """The tracker's settings, as compiled code takes them."""

    acceleration_noise: float
    speed_spread_mps: float
    gate: float
    confirm_hits: int
    coast_s: float


class Tracker:
    """Tracks within one UAV's footprint, from its own scans and the parts of its peers' that overlap it."""

    def __init__(self, settings: TrackerSettings) -> None:
        gate = -2 * math.log(1 - settings.gate_probability)  # chi-squared with two degrees of freedom
        self._model = TrackModel(
            settings.acceleration_noise,
            settings.speed_spread_mps,
            gate,
            settings.confirm_hits,
            settings.coast_s,
        )
        self._table: TrackTable = np.empty(0, TRACK)
        self._time_s = 0.0
        self._next_id = 0

    def absorb(self, scan: Detections, within: Footprint | None = None) -> None:
        """Filter one scan, or only its part `within` another footprint."""
        positions_m, noises_m2 = scan.positions_m, scan.covariances_m2
        if not (len(positions_m) or len(self._table)):
            return
        if within is not None:
            shared = np.hypot(*(positions_m - within[:2]).T) <= within.radius_m
            positions_m, noises_m2 = positions_m[shared], noises_m2[shared]
        background = Background.of(scan)

        self.advance(scan.header.stamp_s)
        _set_detectability(self._table, scan.footprint, within or scan.footprint, scan.detection_probability)
        partners = self._pair(positions_m, noises_m2, background)
        room = np.zeros(len(self._table) + len(positions_m), TRACK)
        count, self._next_id = _correct(
            self._table, room, positions_m, noises_m2, partners, background, self._next_id, self._model
        )
        self._table = room[:count]

    def advance(self, time_s: float) -> None:
        dt_s, self._time_s = time_s - self._time_s, time_s
        if dt_s:
            _predict(self._table, dt_s, process_noise(dt_s, self._model.acceleration_noise))

    def report(self, footprints: Floats, own: int) -> Tracks:
        """The confirmed tracks, but for those that lie farther inside another UAV's footprint."""
        return Tracks(*_report(self._table, footprints, own, self._model.coast_s))

    def _pair(self, positions_m: Floats, noises_m2: Floats, background: Background) -> Ints:
        """Each track's detection, or -1."""
        table, gate = self._table, self._model.gate
        if is_small(len(table), len(positions_m)):
            return assign(_pairing_gains(table, positions_m, noises_m2, ALL_DETECTIONS, background, gate))
        tracks_m = table["state"][:, :2]
        candidates = nearest_detections(tracks_m, positions_m)
        gains = _pairing_gains(table, positions_m, noises_m2, candidates, background, gate)
        return assign_locally(gains, candidates, tracks_m)


@compiled
def _predict(table: TrackTable, dt_s: float, noise: Floats) -> None:
    for track in table:
        predict(track["state"], track["covariance"], dt_s, noise)
        track["score"] = after_time(track["score"], dt_s)
        track["unseen_s"] += dt_s


@compiled
def _set_detectability(table: TrackTable, scanned: Footprint, within: Footprint, probability: float) -> None:
    for track in table:
        x_m, y_m = track["state"][0], track["state"][1]
        spread_m = math.sqrt(track["covariance"][0, 0] + track["covariance"][1, 1])
        inside_m = min(depth_m(scanned, x_m, y_m, 0.0), depth_m(within, x_m, y_m, 0.0))
        in_view = (1 + math.erf(inside_m / spread_m)) / 2
        track["detectability"] = min(probability, MAX_DETECTION_PROBABILITY) * in_view


@compiled
def _pairing_gains(
    table: TrackTable,
    positions_m: Floats,
    noises_m2: Floats,
    candidates: Ints,
    background: Background,
    gate: float,
) -> Floats:
    """As [track, candidate], with 0 where the two are better left alone."""
    listed = len(candidates) > 0
    gains = np.empty((len(table), candidates.shape[1] if listed else len(positions_m)))
    for index in range(len(table)):
        track = table[index]
        state, covariance = track["state"], track["covariance"]
        for column in range(gains.shape[1]):
            detection = candidates[index, column] if listed else column
            east_m = positions_m[detection, 0] - state[0]
            if east_m**2 > gate * (covariance[0, 0] + noises_m2[detection, 0, 0]):
                gains[index, column] = 0.0
                continue
            likelihood = gated_likelihood(
                state, covariance, positions_m[detection], noises_m2[detection], gate
            )
            gains[index, column] = pairing_gain(
                track["score"], track["detectability"], likelihood, background
            )
    return gains


@compiled
def _correct(
    table: TrackTable,
    result: TrackTable,
    positions_m: Floats,
    noises_m2: Floats,
    partners: Ints,
    background: Background,
    next_id: int,
    model: TrackModel,
) -> tuple[int, int]:
    """Fill a blank table with the tracks that outlive a scan, and a new one for each detection left over.

    Returns their number, and the next id.
    """
    used = np.zeros(len(positions_m), np.int64)
    count = 0
    for index in range(len(table)):
        track, partner = table[index], partners[index]
        state, covariance, detectability = track["state"], track["covariance"], track["detectability"]
        if partner >= 0:
            position_m, noise_m2, used[partner] = positions_m[partner], noises_m2[partner], True
            likelihood = gated_likelihood(state, covariance, position_m, noise_m2, model.gate)
            track["score"] = after_scan(track["score"], detectability, likelihood, background)
            update(state, covariance, position_m, noise_m2)
            _count_hit(track, model)
        else:
            track["score"] = after_scan(track["score"], detectability, 0.0, background)
            in_view = detectability > 0.1
            if track["unseen_s"] > model.coast_s or (in_view and is_hopeless(track["score"], background)):
                continue
        result[count] = track
        count += 1

    for detection in range(len(positions_m)):
        if not used[detection]:
            track = result[count]
            track["id"], track["score"] = next_id, first_score(background)
            for row in range(2):
                track["state"][row] = positions_m[detection, row]
                track["covariance"][row + 2, row + 2] = model.speed_spread_mps**2
                for column in range(2):
                    track["covariance"][row, column] = noises_m2[detection, row, column]
            _count_hit(track, model)
            count, next_id = count + 1, next_id + 1
    return count, next_id


@compiled
def _count_hit(track: np.void, model: TrackModel) -> None:
    track["hits"] += 1
    track["unseen_s"] = 0.0
    if track["hits"] >= model.confirm_hits and track["score"] > CONFIRM_ABOVE:
        track["confirmed"] = 1


@compiled
def _report(table: TrackTable, footprints: Floats, own: int, coast_s: float) -> tuple[Ints, Floats, Floats]:
    ids, states = np.empty(len(table), np.int64), np.empty((len(table), 4))
    covariances = np.empty((len(table), 4, 4))
    count = 0
    for track in table:
        alive = track["confirmed"] and track["score"] > REPORT_ABOVE and track["unseen_s"] <= coast_s
        if alive and is_mine(footprints, own, track["state"][0], track["state"][1], 0.0):
            ids[count] = track["id"]
            for row in range(4):
                states[count, row] = track["state"][row]
                for column in range(4):
                    covariances[count, row, column] = track["covariance"][row, column]
            count += 1
    return ids[:count], states[:count], covariances[:count]
