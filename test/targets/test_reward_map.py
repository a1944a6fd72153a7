"""The map that reaches the ground, held against the truth of whole missions."""

import numpy as np
import pytest

from coop_search.jobs.loading import open_mission

SMALL_TOWN = {"area.size_m": 2400, "area.centre_m": [900, -900], "duration_s": 150}
POOR = {"sensor.detection_probability": 0.5, "sensor.false_alarms": 10}
MIXED = {
    "team.vehicles": [
        {"sensor": {"detection_probability": 0.3, "false_alarms": 1, "radius_m": 750}},
        {"sensor": {"detection_probability": 0.9, "false_alarms": 12, "radius_m": 500}},
    ]
}


def mean_map(strategy, settings, seeds):
    """The learned and the true map of the searched cells, summed over the seeds."""
    mission, maps = open_mission("chatsworth", SMALL_TOWN | settings), []
    for seed in seeds:
        recorder = mission.variant(strategy, seed).run()
        assert recorder.density.min() >= 0
        maps.append([recorder.density, recorder.target_score.true_density()] * (recorder.in_view_s > 0))
    return np.sum(maps, axis=0)


@pytest.mark.parametrize(
    ("strategy", "settings"),
    [
        ("gp", {"sensor.detection_probability": 0.5}),
        ("examples/optimist.py:optimist", POOR),
        ("lawnmower", MIXED | {"link.loss": 0.3}),
        ("uniform", MIXED | {"planner.aboard": True}),
        ("forecast", POOR),
        ("forecast", MIXED),
    ],
)
def test_the_map_has_the_true_total_and_the_true_roads_with_poor_sensors(strategy, settings):
    learned, true = mean_map(strategy, settings, range(4))
    busy = true > np.quantile(true, 0.9)
    assert learned.sum() == pytest.approx(true.sum(), rel=0.12)
    assert learned[busy].sum() == pytest.approx(true[busy].sum(), rel=0.2)


def fly_with_restarts(mission, restarts):
    """`restarts` gives the node to rebuild after each of some steps."""
    host, recorder = mission.start()
    for step in host.steps():
        if node := restarts.get(step):
            host.runners[node].component = host.graph.node(node).build()
    return host.runners["reward_map"].component, recorder


@pytest.mark.parametrize(
    ("settings", "restarts"),
    [
        ({}, {190: "reward_map"}),
        ({}, {100: "planner", 185: "reward_map", 190: "reward_map"}),
        (POOR | {"link.loss": 0.2, "link.delay_s": 0.5}, {188: "reward_map"}),
    ],
)
def test_a_restarted_reward_map_gives_forecast_back_what_it_had_learned(settings, restarts):
    """The restarts come late, before the flights part and the two runs search different ground."""
    mission = open_mission("chatsworth", {"strategy": "forecast", "duration_s": 201} | settings)
    planner_only = {step: node for step, node in restarts.items() if node == "planner"}
    (calm, expected), (restarted, found) = (
        fly_with_restarts(mission, one) for one in (planner_only, restarts)
    )
    tracked = [each.model.belief.evidence.streams[..., 0].sum() for each in (calm, restarted)]
    assert tracked[1] > 0.75 * tracked[0]
    assert np.linalg.norm(found.density - expected.density) < 0.25 * np.linalg.norm(expected.density)
    assert found.figures()["seen_fraction"] == pytest.approx(expected.figures()["seen_fraction"], rel=0.05)


def test_a_restart_at_the_very_end_does_not_blank_the_results():
    mission = open_mission("chatsworth", {"duration_s": 90})
    expected, found = (fly_with_restarts(mission, one)[1] for one in ({}, {89: "reward_map"}))
    assert found.in_view_s.sum() > 0.95 * expected.in_view_s.sum()
