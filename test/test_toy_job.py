"""A job that the package knows nothing of: one robot drives east until it has passed a hidden gate."""

import json
import math
from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
import polars as pl
import pytest
from PIL import Image

from coop_search.core.errors import SettingError
from coop_search.core.messages import Author, Finished, Message, Odometry
from coop_search.core.scenario import Scenario
from coop_search.core.scene import Label, Labels, Paths, Points, Raster, Scene, Vehicles
from coop_search.core.seeds import random_stream
from coop_search.core.strategy_settings import StrategySettings
from coop_search.engine.graph import RECORDER, SIMULATOR, Channel, Graph, Node, Task
from coop_search.formats.frames_file import read_frames
from coop_search.jobs.job import Job, Metric, Report
from coop_search.jobs.mission import DriverContract, Mission
from coop_search.jobs.recorder import Recorder
from coop_search.models.messages import DriveCommand
from coop_search.models.motion.wheeled import RobotState, Wheeled
from coop_search.world.fleet import Fleet

MOTION, BOUNDS_M = Wheeled(speed_mps=4.0, max_turn_radps=1.0), (0.0, -10.0, 40.0, 10.0)


class GateScenario(Scenario):
    job: str = "gate"
    strategy: str = "walk"
    farthest_m: float = 30.0


class Hurry(StrategySettings):
    section = "hurry"

    speed_mps: float = 4.0


STRATEGIES = {"walk": SimpleNamespace(settings_type=None), "hurry": SimpleNamespace(settings_type=Hurry)}


@dataclass(frozen=True)
class Click(Message):
    topic, onboard = "click", True


class World:
    def __init__(self, gate_m):
        self.gate_m, self.author = gate_m, Author("robot")
        self.fleet = Fleet({"robot": MOTION}, {"robot": RobotState(0.0, 0.0, 0.0)})

    def step(self, now_s, inbox):
        self.fleet.advance(now_s, inbox)
        state, header = self.fleet.states["robot"], self.author.header(now_s)
        return [MOTION.odometry(header, state, 0.0), *[Click(header)] * (state.x_m >= self.gate_m)]


class Robot:
    def __init__(self, settings):
        self.speed_mps, self.author = settings.speed_mps if settings else 1.0, Author("robot")

    def steer(self, now_s, inbox):
        header = self.author.header(now_s)
        return [Finished(header) if inbox.of(Click) else DriveCommand(header, self.speed_mps, 0.0)]


class GateRecorder(Recorder):
    def __init__(self, scenario, gate_m):
        super().__init__(scenario, ["robot"])
        self.gate_m = gate_m

    def record(self, now_s, inbox):
        self.note_poses(inbox.of(Odometry))
        self.end_step(now_s, bool(inbox.of(Finished)))
        return []

    def figures(self):
        return {"time_s": self.time_s, "gate_m": self.gate_m}

    def describe_scene(self):
        layers = (
            Raster("driven", lambda: np.tile(np.arange(40) < self.x_m, (20, 1)), BOUNDS_M, colour="#ffff00"),
            Points("gate", lambda: np.array([[self.gate_m, 5.0]]), colour="#ff00ff", radius_px=9, fixed=True),
            Labels("distance", lambda: [Label(self.x_m, 0.0, f"{self.x_m:g} m")]),
            Paths("paths"),
            Vehicles("vehicles"),
        )
        return Scene(self.title, BOUNDS_M, layers, self.poses)

    @property
    def x_m(self):
        return self.states["robot"].position_m[0]


class GateMission(Mission):
    briefing = SimpleNamespace(step_s=1.0, bounds_m=BOUNDS_M)

    @classmethod
    def find_strategy(cls, name):
        if name not in STRATEGIES:
            raise SettingError("strategy", "use walk or hurry")
        return STRATEGIES[name]

    @classmethod
    def prepare(cls, scenario):
        return cls(scenario)

    @property
    def gate_m(self):
        return random_stream(self.scenario.seed, "gate").uniform(10, self.scenario.farthest_m)

    def contracts(self):
        return {"robot": DriverContract(MOTION, (Click,))}

    def recorder(self):
        return GateRecorder(self.scenario, self.gate_m)

    def graph(self):
        odometry, click, command = (Channel(kind, "robot") for kind in (Odometry, Click, DriveCommand))
        settings = self.settings_for(self.find_strategy(self.scenario.strategy).settings_type)
        nodes = (
            Node(SIMULATOR, lambda: World(self.gate_m), (Task("step", 0, (command,), (odometry, click)),)),
            Node(
                "robot",
                lambda: Robot(settings),
                (Task("steer", 1, (click,), (command, Channel(Finished))),),
                aboard=True,
            ),
            Node(RECORDER, self.recorder, (Task("record", 2, (odometry, Channel(Finished))),)),
        )
        return Graph(nodes, step_s=1.0, last_step=100)


JOB = Job(
    "Gate search", GateScenario, GateMission, Report((Metric("time_s", "Time (s)", -1, headline=True),))
)


@pytest.fixture(autouse=True)
def _installed(install, tmp_path):
    install("coop_search.jobs", "gate", __file__, "JOB")
    (tmp_path / "gate.yaml").write_text("job: gate\nfarthest_m: 20\n")


def colours_in(image):
    return {colour for _, colour in image.convert("RGB").getcolors(10**6)}


def test_it_runs_and_is_drawn_and_replayed(cli, tmp_path):
    done = cli("run", "gate.yaml", "--strategy=hurry", "--set=hurry.speed_mps=2", "--out=out")
    assert done.returncode == 0, done.stderr
    summary = json.loads((tmp_path / "out/summary.json").read_text())
    assert summary["time_s"] == math.ceil(summary["gate_m"] / 2) <= 10
    assert cli("replay", "out").returncode == 0
    with (
        Image.open(tmp_path / "out/run.png") as picture,
        Image.open(tmp_path / "out/replay.gif") as animation,
    ):
        assert (255, 0, 255) in colours_in(picture)
        assert animation.n_frames == summary["time_s"] + 1
    frames = read_frames(tmp_path / "out")
    assert frames.contents["distance"][3] == [Label(6.0, 0.0, "6 m")]
    assert frames.contents["driven"][3].sum() == 6 * 20
    assert '"6 m"' in (tmp_path / "out/replay.html").read_text()


def test_its_strategies_are_compared(cli, tmp_path):
    options = [
        "--strategies=walk,hurry",
        "--runs=3",
        "--sweep=hurry.speed_mps=2,4",
        "--jobs=2",
        "--out=study",
    ]
    done = cli("compare", "gate.yaml", *options)
    assert done.returncode == 0, done.stderr
    runs = pl.read_csv(tmp_path / "study/runs.csv")
    speeds_mps = np.where(runs["strategy"] == "walk", 1, runs["hurry.speed_mps"])
    assert runs["time_s"].to_list() == np.ceil(runs["gate_m"].to_numpy() / speeds_mps).tolist()
    assert len(runs) == 12
    report = (tmp_path / "study/report.html").read_text()
    assert all(text in report for text in ("Gate search", "Time (s)", "Paths and maps of seed 0"))
