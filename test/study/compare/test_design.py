import pickle

import numpy as np
import pytest

from coop_search.core.errors import InputError
from coop_search.study.compare import Design
from coop_search.study.compare.design import parse_sweeps


def test_sweeps_hold_numbers_words_and_lists():
    sweep = parse_sweeps(["team.count = 2, 4", "area.size_m=[1,2],3.5", "world.kind=camps"])
    assert sweep == {"team.count": [2, 4], "area.size_m": [[1, 2], 3.5], "world.kind": ["camps"]}


@pytest.mark.parametrize(
    "texts", [["team.count"], ["team.count="], ["=1"], ["a=1,,2"], ["a=[1"], ["a=1", "a=2"]]
)
def test_a_malformed_sweep_is_refused(texts):
    with pytest.raises(InputError, match="--sweep"):
        parse_sweeps(texts)


def test_every_combination_is_a_point_even_of_numpy_values():
    sweep = {"team.count": np.arange(1, 3), "sensor.noise": (0, 0.1)}
    missions = Design("illumination", ["random"], 1, sweep=sweep).missions
    found = [(mission.scenario.team.count, mission.scenario.sensor.noise) for mission in missions]
    assert found == [(1, 0), (1, 0.1), (2, 0), (2, 0.1)]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"strategies": ["random", "randm"]}, "cannot be 'randm'"),
        ({"strategies": ["oracle"]}, "cannot be 'oracle'"),
        ({"strategies": ["random", "random"]}, "random twice"),
        ({"strategies": ["random", ""]}, "names between commas"),
        ({"strategies": ["absent.py:X"]}, "no file absent.py"),
        ({"runs": 0}, "--runs 0"),
        ({"runs": 10**9}, "at most 1,000,000"),
        ({"overrides": {"seed": 2**63 - 1}}, "start lower"),
        ({"overrides": {"strategy": "bayes"}}, "use --strategies"),
        ({"sweep": {"team.count": [1, 0]}}, "team.count: cannot be 0"),
        ({"sweep": {"team.cont": [1]}}, "did you mean team.count"),
        ({"sweep": {"team.count": [2, 2.0]}}, "twice"),
        ({"sweep": {"team.count": []}}, "no values"),
        ({"sweep": {"seed": [1, 2]}}, "use --seed"),
        ({"sweep": {"team.count": [1]}, "overrides": {"team.count": 2}}, "also set"),
        ({"sweep": {"team.count": range(1, 99), "duration_s": range(1, 99)}}, "limit is 1,000"),
    ],
)
def test_a_bad_design_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        Design("illumination", **{"strategies": ["random"], "runs": 2} | change)


@pytest.mark.parametrize("source", ["def broken(:", "import absent_module", "X = 3", "raise SystemExit"])
def test_a_strategy_file_that_cannot_start_is_refused(tmp_path, source):
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(InputError, match=r"mine\.py"):
        Design("illumination", [f"{tmp_path / 'mine.py'}:X"], 1)


def test_traffic_is_sent_once_however_many_points_use_it(shared_data):
    traffic = {"traffic.file": shared_data / "traffic" / "chatsworth.csv.gz"}
    design = Design("chatsworth", ["uniform"], 1, traffic, {"team.count": [1, 2, 3]})
    one = len(pickle.dumps(design.missions[0].traffic))
    assert one < len(pickle.dumps(design.inputs([0, 1, 2]))) < 1.1 * one
