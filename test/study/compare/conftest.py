import pytest

from coop_search.study.compare import Design, Study

WANDERER = """
import os, pathlib, signal, time
from coop_search.sources.baselines import RandomWalk
from coop_search.core.seeds import random_stream

class Wanderer(RandomWalk):
    patience = 0.2

    def __init__(self, briefing, random):
        draw = random.bit_generator.state
        self.seed = [random_stream(seed, "strategy").bit_generator.state for seed in range(20)].index(draw)
        super().__init__(briefing, random)

    def decide(self, picture):
        {action}
        return super().decide(picture)
"""


@pytest.fixture
def wanderer(tmp_path):
    """Writes a user's source strategy, which knows its seed and does `action` at each step."""

    def write(action="pass", name="mine.py"):
        (tmp_path / name).write_text(WANDERER.format(action=action), encoding="utf-8")
        return f"{tmp_path / name}:Wanderer"

    return write


@pytest.fixture
def fly(tmp_path):
    """Flies a study without its report. Returns how many runs that took, and the results."""

    def call(strategies=("gradient",), runs=2, scenario="illumination", out="out", jobs=1, **design):
        with Study(Design(scenario, strategies, runs, **design), tmp_path / out) as study:
            count = len(study.waiting)
            study.fly(jobs)
            return count, study.results()

    return call
