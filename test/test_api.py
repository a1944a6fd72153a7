import json
import subprocess
import sys

import numpy as np
import pytest

import coop_search


def test_a_run_gives_arrays_figures_a_picture_and_the_commands_files(cli, tmp_path):
    town = coop_search.load("chatsworth")
    short = town.change({"team.count": np.int64(3), "area.size_m": [3000, 2000]}, duration_s=15)
    assert (town.settings.team.count, short.settings.team.count) == (2, 3)

    run = short.run("heatmap", seed=2)
    assert run.paths["uav_2"].shape == (16, 4)
    assert run.density.shape == (20, 30)
    assert run.extent_m == (-1500, 1500, -1000, 1000)
    assert np.sqrt(np.mean((run.density - run.true_density) ** 2)) == pytest.approx(run.figures["map_rmse"])
    assert run._repr_png_().startswith(b"\x89PNG")

    run.save(tmp_path / "saved")
    assert cli("run", "saved/scenario.yaml", "--out=again").returncode == 0
    assert run.summary.items() <= json.loads((tmp_path / "again" / "summary.json").read_text()).items()
    with pytest.raises(coop_search.InputError, match="earlier results"):
        run.save(tmp_path / "saved")

    table = short.change(seed=2, strategy="gp").compare(["heatmap", "uniform"], 2, jobs=1)
    assert table.filter(strategy="heatmap", seed=2)["seen_fraction"].item() == run.figures["seen_fraction"]


def test_a_bad_change_is_refused_at_once():
    with pytest.raises(coop_search.InputError, match=r"did you mean team\.count"):
        coop_search.load("sparse").change({"team.cuont": 3})


def test_help_loads_no_heavy_library():
    code = "import sys, coop_search.cli.app; print({'numpy', 'pydantic', 'rich', 'yaml'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
