import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching
from scipy.spatial.distance import cdist

from coop_search.jobs.loading import open_mission
from coop_search.jobs.uav.matching import count_matches


def matches(targets_m, tracks_m):
    return (maximum_bipartite_matching(csr_array(cdist(targets_m, tracks_m) <= 50)) >= 0).sum()


def test_matching_is_as_large_as_can_be():
    random = np.random.default_rng(0)
    for _ in range(100):
        targets_m, tracks_m = (random.uniform(0, 300, (random.integers(1, 30), 2)) for _ in range(2))
        assert count_matches(targets_m, tracks_m) == matches(targets_m, tracks_m)


@pytest.mark.parametrize("tracks", [0, 500, 600, 630])
def test_matching_in_a_crowd_needs_long_paths_and_finds_them(tracks):
    random = np.random.default_rng(tracks)
    targets_m, tracks_m = (random.uniform(-400, 400, (count, 2)) + 3e6 for count in (600, tracks))
    near = cdist(targets_m, tracks_m) <= 50
    assert count_matches(targets_m, tracks_m) == near[linear_sum_assignment(near, maximize=True)].sum()


def test_every_figure_follows_its_definition():
    mission = open_mission("chatsworth", {"duration_s": 90, "area.size_m": 3000, "seed": 2})
    (host, recorder), centres_m = mission.start(), mission.briefing.grid.centres_m()
    seen, tracked, counts, looked, present, found = [], [], [], [], set(), set()
    for _ in host.steps():
        truth, uavs_m = recorder.truth, [state.position_m[:2] for state in recorder.states.values()]
        inside, in_view = (
            np.abs(truth.positions_m).max(axis=1) <= 1500,
            cdist(uavs_m, truth.positions_m).min(axis=0) <= 650,
        )
        tracks_m = np.vstack([tracks.states[:, :2] for tracks in recorder.tracks.values()])
        seen.append(in_view[inside].mean())
        tracked.append(matches(truth.positions_m[inside], tracks_m) / inside.sum())
        counts.append(
            np.histogram2d(*truth.positions_m.T[::-1], [np.arange(-1500, 1601, 100)] * 2)[0][:30, :30].ravel()
        )
        looked.append(cdist(uavs_m, centres_m).min(axis=0) <= 650)
        present, found = present | set(truth.ids[inside]), found | set(truth.ids[in_view])
    error = np.sqrt(np.mean((recorder.density - np.mean(counts, axis=0)) ** 2))
    figures = recorder.figures()
    del figures["common_map_rmse"], figures["gospa_m"], figures["switches_per_minute"]  # see test_tracks.py
    assert figures == pytest.approx(
        {
            "seen_fraction": np.mean(seen),
            "tracked_fraction": np.mean(tracked),
            "found_fraction": len(found & present) / len(present),
            "map_rmse": error,
            "raw_map_rmse": error,
            "coverage": np.any(looked, axis=0).mean(),
            "max_idle_s": max(np.diff([0, *np.flatnonzero(cell), 90]).max() for cell in np.transpose(looked)),
        }
    )
