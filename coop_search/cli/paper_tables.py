"""Tables I and II of Moon and Peterson (ICUAS 2018), and a study's figures set beside them."""

from typing import NamedTuple

from coop_search.jobs.job import Metric
from coop_search.jobs.uav.job import MAP_ERROR, SEEN, TRACKED
from coop_search.study.compare.metrics import UNKNOWN, estimate, format_value
from coop_search.study.compare.results import Arm, Results
from coop_search.study.compare.statistics import deviation, two_sample_t_test
from coop_search.study.compare.tables import Cell, TextTable, p_text

STRATEGIES = ("uniform", "heatmap", "gp")


class Published(NamedTuple):
    """One strategy's row in a table of the paper."""

    seen: tuple[float, float]  # mean and standard deviation
    map_error: tuple[float, float]  # on a scale that the paper does not state


TABLES = {
    "chatsworth": {
        "uniform": Published((0.111, 0.028), (7.61, 1.10)),
        "heatmap": Published((0.114, 0.030), (7.47, 1.24)),
        "gp": Published((0.132, 0.030), (6.75, 0.94)),
    },
    "sparse": {
        "uniform": Published((0.129, 0.038), (3.32, 0.40)),
        "heatmap": Published((0.131, 0.039), (3.37, 0.42)),
        "gp": Published((0.140, 0.039), (3.25, 0.40)),
    },
}
TITLES = {"chatsworth": "Table I: Chatsworth", "sparse": "Table II: sparse"}


def beside_paper(results: Results, scenario: str) -> dict[str, TextTable]:
    """By title: the table's two halves, and the paper's tests."""
    arms = {arm.strategy: arm for arm in results.flown_arms.get(0, [])}
    return {
        "Targets seen (mean ± standard deviation)": _seen_sheet(arms, TABLES[scenario]),
        "Final map error (the scales differ: compare the ratios to uniform)": _error_sheet(
            arms, TABLES[scenario]
        ),
        "Two-sample t-tests (two-sided)": _tests_sheet(arms),
    }


def _seen_sheet(arms: dict[str, Arm], published: dict[str, Published]) -> TextTable:
    rows = []
    for name, arm in arms.items():
        paper = "{:.1%} ± {:.1%}".format(*published[name].seen) if name in published else ""
        rows.append(
            list(map(Cell, [name, str(len(arm.runs)), _spread(arm, SEEN), _spread(arm, TRACKED), paper]))
        )
    return TextTable(["Strategy", "Runs", "Seen", "Tracked", "Paper"], rows, 1)


def _error_sheet(arms: dict[str, Arm], published: dict[str, Published]) -> TextTable:
    means, rows = {name: estimate(MAP_ERROR, arm).value for name, arm in arms.items()}, []
    for name, arm in arms.items():
        ratio = f"{means[name] / means['uniform']:.2f}" if means.get("uniform") else UNKNOWN
        paper = ["", ""]
        if name in published:
            mean, spread = published[name].map_error
            paper = [f"{mean:.2f} ± {spread:.2f}", f"{mean / published['uniform'].map_error[0]:.2f}"]
        rows.append(list(map(Cell, [name, _spread(arm, MAP_ERROR), ratio, *paper])))
    return TextTable(["Strategy", "Map error", "Ratio", "Paper", "Paper's ratio"], rows, 1)


def _tests_sheet(arms: dict[str, Arm]) -> TextTable:
    metrics, rows = (SEEN, TRACKED, MAP_ERROR), []
    for name in STRATEGIES[:2]:
        if {name, "gp"} <= arms.keys():
            row = [Cell(name)]
            for metric in metrics:
                ours, theirs = arms["gp"].values(metric.name), arms[name].values(metric.name)
                direction = "higher" if ours.mean() > theirs.mean() else "lower"
                row.append(Cell(f"{direction}, p {p_text(two_sample_t_test(ours, theirs))}"))
            rows.append(row)
    return TextTable(["gp against", *(metric.title for metric in metrics)], rows, 1)


def markdown(sheet: TextTable) -> str:
    rule = ["---" if column < sheet.labels else "--:" for column in range(len(sheet.header))]
    rows = [[_literal(cell.text) for cell in row] for row in sheet.rows]
    return "".join(f"| {' | '.join(row)} |\n" for row in (sheet.header, rule, *rows))


def _literal(text: str) -> str:
    return "".join(f"\\{letter}" if letter in "\\`*_[]<>|&" else letter for letter in text)


def _spread(arm: Arm, metric: Metric) -> str:
    values = arm.values(metric.name)
    mean = float(values.mean())
    return f"{format_value(metric, mean)} ± {format_value(metric, deviation(values), mean)}"
