import json
import signal
import subprocess
import sys
import time

import polars as pl
from matplotlib.image import imread


def test_a_run_writes_results_that_its_scenario_file_reproduces(cli, tmp_path):
    first = cli("run", "chatsworth", "--seed", 3, "--set", "duration_s=20", "--set", "team.count=3")
    out = tmp_path / "results" / "chatsworth-gp-3"
    assert (first.returncode, first.stderr) == (0, "")
    assert "seen_fraction" in first.stdout
    assert "chatsworth-gp-3/run.png" in first.stdout
    summary = json.loads((out / "summary.json").read_text())
    assert [summary[key] for key in ("format", "scenario", "strategy", "seed")] == [1, "chatsworth", "gp", 3]
    vehicles, cells = pl.read_csv(out / "vehicles.csv"), pl.read_csv(out / "map.csv")
    assert (vehicles.columns, len(vehicles)) == (["t", "vehicle", "x", "y", "heading", "z"], 3 * 21)
    assert (cells.columns, len(cells)) == (["x", "y", "density", "seen_s"], 2500)
    assert imread(out / "run.png").std() > 0.05

    refused = cli("run", "sparse", "--out", out)
    assert refused.returncode == 2
    assert "--overwrite" in refused.stderr
    assert cli("run", out / "scenario.yaml", "--out", "again").returncode == 0
    for name in ("summary.json", "scenario.yaml", "vehicles.csv", "map.csv"):
        assert (tmp_path / "again" / name).read_bytes() == (out / name).read_bytes()


def test_ctrl_c_keeps_the_results_so_far(tmp_path):
    command = [sys.executable, "-m", "coop_search", "run", "sparse", "--set=duration_s=500000", "--out=out"]
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as run:
        while run.poll() is None and not (tmp_path / "out").exists():
            time.sleep(0.05)
        run.send_signal(signal.SIGINT)
        output, errors = run.communicate(timeout=200)
    assert (run.returncode, errors) == (1, "")
    assert "stopped at" in output
    assert json.loads((tmp_path / "out" / "summary.json").read_text())["complete"] is False


def test_the_fitted_kernel_is_printed_as_settings_that_run(cli):
    small = ("chatsworth", "--set=area.size_m=1500", "--set=duration_s=60")
    settings = cli("fit-kernel", *small).stdout.split()
    assert [setting.split("=")[0] for setting in settings[1::2]] == [
        "gp.length_scale_m",
        "gp.signal_variance",
    ]
    assert cli("run", *small, *settings).returncode == 0
