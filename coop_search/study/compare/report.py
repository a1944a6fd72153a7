"""report.html: one file, with no script and nothing to fetch."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from coop_search.jobs.job import Metric
from coop_search.study.compare.chart_list import Chart, point_charts, sweep_chart
from coop_search.study.compare.charts import svg_of
from coop_search.study.compare.metrics import contrasts, estimate, format_value, metrics_of
from coop_search.study.compare.page import document, folded, picture, table, tag
from coop_search.study.compare.results import PICTURED_POINTS, Arm, Results
from coop_search.study.compare.tables import (
    Cell,
    TextTable,
    caveats,
    contrasts_sheet,
    failures_sheet,
    means_sheet,
    p_text,
    verdict,
)

MEANS_NOTE = (
    "Under each mean are its 95% confidence interval (Wilson's for a rate of success, else Student's t) "
    "and the runs' standard deviation."
)
TESTS_NOTE = (
    "Runs on one seed meet the same world and starts, so they are compared in pairs. Differences (pt: "
    "percentage points) and ratios of pooled means have 95% intervals. All tests are two-sided. The verdict "
    "is at the 5% level, after Holm's adjustment for the number of pairs compared on that figure. The "
    "two-sample t-test ignores the pairing."
)


def report_html(results: Results) -> str:
    return document(f"{results.manifest.name}: a comparison of search strategies", *_sections(results))


def _sections(results: Results) -> Iterator[Element]:
    manifest, report = results.manifest, results.job.report
    yield tag("h1", manifest.name)
    yield tag("p", _scope(results), kind="lead")
    yield from (tag("p", caveat, kind="caveat") for caveat in caveats(results))
    if results.failures:
        yield table(failures_sheet(results))
    if not results.flown_arms:
        return
    main, others = metrics_of(results, headline=True), metrics_of(results, headline=False)
    if not results.swept_keys and (findings := [line for one in main for line in _finding(results, one)]):
        yield tag("ul", *findings, kind="findings")

    yield tag("h2", "Means")
    if results.swept_keys:
        yield _picture(sweep_chart(results, main))
    yield table(means_sheet(results, main))
    yardsticks = (note for name, note in report.yardsticks.items() if name in manifest.strategies)
    yield tag("p", " ".join([MEANS_NOTE, report.means_note, *yardsticks]), kind="note")
    yield folded("The other figures", table(means_sheet(results, others)))
    if not results.swept_keys:
        yield from _charts(results, results.flown_arms[0], main)

    if tests := list(_tests(results, main)):
        yield from (tag("h2", "Differences"), tag("p", TESTS_NOTE, kind="note"), *tests)
        yield folded("The other figures", *_tests(results, others))
    if results.swept_keys:
        yield tag("h2", f"The sweep's first {min(PICTURED_POINTS, len(results.flown_arms))} points")
        for point, arms in list(results.flown_arms.items())[:PICTURED_POINTS]:
            yield folded(results.point_title(point), *_charts(results, arms, main))
    yield from _provenance(results)


def _scope(results: Results) -> str:
    seeds = sorted({run.key.seed for run in results.runs})
    parts = [results.job.title, f"{len(results.runs):,} runs"]
    parts += [f"{len(seeds):,} seeds from {seeds[0]} to {seeds[-1]}"] if len(seeds) > 1 else []
    parts += [f"a sweep of {' and '.join(results.swept_keys)}"] if results.swept_keys else []
    return " · ".join(parts)


def _finding(results: Results, metric: Metric) -> Iterator[Element]:
    """The leader against the runner-up, yardsticks aside."""
    rivals = [arm for arm in results.flown_arms[0] if arm.strategy not in results.job.report.yardsticks]
    if len(rivals) < 2 or not metric.better:
        return
    best, second = sorted(rivals, key=lambda arm: -metric.better * estimate(metric, arm).value)[:2]
    for one in contrasts(results, metric):
        if {one.arm.strategy, one.base.strategy} == {best.strategy, second.strategy}:
            lead, trail = (format_value(metric, estimate(metric, arm).value) for arm in (best, second))
            gap = "could be chance" if verdict(one, metric) == "unclear" else "is significant"
            yield tag(
                "li",
                tag("b", f"{metric.title}: "),
                f"{best.strategy} leads with {lead}, then {second.strategy} with {trail}; the gap {gap} ",
                tag("span", f"(p {p_text(one.adjusted_p)}).", kind="whole"),
            )


def _tests(results: Results, metrics: list[Metric]) -> Iterator[Element]:
    for metric in metrics:
        if not metric.per and (sheet := contrasts_sheet(results, metric)).rows:
            yield from (tag("h3", metric.title), table(sheet))


def _charts(results: Results, arms: list[Arm], metrics: list[Metric]) -> Iterator[Element]:
    return map(_picture, point_charts(results, arms, metrics))


def _picture(chart: Chart) -> Element:
    return picture(svg_of(chart.draw), chart.title, chart.caption)


def _provenance(results: Results) -> Iterator[Element]:
    manifest = results.manifest
    yield tag("h2", "Settings")
    yield tag(
        "p",
        f"Flown by coop_search (code digest {manifest.code}). Every run is in runs.csv. "
        "`coop-search export` writes the charts and tables for a paper.",
        kind="note",
    )
    rows = [
        [Cell(key), Cell(" | ".join(dict.fromkeys(f"{one.get(key, ''):.200}" for one in manifest.settings)))]
        for key in manifest.settings[0]
    ]
    yield folded("Every setting, as resolved", table(TextTable(["Setting", "Value"], rows, 2)))
