import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import pytest

import coop_search
from coop_search.core.errors import CoopSearchError, InputError
from coop_search.jobs.loading import open_mission
from coop_search.study.compare import Design, Results, Study, compare, study
from coop_search.study.compare.tables import caveats, means_sheet
from coop_search.study.compare.trial import StudyInputs, Trial, explain
from coop_search.study.compare.trial import fly as fly_trial

SHORT = {"duration_s": 30}


def write_traffic(path, speed_mps=10):
    rows = (f"{t},car{car},{900 * car + speed_mps * t},{1000 * car}" for car in range(4) for t in range(20))
    path.write_text("\n".join(["time,id,x,y", *rows]))
    return {"traffic.file": path}


@pytest.mark.parametrize(
    ("scenario", "strategies"), [("sparse", ["uniform", "gp"]), ("illumination", ["random"])]
)
def test_each_row_is_the_run_that_its_settings_give_alone(scenario, strategies):
    table = compare(
        scenario, strategies, 2, overrides=SHORT | {"seed": 7}, sweep={"team.count": [1, 2]}, jobs=1
    )
    assert table["seed"].to_list() == [7, 8] * 2 * len(strategies)
    for row in table.iter_rows(named=True):
        alone = open_mission(scenario, SHORT | {key: row[key] for key in ("strategy", "seed", "team.count")})
        figures = alone.run().figures()
        assert {name: row[name] for name in figures} == figures


def test_the_error_curve_is_held_against_the_whole_runs_truth(fly):
    (run,) = fly(["uniform"], 1, "chatsworth", overrides=SHORT)[1].runs
    mission = open_mission("chatsworth", SHORT | {"strategy": "uniform"})
    true = mission.run().target_score.true_density()
    host, early = mission.start()
    next(step for step in host.steps() if step == 12)
    errors = dict(zip(*run.curve, strict=True))
    assert errors[12] == pytest.approx(np.sqrt(np.mean((early.density - true) ** 2)))
    assert errors[30] == run.figures["map_rmse"]


def test_the_oracle_outsees_uniform_and_flies_only_in_studies(fly):
    uniform, oracle = fly(["uniform", "oracle"], 2, "sparse", overrides={"duration_s": 200})[1].arms
    assert oracle.values("seen_fraction").mean() > 2 * uniform.values("seen_fraction").mean()
    with pytest.raises(InputError, match="cannot be 'oracle'"):
        open_mission("sparse", {"strategy": "oracle"})


def test_more_runs_strategies_and_values_extend_a_study(fly):
    one, both = {"team.count": [1]}, {"team.count": [1, 2]}
    assert fly(["gradient"], 2, sweep=one)[0] == 2
    assert fly(["gradient"], 3, sweep=one)[0] == 1
    assert fly(["random"], 3, sweep={"team.count": [2.0]})[0] == 3
    flown, extended = fly(["gradient", "random"], 3, sweep=both)
    assert flown == 6
    assert extended.table().equals(fly(["gradient", "random"], 3, sweep=both, out="whole")[1].table())
    flown, again = fly(["random"], 1, sweep=one)
    assert (flown, len(again.runs)) == (0, 12)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"overrides": {"sensor.noise": 0.1}}, "sensor.noise = 0.0, which is now 0.1"),
        ({"overrides": {"sensor.noise": 0.1}, "sweep": {"team.count": [3]}}, "sensor.noise = 0.0"),
        ({"sweep": {}}, "with a sweep of team.count"),
        ({"scenario": "sparse", "strategies": ["uniform"]}, "job source"),
    ],
)
def test_a_changed_scenario_is_refused_and_nothing_is_lost(fly, tmp_path, change, message):
    before = fly(sweep={"team.count": [2]})[1]
    with pytest.raises(InputError, match=message):
        fly(**{"sweep": {"team.count": [2]}} | change)
    assert Results.read(tmp_path / "out") == before


def test_traffic_counts_by_its_content_not_its_path(fly, tmp_path):
    def over(traffic):
        return fly(["uniform"], 1, "chatsworth", overrides=traffic)[0]

    assert over(write_traffic(tmp_path / "cars.csv")) == 1
    assert over(write_traffic(tmp_path / "moved.csv")) == 0
    with pytest.raises(InputError, match=r"traffic\.file = content"):
        over(write_traffic(tmp_path / "cars.csv", speed_mps=10.001))


def test_one_vehicles_own_setting_counts_even_if_it_is_the_default(fly):
    team = SHORT | {"team.speed_mps": 25}
    fly(["uniform"], 1, "sparse", overrides=team | {"team.vehicles": [{}]})
    with pytest.raises(InputError, match=r"team\.vehicles"):
        fly(["uniform"], 1, "sparse", overrides=team | {"team.vehicles": [{"speed_mps": 30}]})


def test_a_changed_strategy_file_is_refused(fly, wanderer):
    fly([wanderer()])
    with pytest.raises(InputError, match=r"before the code of .*mine\.py"):
        fly([wanderer("self.patience = 1")])


def test_editing_a_strategy_during_a_study_does_not_reach_its_runs(fly, wanderer, tmp_path):
    expected = fly([wanderer()], out="untouched")[1].table()
    edited = Study(Design("illumination", [wanderer()], 2), tmp_path / "out")
    edited.fly(1, on_run=lambda _: wanderer("raise ValueError"))
    assert edited.results().table().equals(expected)


def test_other_code_may_read_a_study_but_not_add_to_it(fly, monkeypatch):
    fly()
    monkeypatch.setattr(study, "code_digest", lambda: "another")
    assert len(fly()[1].runs) == 2
    with pytest.raises(InputError, match="another version"):
        fly(runs=3)


def test_a_worker_with_other_code_flies_nothing():
    with pytest.raises(CoopSearchError, match="differs"):
        fly_trial(StudyInputs({}, {}, {}, "another"), Trial((0, "gp", 0), False))


def test_a_failed_run_is_reported_until_it_is_flown_again(fly, wanderer, monkeypatch):
    flaky = wanderer("assert not (self.seed == 1 and 'BROKEN' in os.environ), 'flat battery'")
    monkeypatch.setenv("BROKEN", "1")
    fly([flaky], 3)
    results = fly(["gradient"], 3)[1]
    failed = results.table().row(1, named=True)
    assert failed["error"].startswith("AssertionError: flat battery (mine.py, line")
    assert failed["spl"] is None
    assert "1 of 6 runs failed" in caveats(results)[0]
    assert means_sheet(results, []).rows[0][1].text == "2 (+1 failed)"
    monkeypatch.delenv("BROKEN")
    flown, results = fly([flaky], 3)
    assert (flown, len(results.runs), results.failures) == (1, 6, [])


def test_a_strategy_that_never_finished_a_run_may_be_mended(fly, wanderer):
    assert len(fly(["gradient", wanderer("1 / 0")])[1].failures) == 2
    flown, results = fly(["gradient", wanderer()])
    assert (flown, results.failures) == (2, [])


def test_the_library_warns_of_failed_runs(wanderer):
    with pytest.warns(UserWarning, match="2 runs failed, the first with ZeroDivisionError"):
        compare("illumination", [wanderer("1 / 0")], 2, jobs=1)


def test_a_ctrl_c_inside_compiled_code_is_not_a_failed_run():
    wrapped = SystemError()
    wrapped.__cause__ = KeyboardInterrupt()
    with pytest.raises(KeyboardInterrupt):
        explain(wrapped)


def test_other_results_are_replaced_only_when_asked_and_once_every_run_is_flown(fly, tmp_path):
    out = tmp_path / "out"
    coop_search.load("illumination").change(duration_s=2).run("random").save(tmp_path / "run")
    with pytest.raises(InputError, match="holds earlier results"):
        fly(out="run")
    before = fly()[1]
    changed = Design("illumination", ["random"], 2, {"team.count": 1})
    with Study(changed, out, overwrite=True) as stopped:
        with suppress(ZeroDivisionError):
            stopped.fly(1, on_run=lambda _: 1 / 0)
        stopped.save()
    assert Results.read(out) == before
    with Study(changed, out, overwrite=True) as resumed:
        assert resumed.kept == 1
        resumed.fly(1)
        resumed.save()
    assert [run.key.strategy for run in Results.read(out).runs] == ["random", "random"]
    assert sorted(path.name for path in out.glob("[!.]*")) == ["report.html", "runs.csv", "study.sqlite"]


def test_a_study_has_its_folder_to_itself(fly, tmp_path):
    with Study(Design("illumination", ["gradient"], 1), tmp_path / "out"):
        with pytest.raises(InputError, match="another command"):
            fly()
        assert Results.read(tmp_path / "out").runs == []
    assert fly()[0] == 2


def test_a_users_own_database_is_left_alone(fly, tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "study.sqlite")) as database:
        database.execute("CREATE TABLE birds (name)")
    before = path.read_bytes()
    with pytest.raises(InputError, match="not a study"):
        fly(out=".")
    with pytest.raises(InputError, match="is not coop_search's"):
        Study(Design("illumination", ["random"], 1), tmp_path, overwrite=True)
    assert path.read_bytes() == before


def test_a_study_resumes_after_a_move_with_its_strategy_and_swept_files(fly, tmp_path):
    def in_folder(name, runs):
        sweep = {"traffic.file": [tmp_path / name / "slow.csv", tmp_path / name / "fast.csv"]}
        strategy = f"{tmp_path / name}/mine.py:UNIFORM"
        return fly([strategy], runs, "chatsworth", f"{name}/out", sweep=sweep, overrides={"duration_s": 3})

    (tmp_path / "here").mkdir()
    write_traffic(tmp_path / "here/slow.csv", 5)
    write_traffic(tmp_path / "here/fast.csv")
    (tmp_path / "here/mine.py").write_text("from coop_search.targets.strategies import UNIFORM")
    in_folder("here", 1)
    (tmp_path / "here").rename(tmp_path / "there")
    flown, results = in_folder("there", 2)
    assert (flown, len(results.runs), len(results.arms)) == (2, 4, 2)


def test_the_default_folder_follows_the_scenario_but_not_the_number_of_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, longer, other = (
        Study(Design("illumination", ["random"], runs, {"team.count": count})).folder
        for runs, count in ((1, 1), (5, 1), (1, 2))
    )
    assert first == longer != other
    assert first.parent == Path("results")


def test_a_store_that_is_later_or_damaged_is_refused(fly, tmp_path):
    fly()
    with closing(sqlite3.connect(tmp_path / "out" / "study.sqlite")) as database:
        database.execute("PRAGMA user_version = 99")
    with pytest.raises(InputError, match="later release"):
        fly()
    (tmp_path / "out" / "study.sqlite").write_text("not a database" * 99)
    with pytest.raises(InputError, match="is damaged"):
        fly()
