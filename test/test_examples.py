"""Users' own strategies, from a file and from an installed package."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import coop_search

EXAMPLES = Path(__file__).parents[1] / "examples"
OPTIMIST, SWARM = f"{EXAMPLES}/optimist.py:optimist", f"{EXAMPLES}/swarm.py:Swarm"


def test_the_uav_example_returns_to_what_it_found():
    camp = coop_search.load("sparse").change(
        {"world.camps.count": 1, "world.camps.targets": 60, "area.size_m": 3000}
    )
    table = camp.change({"team.count": 1}).compare([OPTIMIST, "uniform"], 5, jobs=1)
    seen = [table.filter(strategy=name)["seen_fraction"].mean() for name in (OPTIMIST, "uniform")]
    assert seen[0] > 1.3 * seen[1]


def test_the_source_example_usually_finds_the_target():
    assert np.mean(coop_search.load("illumination").compare([SWARM], 10, jobs=1)["success"].to_numpy()) >= 0.7


def test_a_strategy_file_is_found_beside_its_scenario(tmp_path):
    shutil.copy(EXAMPLES / "optimist.py", tmp_path)
    (tmp_path / "mine.yaml").write_text("strategy: optimist.py:optimist\nduration_s: 5\n")
    assert coop_search.load(tmp_path / "mine.yaml").run().summary["complete"]


def test_entry_points_name_strategies(tmp_path, monkeypatch):
    (record := tmp_path / "mine-1.0.dist-info").mkdir()
    (record / "METADATA").write_text("Name: mine\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text(
        "[coop_search.uav_strategies]\noptimist = optimist:optimist\n"
        "[coop_search.source_strategies]\nswarm = swarm:Swarm\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.syspath_prepend(EXAMPLES)
    for scenario, name, file in (("sparse", "optimist", OPTIMIST), ("illumination", "swarm", SWARM)):
        short = coop_search.load(scenario).change(duration_s=20)
        assert short.run(name).figures == short.run(file).figures


@pytest.mark.parametrize(
    ("scenario", "strategy", "complaint"),
    [
        ("sparse", "nowhere.py:x", "there is no file"),
        ("sparse", f"{EXAMPLES}/optimist.py:pessimist", "does not define 'pessimist'"),
        ("sparse", SWARM, "is not a UavStrategy"),
    ],
)
def test_a_wrong_name_is_explained(scenario, strategy, complaint):
    with pytest.raises(coop_search.InputError, match=complaint):
        coop_search.load(scenario).run(strategy)
