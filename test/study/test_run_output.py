import json
import shutil

import polars as pl
import pytest

import coop_search
from coop_search.jobs.loading import open_mission
from coop_search.study.run_output import claim_for_run, describe_output, save_run

SHORT = {"duration_s": 3, "area.size_m": 2000}


@pytest.fixture(scope="module")
def run():
    return coop_search.load("sparse").change(SHORT).run("uniform")


def summary(folder):
    return json.loads((folder / "summary.json").read_text())


def test_the_saved_map_is_the_one_that_python_shows(run, tmp_path):
    run.save(tmp_path)
    assert run.seen_s.any()
    assert pl.read_csv(tmp_path / "map.csv")["seen_s"].to_numpy() == pytest.approx(run.seen_s.ravel())


@pytest.mark.parametrize("name", ["scenario.yaml", "vehicles.csv"])
def test_overwrite_refuses_to_replace_a_users_file_or_an_edited_one(run, tmp_path, name):
    run.save(tmp_path / "edited")
    (tmp_path / "own").mkdir()
    for folder in (tmp_path / "edited", tmp_path / "own"):
        with (folder / name).open("a") as file:
            file.write("# mine\n")
        with pytest.raises(coop_search.InputError, match=f"{name}: .*would be replaced"):
            run.save(folder, overwrite=True)
        assert (folder / name).read_text().endswith("# mine\n")


def test_a_rerun_cannot_replace_the_scenario_that_it_reads(run, tmp_path):
    run.save(tmp_path)
    with pytest.raises(coop_search.InputError, match=r"scenario\.yaml: is an input"):
        coop_search.load(tmp_path / "scenario.yaml").run().save(tmp_path, overwrite=True)


@pytest.mark.parametrize("restarted", [False, True])
def test_a_stopped_or_restarted_run_says_so_and_leaves_the_earlier_results(run, tmp_path, restarted):
    run.save(tmp_path)
    before = summary(tmp_path)
    mission = open_mission("sparse", SHORT | {"seed": 1})
    _, recorder = mission.start()
    recorder.note_poses(mission.run().states.values())
    recorder.restarted = restarted
    recorder.end_step(3, complete=restarted)
    with claim_for_run(mission, tmp_path, overwrite=True) as output:
        save_run(recorder, output)
        assert ("partial" in describe_output(output)) == restarted
    assert summary(tmp_path) == before
    assert [summary(tmp_path / "unfinished")[key] for key in ("seed", "complete")] == [1, False]


def test_results_rerun_whether_they_move_with_their_inputs_or_without(tmp_path):
    here, there = tmp_path / "here", tmp_path / "deeper/there"
    here.mkdir()
    rows = (f"{t},car{car},{900 * car + 9 * t},{900 * car}" for car in range(3) for t in range(20))
    (here / "cars.csv").write_text("\n".join(["time,id,x,y", *rows]))
    (here / "mine.py").write_text("from coop_search.targets.strategies import UNIFORM")
    town = coop_search.load("chatsworth").change({"traffic.file": here / "cars.csv"}, duration_s=3)
    first = town.run(f"{here}/mine.py:UNIFORM")
    first.save(here / "out")
    first.save(here / "out", overwrite=True)

    def rerun(folder):
        return coop_search.load(folder / "scenario.yaml", allow_code=True).run().figures

    assert rerun(shutil.copytree(here / "out", tmp_path / "alone")) == first.figures
    shutil.copytree(here, there)
    (here / "cars.csv").write_text("something else")
    (here / "mine.py").unlink()
    assert rerun(there / "out") == first.figures
    first.save(there / "out", overwrite=True)
