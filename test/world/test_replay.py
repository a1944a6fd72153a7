import numpy as np
import pytest

from coop_search.formats.traffic.recorded import Traffic
from coop_search.world.replay import Stretches, TrafficReplay


def traffic_of(*tracks):
    """Each track is rows of t, x, y."""
    rows = np.vstack(tracks).astype(float)
    vehicles = np.repeat(np.arange(len(tracks), dtype=np.int32), list(map(len, tracks)))
    return Traffic(vehicles, rows[:, 0].copy(), rows[:, 1:].copy())


def present(traffic, times_s, max_gap_s=None):
    replay = TrafficReplay(traffic, Stretches.of(traffic, max_gap_s), 0.0)
    return [sorted(replay.at(float(time_s))[0].tolist()) for time_s in times_s]


@pytest.mark.parametrize("seed", range(10))
def test_uneven_fixes_are_interpolated_but_not_across_gaps(seed):
    random = np.random.default_rng(seed)
    tracks = [
        np.column_stack([random.exponential(8, 30).cumsum(), random.uniform(0, 100, (30, 2))])
        for _ in range(6)
    ]
    traffic, start_s, step_s = traffic_of(*tracks), random.uniform(0, 50), random.choice([0.3, 1, 10])
    replay = TrafficReplay(traffic, Stretches.of(traffic, 15.0), start_s)
    for now_s in np.arange(0, 200, step_s):
        expected = {}
        for vehicle, (times_s, x_m, y_m) in enumerate(track.T for track in tracks):
            after = times_s.searchsorted(time_s := start_s + now_s)
            if 0 < after < len(times_s) and times_s[after] - times_s[after - 1] <= 15:
                expected[vehicle] = pytest.approx([np.interp(time_s, times_s, axis) for axis in (x_m, y_m)])
        ids, positions_m = replay.at(now_s)
        assert dict(zip(ids.tolist(), positions_m.tolist(), strict=True)) == expected


def test_the_default_gap_follows_each_vehicles_own_sampling():
    every_second = [(t, t, 0) for t in [*range(100), *range(160, 200)]]
    every_minute = [(t, t, 0) for t in (0, 60, 120, 180, 900, 960)]
    assert present(traffic_of(every_second, every_minute), [99, 130, 160, 500, 930]) == [
        [0, 1],
        [1],
        [0, 1],
        [],
        [1],
    ]


def test_a_leap_is_not_driven():
    assert present(traffic_of([(0, 0, 0), (2, 10, 0), (4, 900, 0)]), range(6)) == [[0], [0], [0], [], [0], []]
