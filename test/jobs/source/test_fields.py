"""Whole searches of fields that the searchers are told nothing of."""

import json
import math

import numpy as np
import polars as pl
import pytest
from given_goals import least_separation_m
from random_floors import least_gap_m, obstacles_of, write_random_floor

import coop_search
from benchmarks.source_fields import LAMPS, SEEDS, means, outcome, trial
from coop_search.core.errors import InputError
from coop_search.jobs.loading import open_mission


@pytest.mark.parametrize(
    "name", ["fall-off 4", "background", "saturation", "gains", "high lamps", "outliers"]
)
def test_the_brightest_lamp_is_found(name):
    figures = (
        open_mission("illumination", LAMPS[name] | {"strategy": "bayes", "sensor.noise": 0.01})
        .run()
        .figures()
    )
    assert (figures["success"], figures["source_found"], figures["model_fits"]) == (True, True, True)


@pytest.mark.parametrize("kind", ["radiation", "radio"])
def test_a_source_is_found_in_the_building_and_its_readings_are_kept(kind, tmp_path):
    coop_search.load("building").change({"field.kind": kind}).run().save(tmp_path)
    summary = json.loads((tmp_path / "summary.json").read_text())
    readings, vehicles, sources = (
        pl.read_csv(tmp_path / f"{name}.csv") for name in ("readings", "vehicles", "sources")
    )
    assert (summary["success"], summary["wrong_stop"], summary["verdict"]) == (True, False, "found")
    assert readings.columns[:5] == ["t", "vehicle", "x", "y", "reading"]
    assert readings[:, :4].equals(vehicles[:, :4])
    assert readings["reading"].min() == 0 if kind == "radiation" else readings["reading"].max() < 0
    assert sources.columns == ["x", "y", "radius_m", "strength", "probability"]
    assert math.dist(sources.row(0)[:2], list(summary["sources"][0].values())[:2]) < 1


def test_a_search_ends_with_no_source_where_there_is_none(tmp_path):
    settings = {"field.kind": "radiation", "field.sources": 0, "prior.min_strength": 0.1, "strategy": "bayes"}
    recorder = open_mission("illumination", settings).run()
    recorder.write_tables(tmp_path)
    assert (recorder.verdict, recorder.figures()["success"]) == ("none", True)
    assert pl.read_csv(tmp_path / "sources.csv").is_empty()


def test_a_wrong_claim_is_a_wrong_stop_and_running_out_of_time_is_not():
    places = {"field.positions_m": [[0.9, 0.9], [0.1, 0.1]], "team.starts_m": [[0.1, 0.15]], "team.count": 1}
    hasty, late = (
        open_mission("illumination", places | settings).run().figures()
        for settings in ({"strategy": "gradient"}, {"strategy": "bayes", "duration_s": 5})
    )
    assert (hasty["success"], hasty["wrong_stop"], late["success"], late["wrong_stop"]) == (
        False,
        True,
        False,
        False,
    )


def test_the_sensors_faults_are_as_set():
    faults = {"field.sources": 1, "field.background": 0.25, "field.falloff": 3, "team.count": 128}

    def read(**sensor):
        mission = open_mission(
            "illumination", faults | {f"sensor.{key}": value for key, value in sensor.items()}
        )
        sensors = mission.simulator()._sensors
        return sensors.read(np.tile(mission.sources.positions_m, (128, 1)), np.random.default_rng(0))

    assert read() == pytest.approx(1250)
    assert read(saturation=0.5) == pytest.approx(750)
    assert read(gain_spread=0.1).std() == pytest.approx(125, rel=0.2)
    assert (read(outliers=0.25) != read()).mean() == pytest.approx(0.25, abs=0.1)


def test_darkness_is_refused():
    with pytest.raises(InputError, match="would read nothing"):
        open_mission("illumination", {"field.sources": 0})


@pytest.mark.acceptance
@pytest.mark.parametrize("noise", [0, 0.05])
@pytest.mark.parametrize("name", LAMPS)
def test_lamps_on_unseen_seeds(name, noise):
    figures = trial("illumination", LAMPS[name] | {"sensor.noise": noise})
    assert figures["success"] >= 0.95
    assert figures["wrong_stop"] <= 0.02
    assert figures["held"] >= 0.9


def untouched(mission):
    recorder, obstacles = mission.run(keeps_frames=False), obstacles_of(mission.floor)
    assert min(least_gap_m(obstacles, poses[:, 1:3]) for poses in recorder.poses().values()) > 0.2
    assert least_separation_m(recorder) > 0.4
    return outcome(recorder)


@pytest.mark.acceptance
@pytest.mark.parametrize("kind", ["radiation", "radio"])
@pytest.mark.parametrize("plan", ["depot", "warehouse", "random"])
def test_floor_plans_on_unseen_seeds(plan, kind, shared_data, tmp_path):
    def mission(seed):
        path = (
            write_random_floor(tmp_path, seed) if plan == "random" else shared_data / "rooms" / f"{plan}.yaml"
        )
        return open_mission("building", {"area.file": path, "field.kind": kind, "seed": seed})

    assert means(untouched(mission(seed)) for seed in SEEDS[:100])["success"] >= 0.95
