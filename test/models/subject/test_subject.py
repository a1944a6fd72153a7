import numpy as np
import pytest
from scipy import stats

from coop_search.models.site.grid import Grid, cells_at
from coop_search.models.subject.distances import HIKER_KM, SHARES, chances_by_distance
from coop_search.models.subject.features import preferences
from coop_search.models.subject.subject import LEG_S, Subject

GRID = Grid(-1000.0, -1000.0, 10.0, 200, 200)
AWAY_M = np.hypot(*GRID.centres_m().T)
TRAIL = {
    "path": [np.array([(-2000.0, 0.0), (2000.0, 0.0)])],
    "building": [np.array([(-990, -990.0), (990, 990.0)]) * 2],
}


@pytest.mark.parametrize("median_m", [20, 150, 2000])
def test_each_circle_holds_what_the_log_normal_says(median_m):
    law = stats.lognorm(0.8, scale=median_m)
    chances = chances_by_distance(GRID, (0.0, 0.0), tuple(law.ppf(SHARES) / 1000))
    for radius_m in (80, 300, 990):
        assert chances[radius_m > AWAY_M].sum() == pytest.approx(law.cdf(radius_m), abs=0.01)


@pytest.mark.parametrize("country", HIKER_KM)
def test_the_fit_is_near_the_published_distances(country):
    grid = Grid(-20_000.0, -20_000.0, 100.0, 400, 400)
    chances, away_km = (
        chances_by_distance(grid, (0.0, 0.0), HIKER_KM[country]),
        np.hypot(*grid.centres_m().T) / 1000,
    )
    assert [chances[away_km < km].sum() for km in HIKER_KM[country]] == pytest.approx(SHARES, abs=0.08)


def test_a_feature_holds_its_share_against_open_ground():
    even = np.full(GRID.size, 1 / GRID.size)
    preferred = preferences(GRID, TRAIL, even, 0.3)
    assert (preferred - 1).mean() == pytest.approx(0.3 / 0.7 * (25 + 13) / 71)
    assert (preferred[np.abs(GRID.centres_m()).prod(axis=1) == 505 * 105] == 1).all()


def test_drawn_walkers_spread_as_the_belief_does_and_at_their_speed():
    random, start = np.random.default_rng(0), np.zeros(GRID.size)
    start[105 * 200 + 180] = 1
    subject = Subject(GRID, start, preferences(GRID, TRAIL, np.ones(GRID.size), 0.7), 0.8, (0.0, 0.0))
    ends_m, chances = [], start
    for _ in range(1000):
        place_m = subject.drawn_m(random)
        for _ in range(5):
            place_m = place_m if place_m is None else subject.next_place_m(place_m, random)
        ends_m += [] if place_m is None else [place_m]
    for _ in range(5):
        chances = subject.spread(chances)
    on_trail = subject.preferences > 1
    assert len(ends_m) / 1000 == pytest.approx(chances.sum(), abs=0.04)
    assert on_trail[cells_at(GRID, np.array(ends_m))].sum() / 1000 == pytest.approx(
        chances[on_trail].sum(), abs=0.05
    )

    free = Subject(GRID, start, np.ones(GRID.size), 0.8, (0.0, 0.0))
    legs_m = [np.hypot(*free.next_place_m(np.zeros(2), random)) for _ in range(1000)]
    assert np.mean(legs_m) / LEG_S == pytest.approx(0.8, rel=0.05)
