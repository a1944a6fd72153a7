"""The worlds that `forecast` is measured on, its ablations, and runs of them that are kept between calls."""

import json
import time
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.forecast_towns import TOWNS, write_map
from coop_search.core.seeds import random_stream
from coop_search.formats.prior_file import read_prior
from coop_search.formats.traffic.writer import write_traffic
from coop_search.jobs.loading import open_mission
from coop_search.jobs.uav.mission import UavMission
from coop_search.study.compare.identity import held_inputs
from coop_search.study.compare.trial import mission_for
from coop_search.targets.forecast.density import Pooling
from coop_search.targets.forecast.model import ForecastRewards
from coop_search.targets.forecast.planner import TourPlanner
from coop_search.targets.forecast.settings import ForecastSettings
from coop_search.targets.strategy import UavStrategy
from coop_search.world.camps import Camps
from coop_search.world.chatsworth import CHATSWORTH
from coop_search.world.sumo.drive import TrafficRequest, make_traffic
from coop_search.world.sumo.schematic import write_schematic

WORLDS = {
    "reference": ("chatsworth", {}),
    "chatsworth": ("chatsworth", {}),
    "sparse": ("sparse", {}),
    "bologna": ("chatsworth", {"sensor.radius_m": 250}),
    "helsinki": ("chatsworth", {"sensor.radius_m": 200}),
    "1 UAV": ("chatsworth", {"team.count": 1}),
    "6 UAVs": ("chatsworth", {"team.count": 6}),
    "poor sensor": ("chatsworth", {"sensor.detection_probability": 0.8, "sensor.false_alarms": 3}),
    "even": ("sparse", {}),
    "moved": ("sparse", {"duration_s": 1200, "world.camps.count": 1}),
    "valley": ("chatsworth", {}),
    "villages": ("chatsworth", {}),
    "old_town": ("chatsworth", {"sensor.radius_m": 220}),
}
REAL_ROADS = {"bologna": "bologna/run.sumocfg", "helsinki": "roads/Helsinki.osm.pbf"}
EARLIER_SEED = 5000  # the sortie whose map is a prior flies over another part of the recording


class MovingCamps:
    """Halfway through, the targets vanish from their camps and turn up in new ones, at least 2 km away."""

    def __init__(self, scenario, area):
        random = random_stream(scenario.seed, "targets")
        self._move_s = scenario.duration_s / 2
        self._before = self._after = Camps(scenario.world.camps, area, random)
        while np.linalg.norm(self._before.centres_m[:, None] - self._after.centres_m, axis=2).min() < 2000:
            self._after = Camps(scenario.world.camps, area, random)

    def at(self, now_s):
        if now_s < self._move_s:
            return self._before.at(now_s)
        ids, positions_m = self._after.at(now_s - self._move_s)
        return ids + len(ids), positions_m


class Roamers:
    """Targets that drive straight and bounce off the square's sides, so that every place is as good."""

    COUNT, SPEED_MPS = 200, 15.0

    def __init__(self, scenario, area):
        random = random_stream(scenario.seed, "targets")
        self._corner_m, far_corner_m = np.reshape(area.shape.bounds, (2, 2))
        self._sides_m = far_corner_m - self._corner_m
        self._starts_m = random.random((self.COUNT, 2)) * self._sides_m
        headings = random.uniform(0, 2 * np.pi, self.COUNT)
        self._velocities_mps = self.SPEED_MPS * np.column_stack([np.cos(headings), np.sin(headings)])

    def at(self, now_s):
        unfolded_m = (self._starts_m + now_s * self._velocities_mps) % (2 * self._sides_m)
        return np.arange(self.COUNT), self._corner_m + self._sides_m - abs(unfolded_m - self._sides_m)


class Counted(ForecastRewards):
    """Each cell's own counts, and the overall rate where there are none."""

    def __init__(self, briefing, settings):
        alone = Pooling(
            road_share=0, road_s=3, nearby_radii=0.01, nearby_share=1, standing_share=0, standing_s=3
        )
        super().__init__(briefing, settings, alone)


class NoPlatoons(ForecastRewards):
    def __init__(self, briefing, settings):
        super().__init__(briefing, settings)
        self.platoons_kept[:] = 0


class NoExploring(ForecastRewards):
    def worth_s(self):
        return 0.0


class NoAlarm(ForecastRewards):
    def __init__(self, briefing, settings):
        super().__init__(briefing, settings)
        self.belief.alarm.rings = lambda *evidence: False


class Loners:
    """Each UAV has a planner to itself, which hears of no teammate."""

    def __init__(self, briefing):
        self._planners = {name: TourPlanner(briefing) for name in briefing.team}

    def plan(self, now_s, rewards):
        wide = rewards.windows[len(rewards.team) :]
        return [
            self._planners[member.vehicle].plan(
                now_s, replace(rewards, team=(member,), windows=(near, *wide))
            )[0]
            for member, near in zip(rewards.team, rewards.windows, strict=False)
        ]


NO_ROADS = Pooling(road_share=0, road_s=15, nearby_s=15, nearby_share=0.85)
ABLATIONS = {
    "no roads": UavStrategy(partial(ForecastRewards, pooling=NO_ROADS), TourPlanner),
    "no pooling": UavStrategy(Counted, TourPlanner),
    "no platoons": UavStrategy(NoPlatoons, TourPlanner),
    "no worth of looks": UavStrategy(NoExploring, TourPlanner),
    "no tours": UavStrategy(ForecastRewards, partial(TourPlanner, tour_steps=1)),
    "no teamwork": UavStrategy(ForecastRewards, Loners),
    "no alarm": UavStrategy(NoAlarm, TourPlanner),
}


@dataclass(frozen=True)
class Experiment(UavMission):
    def strategy(self):
        ablation = ABLATIONS.get(self.scenario.strategy)
        return ablation.given(self.settings_for(ForecastSettings)) if ablation else super().strategy()

    def targets(self):
        made_up = {"moved": MovingCamps, "even": Roamers}.get(self.scenario.name)
        return made_up(self.scenario, self.briefing.area) if made_up else super().targets()


class Runs:
    """`data` holds the real maps and traffic. Runs and generated traffic are kept in `folder`."""

    def __init__(self, data, folder):
        self._data, self.folder = Path(data), Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self._log = self.folder / "runs.jsonl"
        lines = self._log.read_text().splitlines() if self._log.exists() else []
        self._flown = {tuple(key): figures for key, figures in map(json.loads, lines)}
        self.mission, self._compiled = cache(self._open), set()

    def figures(self, world, variant, seeds):
        """Arrays by figure. A variant is a strategy, an ablation, a prior, or settings as key=value."""
        for seed in seeds:
            if (key := (world, variant, seed)) not in self._flown:
                self._flown[key] = self._fly(*key)
                with self._log.open("a") as log:
                    print(json.dumps([key, self._flown[key]]), file=log)
        rows = [self._flown[world, variant, seed] for seed in seeds]
        return {name: np.array([row[name] for row in rows]) for name in rows[0]}

    def _fly(self, world, variant, seed):
        mission = self._variant(world, variant, seed)
        if variant not in self._compiled:
            self._compiled.add(variant)
            list(islice(mission.start()[0].steps(), 20))
        began_s = time.process_time()
        host, recorder = mission.start(keeps_frames=False)
        found = set()
        for _ in host.steps():
            if mission.traffic is None:
                found.update(recorder.truth.ids[recorder.truth.detected].tolist())
        figures = recorder.figures() | {"cpu_s": time.process_time() - began_s}
        size = mission.scenario.world.camps.targets
        by_camp = np.bincount(np.array(sorted(found), int) // size, minlength=2)
        return figures | {"both_camps": bool((by_camp[:2] >= size / 2).all())}

    def _variant(self, world, variant, seed):
        mission, strategy = self.mission(world, ()), variant
        if "=" in variant:
            mission, strategy = self.mission(world, tuple(variant.split())), "forecast"
        elif variant.endswith("prior"):
            options = mission.settings_for(ForecastSettings)._replace(
                prior=self._prior(mission, variant, seed)
            )
            mission, strategy = replace(mission, loaded={"forecast": options}), "forecast"
        return mission_for(mission, strategy, seed)

    def _prior(self, mission, variant, seed):
        if variant == "road prior":
            write_schematic(path := self.folder / "schematic.osm")
        else:
            mission.variant("forecast", EARLIER_SEED + seed).run().write_tables(self.folder)
            path = self.folder / "map.csv"
        return read_prior(path, mission.briefing.grid, mission.briefing.inside, CHATSWORTH)

    def _open(self, world, settings):
        scenario, overrides = WORLDS[world]
        overrides = overrides | {key: float(value) for key, value in (each.split("=") for each in settings)}
        mission = open_mission(scenario, overrides | {"name": world, "traffic.file": self._traffic(world)})
        return Experiment(mission.scenario, **held_inputs(mission))

    def _traffic(self, world):
        if world == "reference":
            return self._data / "traffic" / "chatsworth.csv.gz"
        if world not in TOWNS | REAL_ROADS:
            return None
        if not (path := self.folder / f"{world}.npz").exists():
            if world in TOWNS:
                write_map(TOWNS[world], roads := self.folder / f"{world}.osm")
                order = TrafficRequest(TOWNS[world].vehicles, 2400)
            else:
                roads, order = self._data / REAL_ROADS[world], TrafficRequest(181, 1200)
            write_traffic(make_traffic(roads, order), path)
        return path
