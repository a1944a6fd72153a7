"""Tables I and II of Moon and Peterson (ICUAS 2018), and a study's figures set beside them."""

from typing import NamedTuple

from coop_search.study.compare.figures import MAP_ERROR, SEEN, TRACKED, UNKNOWN, Figure
from coop_search.study.compare.results import Arm, Results
from coop_search.study.compare.statistics import deviation, two_sample_t_test
from coop_search.study.compare.tables import Cell, Sheet, p_text

STRATEGIES = ("uniform", "heatmap", "gp")


class Published(NamedTuple):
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


def beside_paper(results: Results, scenario: str) -> Sheet:
    """Means ± standard deviations. Map errors compare only as ratios to that of `uniform`."""
    published, arms = TABLES[scenario], {arm.strategy: arm for arm in results.flown_arms.get(0, [])}
    rows = []
    for name, arm in arms.items():
        seen, error, error_ratio = "", "", ""
        if paper := published.get(name):
            seen, error = "{:.1%} ± {:.1%}".format(*paper.seen), "{:.2f} ± {:.2f}".format(*paper.map_error)
            error_ratio = f"{paper.map_error[0] / published['uniform'].map_error[0]:.2f}"
        ours = [_spread(arm, figure) for figure in (SEEN, TRACKED, MAP_ERROR)]
        ratio = UNKNOWN
        if "uniform" in arms:
            ratio = f"{MAP_ERROR.estimate(arm).value / MAP_ERROR.estimate(arms['uniform']).value:.2f}"
        rows.append(
            list(map(Cell, [name, str(len(arm.runs)), *ours[:2], seen, ours[2], error, ratio, error_ratio]))
        )
    header = ["Strategy", "Runs", "Seen", "Tracked", "Paper: seen", "Map error", "Paper: error"]
    return Sheet([*header, "Error ratio", "Paper: ratio"], rows, 1)


def paper_tests(results: Results) -> Sheet:
    """The paper's two-sample t-tests, of `gp` against each of the other two; here two-sided."""
    arms = {arm.strategy: arm for arm in results.flown_arms.get(0, [])}
    figures, rows = (SEEN, TRACKED, MAP_ERROR), []
    for name in STRATEGIES[:2]:
        if {name, "gp"} <= arms.keys():
            row = [Cell(f"gp against {name}")]
            for figure in figures:
                ours, theirs = arms["gp"].values(figure.name), arms[name].values(figure.name)
                direction = "higher" if ours.mean() > theirs.mean() else "lower"
                row.append(Cell(f"{direction}, p {p_text(two_sample_t_test(ours, theirs))}"))
            rows.append(row)
    return Sheet(["Two-sample t-test", *(figure.title for figure in figures)], rows, 1)


def markdown(sheet: Sheet) -> str:
    rule = ["---" if column < sheet.labels else "--:" for column in range(len(sheet.header))]
    rows = [[_literal(cell.text) for cell in row] for row in sheet.rows]
    return "".join(f"| {' | '.join(row)} |\n" for row in (sheet.header, rule, *rows))


def _literal(text: str) -> str:
    return "".join(f"\\{letter}" if letter in "\\`*_[]<>|&" else letter for letter in text)


def _spread(arm: Arm, figure: Figure) -> str:
    values = arm.values(figure.name)
    mean = float(values.mean())
    return f"{figure.text(mean)} ± {figure.text(deviation(values), mean)}"
