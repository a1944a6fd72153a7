"""Small searches for a lost person."""

from coop_search.jobs.loading import open_mission

NOBODY = {"world.subject.at_m": [1e5, 0]}
SMALL = {
    "duration_s": 400,
    "world": {"kind": "plain", "subject": {"distances_km": None, "feature_share": None}},
    "area.size_m": 1200,
    "subject": {"last_seen_m": [0, 0], "distances_km": [0.15, 0.3, 0.5, 1.2]},
    "team": {"count": 2, "endurance_s": None},
    "sensor": {"detection_probability": 1, "false_alarms": 0},
    "rescue.effort": 0.02,
}


def small_search(*changes):
    """Two quadcopters with cameras, over flat and open ground."""
    return open_mission("hiker", SMALL | {key: value for each in changes for key, value in each.items()})
