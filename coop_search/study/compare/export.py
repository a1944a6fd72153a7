"""A study's charts and tables as files for a paper."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from coop_search.core.errors import InputError
from coop_search.formats.latex import latex_table
from coop_search.formats.output import claim
from coop_search.formats.study_files import write_runs
from coop_search.jobs.job import Metric
from coop_search.study.compare.chart_list import Chart, point_charts, sweep_chart
from coop_search.study.compare.charts import NO_METADATA, chart_style
from coop_search.study.compare.labels import labelled
from coop_search.study.compare.metrics import contrasts, estimate, metrics_of
from coop_search.study.compare.results import PICTURED_POINTS, Results
from coop_search.study.compare.statistics import Interval, deviation
from coop_search.study.compare.tables import TextTable, contrasts_sheet, means_sheet

PAPER = "paper"


def export_study(study: Path, labels: Mapping[str, str]) -> Path:
    """Into the folder `paper` of the study, in place of an earlier export."""
    results = Results.read(study)
    if not results.flown_arms:
        raise InputError(f"{study}: has no finished runs; run its `compare` command again")
    results = labelled(results, labels)
    with claim(study / PAPER, (), kind="export", overwrite=True) as output:
        with output.writing() as drafts:
            with chart_style():
                for chart in _charts(results):
                    figure = chart.draw()
                    for kind, metadata in NO_METADATA.items():
                        figure.savefig(drafts / f"{chart.name}.{kind}", dpi=300, metadata=metadata)
            for name, sheet, numbers in _tables(results):
                cells = [[(cell.text, cell.interval) for cell in row] for row in sheet.rows]
                text = latex_table(sheet.header, cells, sheet.labels)
                (drafts / f"{name}.tex").write_text(text, encoding="utf-8")
                write_runs(drafts / f"{name}.csv", _table_of(sheet, numbers))
        output.finish()
    return output.folder


def _charts(results: Results) -> Iterator[Chart]:
    main = metrics_of(results, headline=True)
    if results.swept_keys:
        yield sweep_chart(results, main)
    for number, arms in enumerate(list(results.flown_arms.values())[:PICTURED_POINTS], 1):
        for chart in point_charts(results, arms, main):
            yield chart._replace(name=f"{chart.name}-{number}") if results.swept_keys else chart


def _tables(results: Results) -> Iterator[tuple[str, TextTable, list[dict[str, Any]]]]:
    """Each as text, and its numbers in full."""
    main, others = metrics_of(results, headline=True), metrics_of(results, headline=False)
    for name, metrics in (("means", main), ("other-means", others)):
        if metrics:
            yield name, means_sheet(results, metrics), list(_means(results, metrics))
    for metric in main + others:
        if not metric.per and (sheet := contrasts_sheet(results, metric)).rows:
            numbers = [
                {"Pairs": one.pairs}
                | _columns("Difference", one.difference)
                | _columns("Ratio", one.ratio)
                | {"p, paired": one.paired_p, "p, Holm": one.adjusted_p, "p, two-sample": one.two_sample_p}
                for one in contrasts(results, metric)
            ]
            yield "differences-" + re.sub(r"\W", "_", metric.name), sheet, numbers


def _means(results: Results, metrics: list[Metric]) -> Iterator[dict[str, Any]]:
    for arm in results.arms:
        row: dict[str, Any] = {"Runs": len(arm.runs), "Failed": arm.failed}
        for metric in metrics:
            row |= _columns(metric.title, estimate(metric, arm))
            row |= {} if metric.per else {f"{metric.title}, sd": deviation(arm.values(metric.name))}
        yield row


def _columns(title: str, interval: Interval) -> dict[str, float]:
    return dict(zip((title, f"{title}, low", f"{title}, high"), map(float, interval), strict=True))


def _table_of(sheet: TextTable, numbers: list[dict[str, Any]]) -> pl.DataFrame:
    names = [
        dict(zip(sheet.header, (cell.text for cell in row[: sheet.labels]), strict=False))
        for row in sheet.rows
    ]
    return pl.DataFrame([one | other for one, other in zip(names, numbers, strict=True)]).fill_nan(None)
