"""report.html: one file, with no script and nothing to fetch."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from coop_search.study.compare import charts, portraits
from coop_search.study.compare.charts import svg_of
from coop_search.study.compare.figures import MAP_ERROR, ROUTE, SEEN, SUCCESS, Figure, contrasts, figures_of
from coop_search.study.compare.page import document, folded, picture, table, tag
from coop_search.study.compare.results import PORTRAYED_POINTS, Arm, Results
from coop_search.study.compare.tables import (
    Cell,
    Sheet,
    caveats,
    contrasts_sheet,
    failures_sheet,
    means_sheet,
    p_text,
    verdict,
)
from coop_search.study.compare.trial import ORACLE

MEANS_NOTE = {
    "uav": "Under each mean are its 95% confidence interval (Student's t) and the runs' standard deviation. "
    "Seen and tracked are the mean shares of the area's targets that are detected, and that have a confirmed "
    "track within 50 m. Map error is the RMS difference from the true mean count of a cell.",
    "source": "Under each mean are its 95% confidence interval (Wilson's for success, else Student's t) and "
    "the runs' standard deviation. Route / shortest divides pooled means over all runs. A wrong early stop "
    "shortens the route, so read it beside success, or use SPL: success weighted by path length.",
}
ORACLE_NOTE = " The oracle is told the true density: it is a yardstick, not a strategy that could fly."
TESTS_NOTE = (
    "Runs on one seed meet the same world and starts, so they are compared in pairs. Differences (pt: "
    "percentage points) and ratios of pooled means have 95% intervals. All tests are two-sided. The verdict "
    "is at the 5% level, after Holm's adjustment for the number of pairs compared on that figure. The "
    "two-sample t-test ignores the pairing."
)


def report_html(results: Results) -> str:
    return document(f"{results.manifest.name}: a comparison of search strategies", *_sections(results))


def _sections(results: Results) -> Iterator[Element]:
    manifest = results.manifest
    yield tag("h1", manifest.name)
    yield tag("p", _scope(results), kind="lead")
    yield from (tag("p", caveat, kind="caveat") for caveat in caveats(results))
    if results.failures:
        yield table(failures_sheet(results))
    if not results.flown_arms:
        return
    main, others = figures_of(results, headline=True), figures_of(results, headline=False)
    if not results.swept_keys and (findings := [line for one in main for line in _finding(results, one)]):
        yield tag("ul", *findings, kind="findings")

    yield tag("h2", "Means")
    if results.swept_keys:
        caption = f"Means with 95% intervals. At most {charts.SWEEP_ROWS} rows of charts are drawn."
        yield picture(svg_of(charts.draw_sweep, results, main), "The sweep", caption)
    yield table(means_sheet(results, main))
    yield tag("p", MEANS_NOTE[manifest.job] + ORACLE_NOTE * (ORACLE in manifest.strategies), kind="note")
    yield folded("The other figures", table(means_sheet(results, others)))
    if not results.swept_keys:
        yield from _charts(results, results.flown_arms[0], main)

    if tests := list(_tests(results, main)):
        yield from (tag("h2", "Differences"), tag("p", TESTS_NOTE, kind="note"), *tests)
        yield folded("The other figures", *_tests(results, others))
    if results.swept_keys:
        yield tag("h2", f"The sweep's first {min(PORTRAYED_POINTS, len(results.flown_arms))} points")
        for point, arms in list(results.flown_arms.items())[:PORTRAYED_POINTS]:
            yield folded(results.point_title(point), *_charts(results, arms, main))
    yield from _provenance(results)


def _scope(results: Results) -> str:
    seeds = sorted({run.key.seed for run in results.runs})
    parts = [f"{'UAV' if results.manifest.job == 'uav' else 'Source'} search", f"{len(results.runs):,} runs"]
    parts += [f"{len(seeds):,} seeds from {seeds[0]} to {seeds[-1]}"] if len(seeds) > 1 else []
    parts += [f"a sweep of {' and '.join(results.swept_keys)}"] if results.swept_keys else []
    return " · ".join(parts)


def _finding(results: Results, figure: Figure) -> Iterator[Element]:
    """The leader against the runner-up, the oracle aside."""
    rivals = [arm for arm in results.flown_arms[0] if arm.strategy != ORACLE]
    if len(rivals) < 2 or not figure.better:
        return
    best, second = sorted(rivals, key=lambda arm: -figure.better * figure.estimate(arm).value)[:2]
    for one in contrasts(results, figure):
        if {one.arm.strategy, one.base.strategy} == {best.strategy, second.strategy}:
            lead, trail = (figure.text(figure.estimate(arm).value) for arm in (best, second))
            gap = "could be chance" if verdict(one, figure) == "unclear" else "is significant"
            yield tag(
                "li",
                tag("b", f"{figure.title}: "),
                f"{best.strategy} leads with {lead}, then {second.strategy} with {trail}; the gap {gap} ",
                tag("span", f"(p {p_text(one.adjusted_p)}).", kind="whole"),
            )


def _tests(results: Results, figures: list[Figure]) -> Iterator[Element]:
    for figure in figures:
        if not figure.per and (sheet := contrasts_sheet(results, figure)).rows:
            yield from (tag("h3", figure.title), table(sheet))


def _charts(results: Results, arms: list[Arm], figures: list[Figure]) -> Iterator[Element]:
    dots = f"Dots are single runs (at most {charts.DOTS} a strategy); marks are means with 95% intervals."
    yield picture(svg_of(charts.draw_spread, results, arms, figures), "Means and runs", dots)
    seed, portrayed = portraits.portraits_of(arms)
    ends = "Paths lead from the open dot to the filled one."
    if results.manifest.job == "uav":
        caption = "The map learned by each moment against the whole run's true map: means and 95% bands."
        yield picture(svg_of(charts.draw_curves, results, arms), "Map error over time", caption)
        trade = svg_of(charts.draw_trade, results, arms, SEEN, MAP_ERROR)
        yield picture(trade, "Targets seen against map error", f"Lower right is better. {dots}")
        draw = portraits.draw_flights
        key = f"{ends} Circles are the last footprints. Grey ground was never searched."
    else:
        trade = svg_of(charts.draw_trade, results, arms, ROUTE, SUCCESS)
        yield picture(trade, "Success against route", "Upper left is better. Means with 95% intervals.")
        draw, key = portraits.draw_routes, f"{ends} The star is the target, and crosses are dimmer sources."
    if portrayed:
        yield picture(svg_of(draw, portrayed), f"Paths and maps of seed {seed}", key)


def _provenance(results: Results) -> Iterator[Element]:
    manifest = results.manifest
    yield tag("h2", "Settings")
    yield tag(
        "p",
        f"Flown by coop_search (code digest {manifest.code}). Every run is in runs.csv. "
        "The charts are vector images: save one from its context menu.",
        kind="note",
    )
    rows = [
        [Cell(key), Cell(" | ".join(dict.fromkeys(f"{one.get(key, ''):.200}" for one in manifest.settings)))]
        for key in manifest.settings[0]
    ]
    yield folded("Every setting, as resolved", table(Sheet(["Setting", "Value"], rows, 2)))
