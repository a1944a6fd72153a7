"""Gating, assignment, confirmation and deletion.

Each track carries the probability r that it is a real target. With Pd the chance to detect it, L the
likelihood of a detection and c the density of detections that belong to no track, pairing the two beats
leaving both alone by the ratio r Pd L / ((1 - r Pd) c). Each scan takes the pairing with the best product.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from coop_search.core.arrays import Floats, Ints
from coop_search.core.compiled import compiled
from coop_search.core.uav_messages import Detections, Footprint, Tracks
from coop_search.core.uav_scenario import TrackerSettings
from coop_search.targets.ownership import depth_m, is_mine
from coop_search.targets.tracking.kalman import gated_likelihood, predict, update

NEW_TARGETS_PER_SCAN = 1.0
SURVIVAL_PER_S = 0.99
MAX_DETECTION_PROBABILITY = 0.98  # a sharp turn can take any target out of its gate
CONFIRM_ABOVE = 0.95
REPORT_ABOVE = 0.5
DELETE_BELOW = 0.02

TRACK = np.dtype(
    [
        ("id", np.int64),
        ("state", np.float64, 4),
        ("covariance", np.float64, (4, 4)),
        ("existence", np.float64),
        ("detectability", np.float64),  # Pd in the scan at hand
        ("hits", np.int64),
        ("unseen_s", np.float64),
        ("confirmed", np.int64),
    ]
)
TrackTable = NDArray[np.void]


class Model(NamedTuple):
    acceleration_noise: float
    speed_spread_mps: float
    gate: float
    confirm_hits: int
    coast_s: float


class Tracker:
    """Tracks within one UAV's footprint, from its own scans and the parts of its peers' that overlap it."""

    def __init__(self, settings: TrackerSettings) -> None:
        gate = -2 * math.log(1 - settings.gate_probability)  # chi-squared with two degrees of freedom
        self._model = Model(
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
        if within is not None:
            shared = np.hypot(*(positions_m - within[:2]).T) <= within.radius_m
            positions_m, noises_m2 = positions_m[shared], noises_m2[shared]
        unexplained = NEW_TARGETS_PER_SCAN + scan.false_alarms
        clutter_per_m2 = unexplained / (math.pi * scan.footprint.radius_m**2)

        self.advance(scan.header.stamp_s)
        _set_detectability(self._table, scan.footprint, within or scan.footprint, scan.detection_probability)
        scores = _pairing_scores(self._table, positions_m, noises_m2, clutter_per_m2, self._model.gate)
        tracks, detections = linear_sum_assignment(scores, maximize=True)
        self._table, self._next_id = _correct(
            self._table,
            positions_m,
            noises_m2,
            (scores, tracks, detections),
            NEW_TARGETS_PER_SCAN / unexplained,
            self._next_id,
            self._model,
        )

    def advance(self, time_s: float) -> None:
        if time_s != self._time_s:
            _predict(self._table, time_s - self._time_s, self._model.acceleration_noise)
            self._time_s = time_s

    def report(self, footprints: Floats, own: int) -> Tracks:
        """The confirmed tracks that no other of these footprints holds more deeply than our own."""
        return Tracks(*_report(self._table, footprints, own, self._model.coast_s))


@compiled
def _predict(table: TrackTable, dt_s: float, acceleration_noise: float) -> None:
    survival = SURVIVAL_PER_S ** max(dt_s, 0.0)
    for track in table:
        predict(track["state"], track["covariance"], dt_s, acceleration_noise)
        track["existence"] *= survival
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
def _pairing_scores(
    table: TrackTable, positions_m: Floats, noises_m2: Floats, clutter_per_m2: float, gate: float
) -> Floats:
    """The logarithm of each pairing's ratio, or 0 where the two are better left alone."""
    scores = np.zeros((len(table), len(positions_m)))
    for index in range(len(table)):
        state, covariance = table[index]["state"], table[index]["covariance"]
        expected = table[index]["existence"] * table[index]["detectability"]
        for detection in range(len(positions_m)):
            if (positions_m[detection, 0] - state[0]) ** 2 > gate * (
                covariance[0, 0] + noises_m2[detection, 0, 0]
            ):
                continue
            likelihood = gated_likelihood(
                state, covariance, positions_m[detection], noises_m2[detection], gate
            )
            ratio = expected * likelihood / ((1 - expected) * clutter_per_m2)
            if ratio > 1:
                scores[index, detection] = math.log(ratio)
    return scores


@compiled
def _correct(
    table: TrackTable,
    positions_m: Floats,
    noises_m2: Floats,
    pairing: tuple[Floats, Ints, Ints],
    new_existence: float,
    next_id: int,
    model: Model,
) -> tuple[TrackTable, int]:
    """The tracks after a scan: updated, missed or deleted, and a new one for each detection left over."""
    scores, paired_tracks, paired_detections = pairing
    partners = np.full(len(table), -1)
    used = np.zeros(len(positions_m), np.bool_)
    for pair in range(len(paired_tracks)):
        if scores[paired_tracks[pair], paired_detections[pair]] > 0:
            partners[paired_tracks[pair]] = paired_detections[pair]
            used[paired_detections[pair]] = True

    result = np.zeros(len(table) + len(positions_m), table.dtype)
    count = 0
    for index in range(len(table)):
        track, partner = table[index], partners[index]
        existence, detectability = track["existence"], track["detectability"]
        track["existence"] = existence * (1 - detectability) / (1 - existence * detectability)
        if partner >= 0:
            ratio = math.exp(scores[index, partner])
            track["existence"] = (ratio + track["existence"]) / (ratio + 1)
            update(track["state"], track["covariance"], positions_m[partner], noises_m2[partner])
            _count_hit(track, model)
        elif track["unseen_s"] > model.coast_s or (detectability > 0.1 and track["existence"] < DELETE_BELOW):
            continue
        result[count] = track
        count += 1

    for detection in range(len(positions_m)):
        if not used[detection]:
            track = result[count]
            track["id"], track["existence"] = next_id, new_existence
            for row in range(2):
                track["state"][row] = positions_m[detection, row]
                track["covariance"][row + 2, row + 2] = model.speed_spread_mps**2
                for column in range(2):
                    track["covariance"][row, column] = noises_m2[detection, row, column]
            _count_hit(track, model)
            count, next_id = count + 1, next_id + 1
    return result[:count], next_id


@compiled
def _count_hit(track: np.void, model: Model) -> None:
    track["hits"] += 1
    track["unseen_s"] = 0.0
    if track["hits"] >= model.confirm_hits and track["existence"] > CONFIRM_ABOVE:
        track["confirmed"] = 1


@compiled
def _report(table: TrackTable, footprints: Floats, own: int, coast_s: float) -> tuple[Ints, Floats, Floats]:
    ids, states = np.empty(len(table), np.int64), np.empty((len(table), 4))
    covariances = np.empty((len(table), 4, 4))
    count = 0
    for track in table:
        alive = track["confirmed"] and track["existence"] > REPORT_ABOVE and track["unseen_s"] <= coast_s
        if alive and is_mine(footprints, own, track["state"][0], track["state"][1], 0.0):
            ids[count] = track["id"]
            for row in range(4):
                states[count, row] = track["state"][row]
                for column in range(4):
                    covariances[count, row, column] = track["covariance"][row, column]
            count += 1
    return ids[:count], states[:count], covariances[:count]
