import csv
import statistics

import pytest


def read_runs(folder):
    return list(csv.DictReader((folder / "runs.csv").read_text().splitlines()))


def test_a_source_study_prints_its_rates_and_pooled_routes(cli, tmp_path):
    done = cli(
        "compare", "illumination", "--strategies", "gradient,random", "--runs", 8, "--seed", 5, "--jobs", 1
    )
    assert (done.returncode, done.stderr) == (0, "")
    (folder,) = (tmp_path / "results").iterdir()
    rows = [row for row in read_runs(folder) if row["strategy"] == "gradient"]
    assert [int(row["seed"]) for row in rows] == list(range(5, 13))
    success, route, shortest = (
        statistics.mean(float(row[name]) for row in rows)
        for name in ("success", "route_length", "shortest_length")
    )
    line = next(line for line in done.stdout.splitlines() if line.startswith("gradient"))
    assert f" {success:.1%} (" in line
    assert f" {route / shortest:.2f} (" in line
    assert str((folder / "report.html").relative_to(tmp_path)) in done.stdout


@pytest.mark.parametrize("bad", [("--sweep", "team.count=1,0"), ("--jobs", 2, "--scheduler", "nowhere")])
def test_bad_input_is_one_message_and_leaves_nothing(cli, tmp_path, bad):
    done = cli("compare", "illumination", "--strategies", "random", *bad)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert list(tmp_path.iterdir()) == []


def test_reproduce_sets_our_means_beside_the_papers(cli, tmp_path):
    done = cli("reproduce", "--runs", 2, "--set", "duration_s=15", "--jobs", 1, "--out", "out")
    assert done.returncode == 0, done.stderr
    tables = (tmp_path / "out" / "tables.md").read_text(encoding="utf-8").split("## ")[1:]
    for table, scenario, published in zip(tables, ("chatsworth", "sparse"), ("13.2%", "14.0%"), strict=True):
        runs = read_runs(tmp_path / "out" / scenario)
        seen = [float(row["seen_fraction"]) for row in runs if row["strategy"] == "gp"]
        cells = next(line for line in table.splitlines() if line.startswith("| gp |")).split(" | ")
        assert cells[2] == f"{statistics.mean(seen):.1%} ± {statistics.stdev(seen):.1%}"
        assert cells[4].startswith(published)


@pytest.mark.acceptance
def test_the_papers_600_runs_all_finish(cli, tmp_path):
    assert cli("reproduce", "--jobs", 2, "--out", "out", timeout=3600).returncode == 0
    assert [len(read_runs(tmp_path / "out" / name)) for name in ("chatsworth", "sparse")] == [300, 300]
