"""The team's tracks, their files and their figures, against filterpy, Stone Soup and the truth."""

from collections import defaultdict
from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pytest
from filterpy.common import Q_continuous_white_noise
from filterpy.kalman import KalmanFilter
from scipy.spatial import KDTree
from stonesoup.dataassociator.clearmot import ClearMotAssociator
from stonesoup.measures import Euclidean
from stonesoup.metricgenerator.ospametric import GOSPAMetric
from stonesoup.types.groundtruth import GroundTruthPath, GroundTruthState
from stonesoup.types.state import State
from stonesoup.types.track import Track

from coop_search.core.messages import Header, Inbox
from coop_search.engine.graph import Channel
from coop_search.jobs.loading import open_mission
from coop_search.jobs.uav import review, track_log
from coop_search.jobs.uav.track_score import TrackScore, gospa_m
from coop_search.models.motion.flight import Flight
from coop_search.targets.messages import CopUpdate, TargetTruth, Tracks
from coop_search.targets.tracking.smoothing import smoothed
from coop_search.targets.tracking.team import TeamTracks, TrackMerger

EPOCH = datetime(2000, 1, 1)


def update(source, time_s, states):
    """`states` are by the UAV's own id."""
    tracks = Tracks(
        np.array([*states], int),
        np.reshape([*states.values()], (-1, 4)),
        np.tile(np.eye(4), (len(states), 1, 1)),
    )
    return CopUpdate(Header(time_s, source, 0), Flight(0, 0, 0), tracks, ())


@pytest.mark.parametrize("overlap_s", [-3, 0, 1])
def test_a_target_keeps_its_id_across_a_hand_over(overlap_s):
    merger, ids = TrackMerger(5), defaultdict(list)
    for t in range(12):
        east, west = [15.0 * t, 0, 15, 0], [150 - 15.0 * t, 4, -15, 0]
        first = {7: east} if t < 5 + overlap_s else {}
        second = {7: west} | ({8: np.add(east, 3)} if t >= 5 else {})
        tracks = merger.merge([update("uav_0", t, first), update("uav_1", t, second)])
        for track, speed_mps in zip(tracks.ids, tracks.velocities_mps[:, 0], strict=True):
            ids[speed_mps > 0].append(track)
    assert (ids[True], ids[False]) == ([0] * min(12 + overlap_s, 12), [1] * 12)


def test_an_id_is_not_given_to_a_later_or_distant_target():
    merger, here, there = TrackMerger(5), [0, 0, 0, 0], [900, 0, 0, 0]
    steps = [{0: here}, {0: there}, *[{}] * 7, {1: there}]
    ids = [merger.merge([update("uav_0", t, states)]).ids.tolist() for t, states in enumerate(steps)]
    assert [each for each in ids if each] == [[0], [1], [2]]


def test_smoothing_is_filterpys_up_to_the_last_detection():
    random, kalman = np.random.default_rng(0), KalmanFilter(4, 2)
    kalman.F, kalman.H = np.kron([[1, 2], [0, 1]], np.eye(2)), np.eye(2, 4)
    kalman.Q, kalman.R = Q_continuous_white_noise(2, 2.0, 6, 2, order_by_dim=False), 25 * np.eye(2)
    scans = [None if step in (4, 10, 11) else random.normal(20 * step, 5, (2, 1)) for step in range(12)]
    states, covariances, *_ = kalman.batch_filter(scans)
    whole = TeamTracks(np.full(12, 3), 2.0 * np.arange(12), states[..., 0], covariances)
    others = [whole.take(np.arange(count))._replace(ids=np.full(count, count)) for count in (1, 5, 7)]
    rows = smoothed(TeamTracks.joined([whole, *others]).take(random.permutation(25)), 6)
    for track, count in {1: 1, 3: 10, 5: 4, 7: 7}.items():
        theirs = kalman.rts_smoother(states[:count], covariances[:count])[0][..., 0]
        assert rows[rows[:, 1] == track, 2:] == pytest.approx(theirs)
    assert smoothed(TeamTracks.joined([]), 6).shape == (0, 6)


@pytest.mark.parametrize("counts", [(0, 3), (4, 0), (7, 9), (12, 5)])
def test_gospa_is_stone_soups(counts):
    targets_m, tracks_m = (np.random.default_rng(count).uniform(0, 150, (count, 2)) for count in counts)
    states = ([State(point, timestamp=EPOCH) for point in points] for points in (tracks_m, targets_m))
    theirs = GOSPAMetric(p=2, c=50).compute_gospa_metric(*states)[0].value["distance"]
    assert gospa_m(targets_m, tracks_m) == pytest.approx(theirs)


class StepwiseClearMot(ClearMotAssociator):
    """Keeps each step's pairs. Stone Soup cannot make a time range of a match that lasts one step."""

    def _create_associations_from_matches_over_time(self, tracks, truths, times, pairs):
        self.pairs = pairs
        return set()


def stone_soups_switches_per_minute(steps):
    """From rows of the time, the targets' places by id, and the tracks' places by id."""
    truths, tracks = defaultdict(GroundTruthPath), defaultdict(Track)
    for time_s, targets_m, tracks_m in steps:
        stamp = EPOCH + timedelta(seconds=time_s)
        for target, place_m in targets_m.items():
            truths[target].append(GroundTruthState(place_m, timestamp=stamp))
        for track, place_m in tracks_m.items():
            tracks[track].append(State(place_m, timestamp=stamp))
    associator = StepwiseClearMot(50, Euclidean())
    associator.associate_tracks({*tracks.values()}, {*truths.values()})
    matched = {(truth, t): track for t, pairs in enumerate(associator.pairs) for track, truth in pairs}
    return 60 * np.mean(
        [track != matched[truth, t - 1] for (truth, t), track in matched.items() if (truth, t - 1) in matched]
    )


def test_switches_are_stone_soups():
    """Three cars drive abreast. Two tracks swap, and later the third is renamed."""
    score, steps = TrackScore(1.0), []
    for t in range(31):
        places_m = np.array([[10.0 * t, 0], [10 * t, 60], [10 * t, 200]])
        ids = np.array([1, 0, 2 + (t > 20)] if t > 10 else [0, 1, 2])
        truth = TargetTruth(Header(t, "simulator", t), np.arange(3), places_m, np.arange(3))
        score.note(truth, TeamTracks(ids, np.full(3, t), np.pad(places_m + 3, ((0, 0), (0, 2))), None), [])
        steps.append((t, dict(enumerate(places_m)), dict(zip(ids, places_m + 3, strict=True))))
    assert (
        score.figures()["switches_per_minute"] == pytest.approx(2) == stone_soups_switches_per_minute(steps)
    )


def flown(settings):
    (host, recorder), truths = open_mission("chatsworth", settings).start(), []
    host.tap(Channel(TargetTruth), truths)
    list(host.steps())
    return recorder, truths


@pytest.fixture(scope="module")
def run():
    return flown({"strategy": "forecast", "duration_s": 130, "area.size_m": 2500})


def test_the_tracks_file_follows_the_cars(run, tmp_path):
    recorder, truths = run
    recorder.write_tables(tmp_path)
    tracks = pl.read_csv(tmp_path / "tracks.csv")
    assert tracks.columns == ["t", "track", "x", "y", "vx", "vy", "longitude", "latitude"]
    assert not tracks.select("t", "track").is_duplicated().any()
    errors_m = np.concatenate(
        [
            KDTree(truths[int(t)].positions_m).query(step.select("x", "y"))[0]
            for (t,), step in tracks.group_by("t")
        ]
    )
    assert len(errors_m) > 1000
    assert np.median(errors_m) < 4  # a detection's is about 7
    assert np.quantile(errors_m, 0.99) < 20


def test_the_counts_add_up_to_the_map(run, tmp_path):
    recorder = run[0]
    recorder.write_tables(tmp_path)
    counts, tracks = (pl.read_csv(tmp_path / f"{name}.csv") for name in ("counts", "tracks"))
    assert counts["t"].unique().to_list() == [0, 60, 120]
    assert counts["seen_s"].sum() == pytest.approx(recorder.heat.in_view_s.sum())
    assert (counts["seen_s"] * counts["count"]).sum() == pytest.approx(recorder.heat.tallies[1].sum())
    t, x, y, _, _, passes, speed_mps, *_ = counts.sort("tracks").row(-1)
    there = tracks.filter(
        pl.col("t").is_between(t, t + 59), abs(pl.col("x") - x) < 50, abs(pl.col("y") - y) < 50
    )
    assert passes == there["track"].n_unique() > 3
    assert speed_mps == pytest.approx(np.hypot(there["vx"], there["vy"]).mean(), abs=0.01)


def test_the_common_map_of_forecast_is_about_its_own_and_beats_the_raw_counts(run):
    figures = run[0].figures()
    assert figures["common_map_rmse"] == pytest.approx(figures["map_rmse"], rel=0.03)
    assert figures["common_map_rmse"] < figures["raw_map_rmse"]


def test_results_do_not_depend_on_when_they_are_worked_out(run, monkeypatch):
    monkeypatch.setattr(review, "BACKLOG_ROWS", 700)
    monkeypatch.setattr(track_log, "ROUGH_ROWS", 300)
    recorder, _ = flown({"strategy": "forecast", "duration_s": 130, "area.size_m": 2500})
    assert recorder.figures() == run[0].figures()
    assert recorder.tracks_table().equals(run[0].tracks_table())


def test_real_vehicles_get_tracks_too_and_a_restart_keeps_them(run, tmp_path):
    run[0].write_tables(tmp_path)
    before = [pl.read_csv(tmp_path / name) for name in ("tracks.csv", "counts.csv")]
    mission = open_mission(
        "chatsworth", {"area.size_m": 2500, "area.origin": run[0].briefing.origin.model_dump()}, False
    )
    recorder = mission.recorder()
    recorder.resume(tmp_path)
    recorder.record(200, Inbox({CopUpdate: [update("uav_0", 200, {0: [1, 2, 3, 4]})]}))
    recorder.write_tables(tmp_path)
    tracks, counts = (pl.read_csv(tmp_path / name) for name in ("tracks.csv", "counts.csv"))
    assert tracks[:-1].equals(before[0])
    assert tracks.row(-1)[:6] == (200, before[0]["track"].max() + 1, 1, 2, 3, 4)
    assert counts[:, :6].equals(before[1][:, :6])


@pytest.mark.acceptance
@pytest.mark.xfail(raises=AssertionError, strict=True, reason="see docs/measurements.md")
def test_few_switches_on_the_reference_traffic(shared_data):
    recorder, truths = flown({"traffic.file": shared_data / "traffic/chatsworth.csv.gz", "duration_s": 200})
    tracks, steps = recorder.tracks_table(), []
    for (time_s,), step in tracks.group_by("t", maintain_order=True):
        truth = truths[int(time_s)]
        targets_m = dict(zip(truth.ids, truth.positions_m, strict=True))
        steps.append(
            (time_s, targets_m, dict(zip(step["track"], step.select("x", "y").to_numpy(), strict=True)))
        )
    assert stone_soups_switches_per_minute(steps) <= 0.3
