"""The UAV search as a job."""

from typing import Any

from coop_search.jobs.job import ErrorCurve, Job, Metric, Report, TradeOff
from coop_search.jobs.uav.scenario import UavScenario
from coop_search.targets.forecast.settings import ForecastSettings
from coop_search.targets.gp.settings import GpSettings

ORACLE = "oracle"
SEEN = Metric("seen_fraction", "Targets seen", 1, share=True, headline=True)
TRACKED = Metric("tracked_fraction", "Targets tracked", 1, share=True)
MAP_ERROR = Metric("map_rmse", "Map error", -1, headline=True)

REPORT = Report(
    metrics=(
        SEEN,
        Metric("found_fraction", "Targets found", 1, share=True, headline=True),
        Metric("coverage", "Coverage", 1, share=True, headline=True),
        Metric("common_map_rmse", "Common map error", -1, headline=True),
        MAP_ERROR,
        TRACKED,
        Metric("raw_map_rmse", "Raw map error", -1),
        Metric("gospa_m", "GOSPA (m)", -1),
        Metric("switches_per_minute", "Id switches a minute", -1),
        Metric("max_idle_s", "Longest idle (s)", -1),
    ),
    means_note="Seen is the mean share of the area's targets that are detected, and found the share that "
    "ever were. Map error is the RMS difference from the true mean count of a cell, by the strategy's own "
    "estimator. The common map error puts every flight through the same one.",
    trade_off=TradeOff(SEEN, MAP_ERROR, "Targets seen against map error", "Lower right is better."),
    curve=ErrorCurve(
        "Map error over time",
        "Map error (targets per cell, RMS)",
        "The map learned by each moment against the whole run's true map: means and 95% bands.",
    ),
    pictures_note="Shaded shapes are the last footprints. Grey ground was never searched.",
    yardsticks={
        ORACLE: "The oracle is given the true density. It is a reference, not a strategy that could fly."
    },
)


def _warm_up(scenario: UavScenario) -> dict[str, Any]:
    """Two UAVs of each kind in the team, so that they also plan around each other."""
    return {
        "world.kind": "camps",
        "duration_s": 7,
        "area.size_m": 1500,
        "sensor.false_alarms": 1,
        "team.vehicles": scenario.kinds() * 2,
    }


JOB = Job(
    "UAV search",
    UavScenario,
    "coop_search.jobs.uav.mission:UavMission",
    REPORT,
    strategy_settings=(GpSettings, ForecastSettings),
    changed_defaults=("gp.length_scale_m", "gp.signal_variance"),
    warm_up=_warm_up,
)
