"""Our tracker against a plain filterpy one and Stone Soup's nearest-neighbour one, on the same detections.

python -m benchmarks.tracker [TRAFFIC_FILE]

A UAV circles over the traffic, detecting 90% of the targets in view with two false alarms a scan. All
trackers get the same positions, covariances, motion model and gate. The rivals' rules for confirming and
deleting are tuned on one seed. GOSPA (c = 50 m, p = 2) compares targets and tracks within the footprint.
"""

import math
import sys
import time
from datetime import datetime, timedelta
from itertools import product

import numpy as np
from scipy.spatial.distance import cdist
from stonesoup.dataassociator.neighbour import GNNWith2DAssignment
from stonesoup.deleter.time import UpdateTimeStepsDeleter
from stonesoup.hypothesiser.distance import DistanceHypothesiser
from stonesoup.initiator.simple import MultiMeasurementInitiator
from stonesoup.measures import Mahalanobis
from stonesoup.models.measurement.linear import LinearGaussian
from stonesoup.models.transition.linear import CombinedLinearGaussianTransitionModel, ConstantVelocity
from stonesoup.predictor.kalman import KalmanPredictor
from stonesoup.tracker.simple import MultiTargetTracker
from stonesoup.types.detection import Detection
from stonesoup.types.state import GaussianState
from stonesoup.updater.kalman import KalmanUpdater

from benchmarks.plain import PlainTracker
from coop_search.core.messages import Header
from coop_search.jobs.loading import open_mission
from coop_search.jobs.uav import track_score
from coop_search.models.motion.fixed_wing.turning import fly
from coop_search.models.motion.flight import Flight
from coop_search.models.sensors.disc import Disc
from coop_search.models.sensors.footprint import Footprint
from coop_search.models.sensors.range_azimuth import place_on_map
from coop_search.models.settings import SensorSettings
from coop_search.targets.messages import Detections
from coop_search.targets.settings import TrackerSettings
from coop_search.targets.tracking.tracker import Tracker

SENSOR = SensorSettings(detection_probability=0.9, false_alarms=2)
SETTINGS = TrackerSettings()
STEPS = 100
TUNING_SEED, SEEDS = 10_000, (0, 1, 2)


def record(mission, seed):
    """Scans, each with the true positions of all targets."""
    targets, random = mission.variant("gp", seed).targets(), np.random.default_rng(seed)
    sensor, airframe = Disc(SENSOR), mission.briefing.team["uav_0"].motion.airframe
    flight = Flight(*np.median(targets.at(0.0)[1], axis=0), random.uniform(-math.pi, math.pi))
    accuracy = (SENSOR.radius_m, SENSOR.range_noise_m, math.radians(SENSOR.azimuth_noise_deg))
    scans = []
    for step in range(STEPS):
        truth_m, footprint = targets.at(float(step))[1], Footprint(flight.x_m, flight.y_m, SENSOR.radius_m)
        scan, _ = sensor.scan(Header(float(step), "uav", step), sensor.view(flight), truth_m, random)
        placed = place_on_map(flight, scan.range_m, scan.azimuth_rad, *accuracy)
        odds = (SENSOR.detection_probability, SENSOR.false_alarms)
        scans.append((Detections(scan.header, footprint, *odds, *placed), truth_m))
        flight = fly(flight, airframe, 0.15, 1.0)
    return scans


def ours(scans):
    tracker, began_s, estimates = Tracker(SETTINGS), time.process_time(), []
    for scan, _ in scans:
        tracker.absorb(scan)
        estimates.append(tracker.report(np.array([scan.footprint]), 0).states[:, :2])
    return time.process_time() - began_s, estimates


def filterpy(scans, hits, misses):
    tracker = PlainTracker(SETTINGS.model_copy(update={"coast_s": misses - 1}), 1.0)
    began_s, estimates = time.process_time(), []
    for scan, _ in scans:
        tracker.update(scan.positions_m, scan.covariances_m2)
        confirmed = [track.x[:2, 0] for track in tracker.tracks if track.hits >= hits]
        estimates.append(np.reshape(confirmed, (-1, 2)))
    return time.process_time() - began_s, estimates


def stone_soup(scans, hits, misses):
    frames = []
    for scan, _ in scans:
        when = datetime(2000, 1, 1) + timedelta(seconds=scan.header.stamp_s)
        pairs = zip(scan.positions_m, scan.covariances_m2, strict=True)
        frames.append((when, {Detection(z, when, LinearGaussian(4, (0, 2), noise)) for z, noise in pairs}))
    motion = CombinedLinearGaussianTransitionModel([ConstantVelocity(SETTINGS.acceleration_noise)] * 2)
    updater, gate = KalmanUpdater(), math.sqrt(-2 * math.log(1 - SETTINGS.gate_probability))
    associator = GNNWith2DAssignment(
        DistanceHypothesiser(KalmanPredictor(motion), updater, Mahalanobis(), gate)
    )
    deleter = UpdateTimeStepsDeleter(misses)
    prior = GaussianState(np.zeros(4), np.diag([0, SETTINGS.speed_spread_mps**2] * 2))
    initiator = MultiMeasurementInitiator(prior, deleter, associator, updater, min_points=hits)
    began_s = time.process_time()
    estimates = [
        np.reshape([track.state_vector[[0, 2], 0] for track in tracks], (-1, 2)).astype(float)
        for _, tracks in MultiTargetTracker(initiator, deleter, frames, associator, updater)
    ]
    return time.process_time() - began_s, estimates


def gospa_m(truth_m, tracks_m, uavs_m):
    """Of the targets and tracks that are in view of any of the UAVs."""
    truth_m, tracks_m = (
        points_m[cdist(points_m, uavs_m).min(axis=1) <= SENSOR.radius_m] for points_m in (truth_m, tracks_m)
    )
    return track_score.gospa_m(truth_m, tracks_m)


def mean_gospa_m(scans, estimates):
    pairs = zip(scans, estimates, strict=True)
    return np.mean([gospa_m(truth_m, tracks_m, [scan.footprint[:2]]) for (scan, truth_m), tracks_m in pairs])


def best_rules(rival, scans):
    """The hits that confirm a track and the misses that delete it."""
    return min(product((2, 3), (1, 2, 3)), key=lambda rules: mean_gospa_m(scans, rival(scans, *rules)[1]))


if __name__ == "__main__":
    chatsworth = open_mission(
        "chatsworth", {"duration_s": STEPS, "traffic.file": (sys.argv[1:] or [None])[0]}
    )
    tuning = record(chatsworth, TUNING_SEED)[:50]
    ours(tuning)
    recordings = [record(chatsworth, seed) for seed in SEEDS]
    for name, rival in (("filterpy", filterpy), ("Stone Soup", stone_soup)):
        rules = best_rules(rival, tuning)
        print("{} confirms at {} hits and deletes at {} misses".format(name, *rules))
        for recording in recordings:
            (our_s, our_tracks), (their_s, their_tracks) = ours(recording), rival(recording, *rules)
            print(
                f"{our_s / STEPS * 1e3:.3f} ms a scan against {their_s / STEPS * 1e3:.1f} ms: "
                f"{their_s / our_s:.0f} times faster; GOSPA {mean_gospa_m(recording, our_tracks):.1f} m "
                f"against {mean_gospa_m(recording, their_tracks):.1f} m"
            )
