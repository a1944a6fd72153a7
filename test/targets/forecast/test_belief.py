"""The reward model, fed by a UAV that hovers over made-up traffic."""

import numpy as np
import pytest

from coop_search.core.messages import Header
from coop_search.jobs.loading import open_mission
from coop_search.models.motion.flight import Flight
from coop_search.models.site.grid import cell_at, cells_at, footprint_cells
from coop_search.targets.forecast.model import ForecastRewards
from coop_search.targets.forecast.settings import ForecastSettings
from coop_search.targets.heat_map import FALSE_ALARMS, MISSES, SENSING_UNIT, HeatMap
from coop_search.targets.messages import CopUpdate, Tracks, VehicleFlight
from coop_search.targets.strategy import News

TEAM = [VehicleFlight("uav_0", Flight(0.0, 0.0, 0.0))]
DEFAULTS = ForecastSettings().load(None)
NOBODY = np.empty((0, 4))


class Hover:
    def __init__(self, **overrides):
        self.briefing = open_mission("sparse", {"duration_s": 9000} | overrides).briefing
        self.grid, self.now_s = self.briefing.grid, 0.0
        self.model, self.heat = ForecastRewards(self.briefing, DEFAULTS), HeatMap(self.grid)
        self.cells = footprint_cells(self.grid, 0.0, 0.0, 650.0)

    def watch(self, states_at, seconds, tracked=True):
        sensor = self.briefing.team["uav_0"].sensor.settings
        false_alarms = sensor.false_alarms * self.grid.cell_m**2 / (np.pi * 650**2)
        for _ in range(seconds):
            states = states_at(self.now_s)
            states = states[np.isin(cells_at(self.grid, states[:, :2].copy()), self.cells)]
            self.heat.tallies[0, self.cells] += 1
            self.heat.sensing[MISSES, self.cells] += round((1 - sensor.detection_probability) / SENSING_UNIT)
            self.heat.sensing[FALSE_ALARMS, self.cells] += round(false_alarms / SENSING_UNIT)
            np.add.at(self.heat.tallies[1], cells_at(self.grid, states[:, :2].copy()), 1)
            tracks = Tracks(
                np.arange(len(states)), states if tracked else NOBODY, np.zeros((len(states), 4, 4))
            )
            update = CopUpdate(Header(self.now_s, "uav_0", 0), TEAM[0].flight, tracks, ())
            self.model.learn(self.now_s, News(self.heat, self.cells, [update]))
            self.windows = self.model.windows(TEAM)
            self.now_s += 1

    def rate(self, x_m, y_m):
        return self.model.belief.rates.ravel()[cell_at(self.grid, x_m, y_m)]

    def in_view(self):
        return self.model.belief.rates.ravel()[self.cells].sum()


def highway(now_s):
    """A car every 230 m, eastward at 25 m/s."""
    x_m = (np.arange(20) * 230 + 25 * now_s) % 4600 - 2300
    return np.column_stack([x_m, np.full((20, 3), (50, 25, 0))])


def parked(now_s):
    return np.array([(x_m, y_m, 0.0, 0.0) for x_m in (-350, -150, 50, 250) for y_m in (-250, 150)])


def test_a_road_is_carried_on_past_the_footprint_and_not_sideways():
    hover = Hover()
    hover.watch(highway, 60)
    for x_m in (-950, 50, 950):
        assert hover.rate(x_m, 50) == pytest.approx(100 / 230, rel=0.2)
    assert hover.rate(50, 150) < 0.01
    assert hover.rate(950, 350) < 0.03


def test_it_learns_that_parked_targets_stay():
    hover = Hover()
    hover.watch(parked, 150)
    assert hover.model.belief.persistence.share > 0.3
    assert hover.rate(50, 150) == pytest.approx(1, abs=0.06)


def test_misses_and_false_alarms_are_allowed_for():
    random = np.random.default_rng(0)
    hover = Hover(**{"sensor.detection_probability": 0.5, "sensor.false_alarms": 4})

    def detections(now_s):
        clutter = np.pad(
            random.uniform(-700, 700, (random.poisson(4 * 1400**2 / (np.pi * 650**2)), 2)), ((0, 0), (0, 2))
        )
        return np.vstack([parked(now_s)[random.random(8) < 0.5], clutter])

    hover.watch(detections, 500, tracked=False)
    assert hover.in_view() == pytest.approx(8, abs=1.2)  # the detections average 8 too, but half are false
    assert np.mean([hover.rate(*place[:2]) for place in parked(0)]) == pytest.approx(1, abs=0.1)


def test_a_lone_car_is_forecast_where_it_is_going():
    hover = Hover()
    hover.watch(lambda now_s: NOBODY, 100)
    hover.watch(lambda now_s: np.array([[-440.0, 50.0, 20.0, 0.0]]), 1)
    near = hover.windows[0]
    centres_m = hover.grid.part(*near[:4]).centres_m()
    peaks_m = centres_m[near.layers.reshape(len(near.layers), -1).argmax(axis=1)]
    assert np.abs(peaks_m - [(-440 + 20 * ahead_s, 50) for ahead_s in (3, 9, 15, 21, 27)]).max() <= 50


def test_targets_that_leave_are_forgotten_but_stay_in_the_missions_map():
    hover = Hover()
    hover.watch(parked, 300)
    hover.watch(lambda now_s: NOBODY, 120)
    assert hover.in_view() < 1.5
    hover.watch(lambda now_s: NOBODY, 480)
    assert hover.model.density(hover.heat)[hover.cells].sum() == pytest.approx(8 / 3, rel=0.2)


def test_steady_traffic_raises_no_alarm():
    hover = Hover()
    hover.watch(highway, 600)
    assert hover.model.belief.known_s.max() > 500


def test_a_restarted_model_starts_from_the_heat_map():
    hover = Hover()
    hover.watch(highway, 200)
    restarted = ForecastRewards(hover.briefing, DEFAULTS)
    restarted.learn(hover.now_s, News(hover.heat, hover.cells, []))
    restarted.windows(TEAM)
    assert restarted.density(hover.heat)[hover.cells].sum() == pytest.approx(hover.in_view(), rel=0.15)


def test_rates_survive_the_rescaling_of_old_evidence():
    hover = Hover()
    hover.watch(highway, 30)
    for _ in range(30):
        hover.model.belief.evidence.fade(0.01)
    hover.watch(highway, 60)
    assert hover.rate(950, 50) == pytest.approx(100 / 230, rel=0.2)
