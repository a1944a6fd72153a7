import tracemalloc

import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.stats import chi2

from coop_search.core.messages import Header
from coop_search.jobs.loading import open_mission
from coop_search.models.motion.flight import Flight
from coop_search.models.sensors.disc import Disc
from coop_search.models.sensors.footprint import Footprint
from coop_search.models.sensors.range_azimuth import place_on_map
from coop_search.models.settings import SensorSettings
from coop_search.targets.messages import Detections
from coop_search.targets.settings import TrackerSettings
from coop_search.targets.tracking.tracker import Tracker

FLIGHT = Flight(0.0, 0.0, 0.0)


class Rig:
    def __init__(self, random, tracker=None, **sensor):
        self.settings = SensorSettings(**sensor)
        self.sensor, self.random = Disc(self.settings), random
        self.tracker = Tracker(tracker or TrackerSettings())
        self.azimuths, self.step = [], 0

    def look(self, targets_m):
        settings, footprint = self.settings, Footprint(0.0, 0.0, self.settings.radius_m)
        targets_m = np.reshape(targets_m, (-1, 2)).astype(float)
        header = Header(float(self.step), "uav", self.step)
        scan, _ = self.sensor.scan(header, self.sensor.view(FLIGHT), targets_m, self.random)
        ranges_m, azimuths = scan.range_m, scan.azimuth_rad
        placed = place_on_map(FLIGHT, ranges_m, azimuths, settings.radius_m, 5.0, np.radians(1))
        odds = settings.detection_probability, settings.false_alarms
        self.tracker.absorb(Detections(header, footprint, *odds, *placed))
        self.azimuths, self.step = [*self.azimuths, *azimuths], self.step + 1
        return self.tracker.report(np.array([footprint]), 0)


@pytest.mark.parametrize(
    ("start", "wraps"),
    [((300, 200, -5, 5), False), ((-500, -80, 0, 10), True), ((-80, 0, 10, 0), True)],
    ids=["abeam", "across the azimuth wrap", "under the aircraft"],
)
def test_errors_match_their_covariance(start, wraps):
    random, runs, steps, noise = np.random.default_rng(1), 300, 14, 0.5
    motion = np.eye(4) + np.eye(4, k=2)
    process = noise * np.kron([[1 / 3, 1 / 2], [1 / 2, 1]], np.eye(2))
    nees, crossings = [], 0
    for _ in range(runs):
        rig, truth, run = (
            Rig(random, TrackerSettings(acceleration_noise=noise), radius_m=1500),
            np.array(start),
            [],
        )
        for kick in random.multivariate_normal(np.zeros(4), process, steps):
            truth = motion @ truth + kick
            tracks = rig.look(truth[:2])
            error = tracks.states[0] - truth if len(tracks.ids) else None
            run.append(np.nan if error is None else error @ np.linalg.solve(tracks.covariances[0], error))
        nees.append(run[5:])
        crossings += np.abs(np.diff(rig.azimuths)).max() > 3
    low, high = chi2.ppf([0.0005, 0.9995], 4 * runs) / runs
    assert np.isnan(nees).mean() < 0.01
    assert low < np.nanmean(nees, axis=0).min() <= np.nanmean(nees, axis=0).max() < high
    assert (crossings > runs / 3) == wraps


def test_a_track_is_confirmed_at_its_second_detection_and_dropped_after_two_misses():
    rig = Rig(np.random.default_rng(0))
    assert [len(rig.look(seen).ids) for seen in [(100, 0)] * 4 + [()] * 3] == [0, 1, 1, 1, 1, 0, 0]


def test_a_track_coasts_out_of_view_for_the_set_time():
    rig = Rig(np.random.default_rng(0))
    assert [len(rig.look((500 + 28 * step, 0)).ids) for step in range(13)] == [0] + [1] * 10 + [0, 0]


def test_crossing_targets_keep_their_ids():
    rig = Rig(np.random.default_rng(0))
    for step in range(21):
        tracks = rig.look([(15 * step - 150, 100), (0, 15 * step - 50)])
        if step == 3:
            eastbound = tracks.ids[tracks.states[:, 2].argmax()]
    assert len(tracks.ids) == 2
    assert tracks.ids[tracks.states[:, 2].argmax()] == eastbound


def test_false_alarms_are_seldom_confirmed_and_misses_seldom_lose_a_target():
    rig = Rig(np.random.default_rng(0), detection_probability=0.8, false_alarms=5)
    offsets_m = [np.hypot(*(rig.look((200, 200)).states[:, :2] - 200).T) for _ in range(500)]
    assert np.mean([(each < 50).any() for each in offsets_m]) > 0.95
    assert np.mean([(each > 50).sum() for each in offsets_m]) < 0.1


@pytest.mark.parametrize(
    ("false_alarms", "probability", "least_held"),
    [(30, 1, 0.95), (50, 1, 0.95), (50, 0.7, 0.8), (200, 1, 0.85)],
)
def test_targets_are_held_in_heavy_clutter_with_few_false_tracks(false_alarms, probability, least_held):
    rig = Rig(np.random.default_rng(0), detection_probability=probability, false_alarms=false_alarms)
    angles = np.arange(8) * np.pi / 4 + 0.03 * np.arange(200)[:, None]
    held, false = [], []
    for targets_m in 300 * np.stack([np.cos(angles), np.sin(angles)], axis=-1):
        offsets_m, nearest = KDTree(targets_m).query(rig.look(targets_m).states[:, :2])
        held.append(len(set(nearest[offsets_m < 50])))
        false.append(len(offsets_m) - held[-1])
    assert np.mean(held) > least_held * 8
    assert np.mean(false) < 0.4


@pytest.mark.acceptance
@pytest.mark.parametrize("scenario", ["chatsworth", "sparse"])
def test_a_mission_tracks_most_of_what_it_sees_at_50_false_alarms(scenario):
    host, recorder = open_mission(scenario, {"sensor.false_alarms": 50}).start()
    list(host.steps())
    figures = recorder.figures()
    assert figures["tracked_fraction"] >= 0.8 * figures["seen_fraction"] > 0


def test_50_000_targets_in_view_are_tracked_in_modest_memory():
    random = np.random.default_rng(0)
    rig, targets_m = Rig(random), random.uniform(-450, 450, (50_000, 2))
    for _ in range(2):
        rig.look(())
    tracemalloc.start()
    tracks = [rig.look(targets_m) for _ in range(2)][-1]
    peak_bytes = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(tracks.ids) == pytest.approx(50_000, rel=0.1)
    assert peak_bytes < 200e6


def test_impossible_measurements_are_dropped():
    ranges_m, azimuths = (
        np.array([np.nan, -1, 1e9, np.inf, 100, 100]),
        np.array([0, 0, 0, 0, np.nan, np.pi / 2]),
    )
    assert place_on_map(FLIGHT, ranges_m, azimuths, 650.0, 5.0, 0.0)[0] == pytest.approx(np.array([[0, 100]]))
