"""The search for a lost person as a job."""

from typing import Any

from coop_search.jobs.find.scenario import FindScenario
from coop_search.jobs.job import Job, Metric, Report, TradeOff
from coop_search.rescue.settings import RescueSettings

FOUND = Metric("found", "Found", 1, share=True, headline=True, binary=True)
TIME = Metric("time_to_find_s", "Time to find (s)", -1, headline=True)

REPORT = Report(
    metrics=(
        FOUND,
        TIME,
        Metric("false_finds", "False finds", -1),
        Metric("sightings", "Sightings"),
        Metric("success_probability", "Chance of success when it ended", share=True),
        Metric("area_probability", "Chance of being in the area", share=True),
        Metric("coverage", "Coverage", share=True),
    ),
    means_note="A run that finds nobody counts with the mission's whole length. A find ends a run, so a low "
    "chance of success or coverage may only mean an early find.",
    trade_off=TradeOff(TIME, FOUND, "Found against time to find", "Upper left is better."),
    pictures_note="The star is the subject, and a diamond is a find.",
)


def _warm_up(scenario: FindScenario) -> dict[str, Any]:
    """One UAV detects the subject. Another, far off and out of radio contact, plans for itself."""
    kinds = scenario.kinds()
    return {
        "duration_s": 40,
        "area.size_m": 2000,
        "sensor.radius_m": 100,
        "subject": {"last_seen_m": [0, 0], "speed_mps": 0.1},
        "world.subject.at_m": [0, 0],
        "team.vehicles": [kinds[0] | {"start_m": [500, 500]}, *kinds],
        "link.outages": [{"start_s": 0, "end_s": 60, "nodes": ["uav_0"]}],
        "rescue.effort": 0.01,
    }


JOB = Job(
    "Finding a person",
    FindScenario,
    "coop_search.jobs.find.mission:FindMission",
    REPORT,
    strategy_settings=(RescueSettings,),
    warm_up=_warm_up,
)
