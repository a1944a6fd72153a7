"""The source search as a job."""

from coop_search.jobs.job import Job, Metric, Report, TradeOff
from coop_search.jobs.source.scenario import SourceScenario
from coop_search.sources.dhp_settings import DhpSettings

SUCCESS = Metric("success", "Success", 1, share=True, headline=True, binary=True)
# A wrong early stop is short and quick, so a shorter route is not called better.
ROUTE = Metric("route_length", "Route (m)", headline=True)

REPORT = Report(
    metrics=(
        SUCCESS,
        Metric("wrong_stop", "Wrong stops", -1, share=True, headline=True, binary=True),
        Metric("spl", "SPL", 1, headline=True, most=1),
        ROUTE,
        Metric("route_length", "Route / shortest", headline=True, per="shortest_length"),
        Metric("shortest_length", "Shortest route (m)"),
        Metric("search_time_s", "Search time (s)"),
    ),
    means_note="Route / shortest divides pooled means over all runs. A wrong early stop shortens the route, "
    "so read it beside success, or use SPL: success weighted by path length.",
    trade_off=TradeOff(ROUTE, SUCCESS, "Success against route", "Upper left is better."),
    pictures_note="The star is the target, and grey dots are weaker sources.",
)

JOB = Job(
    "Source search",
    SourceScenario,
    "coop_search.jobs.source.mission:SourceMission",
    REPORT,
    strategy_settings=(DhpSettings,),
    changed_defaults=("field.intensity", "prior.max_sources", "prior.altitude_m", "stop.confidence"),
    warm_up=lambda scenario: {
        "duration_s": 20,
        "field.kind": scenario.field.kind,
        "area.file": scenario.area.file,
    },
)
