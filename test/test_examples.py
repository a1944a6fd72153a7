"""Users' own strategies, from a file and from an installed package."""

from pathlib import Path

import numpy as np
import pytest

import coop_search
from coop_search.jobs.loading import open_mission
from coop_search.study.compare import compare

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


@pytest.fixture
def strangers(tmp_path):
    """A scenario whose strategy, beside it, leaves the file `ran` when it runs."""
    (tmp_path / "theirs.py").write_text(
        f"open({str(tmp_path / 'ran')!r}, 'w').close()\n"
        "from coop_search.sources.baselines import RandomWalk\n"
    )

    def write(line="strategy: theirs.py:RandomWalk"):
        (tmp_path / "theirs.yaml").write_text(f"job: source\nduration_s: 3\n{line}\n")
        return tmp_path / "theirs.yaml"

    return write


@pytest.mark.parametrize(
    "line",
    [
        "strategy: theirs.py:RandomWalk",
        "Strategy: theirs.py:RandomWalk",
        "<<: {strategy: theirs.py:RandomWalk}",
    ],
)
def test_a_scenarios_strategy_file_runs_only_when_allowed(strangers, tmp_path, line):
    with pytest.raises(coop_search.InputError, match=r"would run the Python file .*theirs\.py.*allow_code"):
        coop_search.load(strangers(line))
    assert not (tmp_path / "ran").exists()
    assert coop_search.load(strangers(line), allow_code=True).change(seed=1).run().summary["complete"]
    assert (tmp_path / "ran").exists()


def test_no_command_runs_it_unasked(strangers, cli, tmp_path):
    for command in ("run", "launch"):
        refused = cli(command, strangers())
        assert (refused.returncode, "--allow-code" in refused.stderr) == (2, True)
    assert compare(strangers(), ["random"], 1, jobs=1)["error"].to_list() == [None]
    assert open_mission(strangers(), {"strategy": "random"}).run().complete
    with pytest.raises(coop_search.InputError, match="cannot be swept"):
        compare(strangers(), ["random"], 1, sweep={"Strategy": ["gradient"]})
    assert not (tmp_path / "ran").exists()
    assert cli("run", strangers(), "--allow-code").returncode == 0


@pytest.mark.parametrize(
    ("job", "scenario", "name", "strategy"),
    [("uav", "sparse", "optimist", OPTIMIST), ("source", "illumination", "swarm", SWARM)],
    ids=["uav", "source"],
)
def test_entry_points_name_strategies(install, job, scenario, name, strategy):
    install(f"coop_search.{job}_strategies", name, *strategy.rsplit(":", 1))
    short = coop_search.load(scenario).change(duration_s=20)
    assert short.run(name).figures == short.run(strategy).figures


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
