"""A study with readable names for its strategies, swept settings and figures."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from coop_search.core.errors import InputError
from coop_search.jobs.job import Job, Metric
from coop_search.study.compare.metrics import metrics_of
from coop_search.study.compare.results import Results

UNITS = {"m": "m", "s": "s", "mps": "m/s", "mps2": "m/s²", "deg": "degrees", "dps": "degrees/s", "db": "dB"}


@dataclass(frozen=True)
class LabelledResults(Results):
    """Its job's metrics have the labels as their titles."""

    metrics: Mapping[str, Metric] = field(default_factory=dict)

    @property
    def job(self) -> Job:
        job = super().job
        if trade := job.report.trade_off:
            trade = trade._replace(across=self.metrics[trade.across.name], up=self.metrics[trade.up.name])
        return replace(job, report=replace(job.report, metrics=tuple(self.metrics.values()), trade_off=trade))


def labelled(results: Results, labels: Mapping[str, str]) -> Results:
    manifest, metrics = results.manifest, metrics_of(results, True) + metrics_of(results, False)
    known = [*manifest.strategies, *results.swept_keys, *(metric.name for metric in metrics)]
    short = [_last_part(name) for name in manifest.strategies]
    if unknown := labels.keys() - {*known, *short}:
        raise InputError(f"--label {min(unknown)}: is not in the study; use one of {', '.join(known)}")
    strategies = {
        name: labels.get(name) or labels.get(last) or (last if short.count(last) == 1 else name)
        for name, last in zip(manifest.strategies, short, strict=True)
    }
    keys = {key: labels.get(key) or readable(key) for key in results.swept_keys}
    titles = {
        each.name: labels.get(each.name) or (readable(each.name) if each.title == each.name else each.title)
        for each in metrics
    }
    for names in (list(strategies.values()), [*keys.values(), *titles.values()]):
        if repeated := {name for name in names if names.count(name) > 1}:
            raise InputError(f"--label: {min(repeated)} would name two things; give each its own")
    manifest = replace(
        manifest,
        strategies={strategies[name]: digest for name, digest in manifest.strategies.items()},
        points=[{keys[key]: value for key, value in point.items()} for point in manifest.points],
    )
    runs = [replace(run, key=run.key._replace(strategy=strategies[run.key.strategy])) for run in results.runs]
    return LabelledResults(
        manifest, runs, metrics={each.name: replace(each, title=titles[each.name]) for each in metrics}
    )


def readable(key: str) -> str:
    """`sensor.radius_m` becomes `Sensor radius (m)`."""
    *words, last = re.split(r"[._]", key.removeprefix("strategy."))
    text = " ".join([*words, f"({UNITS[last]})" if words and last in UNITS else last])
    return text[:1].upper() + text[1:]


def _last_part(strategy: str) -> str:
    return strategy.rpartition(":")[2]
