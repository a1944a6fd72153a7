import csv
import re
from base64 import b64decode
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from browser import inspect
from scipy import stats

from coop_search.formats.study_store import Manifest, RunKey, StoredRun
from coop_search.jobs.uav.job import MAP_ERROR, SEEN
from coop_search.study.compare import Results, compare
from coop_search.study.compare.metrics import contrasts
from coop_search.study.compare.report import report_html
from coop_search.study.compare.tables import caveats, contrasts_sheet, verdict

AWKWARD = "=<b>$_探&.py:X"
INSPECTOR = """<iframe src="out/report.html" width="1000" onload="
const page = this.contentDocument, all = (query) => [...page.querySelectorAll(query)];
all('details').forEach((part) => part.open = true);
document.body.textContent = JSON.stringify({
  images: all('img').map((image) => [image.alt, image.naturalWidth]),
  names: all('td:first-child').map((cell) => cell.textContent),
  markup: all('td b, h1 *, script').length,
  fetched: this.contentWindow.performance.getEntriesByType('resource').length,
  overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
})"></iframe>"""


def results_of(values, points=({},)):
    """From each strategy's figure by seed, where None is a failed run. Each later point doubles it."""
    manifest = Manifest("x", "uav", "", list(points), [{}] * len(points), dict.fromkeys(values, ""))
    runs = [
        StoredRun(RunKey(point, name, seed), dict.fromkeys([SEEN.name, MAP_ERROR.name], value * 2**point))
        if value is not None
        else StoredRun(RunKey(point, name, seed), error="failed")
        for point in range(len(points))
        for name, row in values.items()
        for seed, value in enumerate(row)
    ]
    return Results(manifest, runs)


def test_pairs_stay_on_their_seeds_when_runs_are_missing():
    results = results_of({"a": [0.1, None, 0.3, 0.5, 0.7], "b": [0.12, 0.9, 0.33, None, 0.72]})
    (found,) = contrasts(results, SEEN)
    assert (found.arm.strategy, found.base.strategy, found.pairs) == ("b", "a", 3)
    assert found.paired_p == pytest.approx(stats.ttest_rel([0.12, 0.33, 0.72], [0.1, 0.3, 0.7]).pvalue)
    unpaired = stats.ttest_ind([0.12, 0.9, 0.33, 0.72], [0.1, 0.3, 0.5, 0.7])
    assert found.two_sample_p == pytest.approx(unpaired.pvalue)
    assert found.ratio.value == pytest.approx(1.17 / 1.1)
    assert (verdict(found, SEEN), verdict(found, MAP_ERROR)) == ("better", "worse")


def test_a_verdict_allows_for_the_number_of_pairs():
    base, gain = np.array([0.1, 0.2, 0.3, 0.4]), np.array([0.01, 0.02, 0.03, 0.04])
    alone = contrasts(results_of({"a": base, "b": base + gain}), SEEN)[0]
    among = contrasts(results_of({"a": base, "b": base + gain, "c": base[::-1]}), SEEN)[0]
    assert (verdict(alone, SEEN), verdict(among, SEEN)) == ("better", "unclear")


def test_one_strategy_is_compared_across_its_sweep():
    results = results_of({"a": [0.1, 0.12, 0.11]}, [{"team.count": 2}, {"team.count": 4}])
    (row,) = contrasts_sheet(results, SEEN).rows
    assert [cell.text for cell in row[:6]] == [
        "team.count = 4",
        "team.count = 2",
        "better",
        "3",
        "+11.0 pt",
        "2.00",
    ]


def test_rows_of_unequal_seeds_are_pointed_out():
    assert "different seeds" in caveats(results_of({"a": [0.1, 0.2], "b": [0.1]}))[0]
    assert caveats(results_of({"a": [0.1], "b": [0.1]})) == []


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    """A study whose names could be markup in a page, mathematics in a chart or a spreadsheet's formula."""
    folder = tmp_path_factory.mktemp("awkward")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        Path(AWKWARD[:-2]).write_text("from coop_search.targets.strategies import HEATMAP as X")
        overrides = {"duration_s": 20, "name": "<script>alert(1)</script>"}
        table = compare("chatsworth", ["uniform", AWKWARD], 2, overrides=overrides, out="out", jobs=1)
    return folder, table


def test_names_stay_text_in_a_spreadsheet_and_figures_keep_every_digit(awkward):
    folder, table = awkward
    rows = list(csv.DictReader((folder / "out" / "runs.csv").read_text(encoding="utf-8").splitlines()))
    assert (table["strategy"][-1], rows[-1]["strategy"]) == (AWKWARD, f"'{AWKWARD}")
    assert [float(row["map_rmse"]) for row in rows] == table["map_rmse"].to_list()


def test_names_stay_text_in_every_chart(awkward):
    page = (awkward[0] / "out" / "report.html").read_text(encoding="utf-8")
    images = re.findall(r'src="data:image/svg\+xml;base64,([^"]+)"', page)
    assert len(images) == 4
    assert all(AWKWARD in ElementTree.fromstring(b64decode(image)).itertext() for image in images)


def test_a_browser_shows_the_whole_report_and_fetches_nothing(awkward):
    inspector = awkward[0] / "inspector.html"
    inspector.write_text(INSPECTOR)
    found = inspect(inspector)
    assert [title for title, width in found["images"] if width > 300] == [
        "Means and runs",
        "Map error over time",
        "Targets seen against map error",
        "Paths and maps of seed 0",
    ]
    assert AWKWARD in found["names"]
    assert (found["markup"], found["fetched"], found["overflow"]) == (0, 0, 0)


def test_a_single_run_of_a_sweep_over_lists_has_a_report(fly):
    results = fly(runs=1, sweep={"area.size_m": [[1, 2], 1]})[1]
    page = re.sub('base64,[^"]+', "", report_html(results))
    assert "area.size_m = [1, 2]" in page
    assert "nan" not in page


def test_a_study_whose_every_run_failed_has_a_report():
    assert "2 of 2 runs failed" in report_html(results_of({"a": [None, None]}))
