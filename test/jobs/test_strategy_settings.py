"""A strategy's own settings, wherever settings are given."""

import pytest

import coop_search
from coop_search.formats.scenario_file import write_scenario
from coop_search.jobs.loading import open_mission, open_searchers_mission

PLUGINS = """
import numpy as np
from pydantic import Field

from coop_search.core.strategy_settings import StrategySettings
from coop_search.sources.strategy import Decision, SourceStrategy
from coop_search.targets.paper_rewards import GrowingRewards
from coop_search.targets.planning.joint import JointRollout
from coop_search.targets.strategy import UavStrategy


class CreepSettings(StrategySettings):
    section = "creep"
    pace: float = Field(1.0, gt=0, le=1)


class Creep(SourceStrategy):
    settings_type = CreepSettings

    def decide(self, picture):
        return Decision(picture.positions + [self.settings.pace * self.briefing.stride, 0])


class LeanSettings(StrategySettings):
    section = "lean"
    east: float = 1.0


class Leaning(GrowingRewards):
    def worth(self, heat, cells):
        return cells, np.exp(self.settings.east * self.briefing.grid.centres_m()[cells, 0] / 500)


class Taken(StrategySettings):
    section = "team"


lean = UavStrategy(Leaning, JointRollout, LeanSettings)
clash = UavStrategy(Leaning, JointRollout, Taken)
"""
ROOM = {"duration_s": 10, "team.starts_m": [[0.1, 0.5]]}


@pytest.fixture(autouse=True)
def _plugins(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(PLUGINS)


def test_a_change_reaches_the_part_that_asks_for_it():
    town = coop_search.load("sparse").change({"team.vehicles": [{"start_m": [0, 0]}]}, duration_s=60)
    ends_m = [
        town.change({"lean.east": east}, strategy="mine.py:lean").run().paths["uav_0"][-1, 1]
        for east in (1, -1)
    ]
    assert ends_m[0] > 500 > -500 > ends_m[1]


@pytest.mark.parametrize("jobs", [1, 2])
def test_they_are_swept_beside_a_strategy_that_has_none(jobs):
    room = coop_search.load("illumination").change(ROOM)
    runs = room.compare(["mine.py:Creep", "random"], 1, sweep={"creep.pace": [0.25, 0.5]}, jobs=jobs)
    assert runs.filter(strategy="mine.py:Creep")["route_length"].to_list() == pytest.approx([0.05, 0.1])
    assert runs.filter(strategy="random")["route_length"].n_unique() == 1


def test_they_are_saved_with_the_run_and_set_aside_for_another_strategy(tmp_path):
    room = coop_search.load("illumination").change(ROOM | {"creep.pace": 0.5}, strategy="mine.py:Creep")
    room.run().save("out")
    again = coop_search.load("out/scenario.yaml", allow_code=True)
    assert again.settings.creep.pace == 0.5
    assert again.run().figures["route_length"] == pytest.approx(0.1)
    assert not hasattr(open_mission("out/scenario.yaml", {"strategy": "random"}).scenario, "creep")


@pytest.mark.parametrize(
    ("scenario", "changes", "message"),
    [
        ("illumination", {"strategy": "mine.py:Creep", "creep.pace": 2}, r"creep.pace: cannot be 2"),
        ("illumination", {"strategy": "mine.py:Creep", "creep.pase": 1}, r"did you mean creep.pace"),
        ("illumination", {"creep.pace": 1}, r"creep.pace: is not a setting"),
        ("sparse", {"strategy": "mine.py:clash"}, r"declares the section team, which is taken"),
    ],
)
def test_a_bad_one_is_named(scenario, changes, message):
    with pytest.raises(coop_search.InputError, match=message):
        open_mission(scenario, changes)


def test_a_ros_node_reads_the_prior_too(tmp_path):
    coop_search.load("chatsworth").change(duration_s=20).run().save("earlier")
    mission = open_mission("chatsworth", {"strategy": "forecast", "forecast.file": "earlier/map.csv"})
    write_scenario(mission.scenario, tmp_path / "resolved.yaml")
    node = open_searchers_mission(tmp_path / "resolved.yaml", simulated=True, allow_code=False)
    ours, theirs = (each.settings_for(type(each.scenario.forecast)).prior for each in (mission, node))
    assert theirs.pattern.tolist() == ours.pattern.tolist()
