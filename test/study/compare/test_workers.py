"""Real processes, really killed. Dask's scheduler and workers listen on loopback only."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress

import psutil
import pytest
from waiting import wait_until

from coop_search.core.errors import InputError
from coop_search.study.compare import Design, Results, Study, compare

RUNS = 12
HOLD = "while self.seed >= 6 and pathlib.Path({gate!r}).exists(): time.sleep(0.02)"
CRASH = "if self.seed == 1: os.kill(os.getpid(), signal.SIGKILL)"


def saved(folder):
    with suppress(InputError):
        return len(Results.read(folder).runs)
    return 0


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.fixture
def spawn():
    """Starts a Python module in a folder and a process group of its own, and ends it after the test."""
    with ExitStack() as stack:

        def start(folder, *arguments, **options):
            folder.mkdir(exist_ok=True)
            command = [sys.executable, "-m", *map(str, arguments)]
            process = subprocess.Popen(command, cwd=folder, start_new_session=True, text=True, **options)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start


@pytest.fixture
def cluster(tmp_path, spawn):
    """A scheduler's address, and a function that adds a worker."""
    on_loopback = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    card = tmp_path / "scheduler" / "card.json"
    spawn(card.parent, "dask", "scheduler", *on_loopback, "--port", 0, "--scheduler-file", card)
    wait_until(lambda: card.exists() and card.read_text().endswith("}"))
    address = json.loads(card.read_text())["address"]

    def add_worker(name):
        options = ("--nthreads", 1, "--no-nanny", "--local-directory", tmp_path / name)
        return spawn(tmp_path / name, "dask", "worker", address, *on_loopback, *options)

    return address, add_worker


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_study_stopped_halfway_resumes_to_the_same_table(tmp_path, spawn, wanderer, stop):
    gate = tmp_path / "gate"
    gate.touch()
    strategies = ["gradient", wanderer(HOLD.format(gate=str(gate)))]
    command = ("compare", "illumination", "--strategies", ",".join(strategies), "--runs", RUNS, "--jobs", 2)
    process = spawn(tmp_path, "coop_search", *command, "--out", "out", stderr=subprocess.PIPE)
    wait_until(lambda: saved(tmp_path / "out") == 14)  # both workers are now held
    workers = psutil.Process(process.pid).children()
    if stop == signal.SIGKILL:
        process.kill()
    else:
        os.killpg(process.pid, stop)  # as a terminal sends it
        errors = process.communicate(timeout=120)[1]
        assert (process.returncode, errors.count("\n")) == (1, 1), errors
        assert "10 runs are still to do" in errors
        assert "10 runs are still to do" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    wait_until(lambda: all(map(has_ended, workers)), 30)

    gate.unlink()
    resumed = Study(Design("illumination", strategies, RUNS), tmp_path / "out")
    assert (resumed.kept, len(resumed.waiting)) == (14, 10)
    resumed.fly(1)
    assert resumed.results().table().equals(compare("illumination", strategies, RUNS, jobs=1))


def test_a_run_that_kills_its_worker_fails_alone(cli, tmp_path, wanderer):
    done = cli(
        "compare", "illumination", "--strategies", wanderer(CRASH), "--runs", 4, "--jobs", 2, "--out", "out"
    )
    assert done.returncode == 1
    assert "seed 1: its worker process died" in done.stderr
    assert Results.read(tmp_path / "out").table()["error"].is_null().to_list() == [True, False, True, True]


def test_a_cluster_without_the_users_files_survives_the_loss_of_every_worker(tmp_path, cluster):
    address, add_worker = cluster
    workers = [add_worker("first"), add_worker("second")]
    traffic, plugin = tmp_path / "cars.csv", tmp_path / "mine.py"
    rows = (f"{t},car{car},{300 * car + 9 * t},{300 * car}" for car in range(12) for t in range(90))
    traffic.write_text("\n".join(["time,id,x,y", *rows]))
    plugin.write_text("from coop_search.targets.strategies import HEATMAP as MINE")
    design = Design("chatsworth", ["uniform", f"{plugin}:MINE"], 8, {"traffic.file": traffic})
    here, there = Study(design, tmp_path / "here"), Study(design, tmp_path / "there")
    here.fly(1)
    traffic.unlink()
    plugin.unlink()

    def replace_the_workers(flown):
        if flown == 3:
            for worker in workers:
                worker.kill()
            add_worker("third")

    there.fly(scheduler=address, on_run=replace_the_workers)
    assert there.results().table().equals(here.results().table())
    assert (len(there.results().runs), there.results().failures) == (16, [])


def test_an_absent_scheduler_is_one_clear_error(monkeypatch):
    monkeypatch.setattr("coop_search.study.compare.cluster.CONNECT_S", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="no Dask scheduler answers"):
            compare("illumination", ["random"], 1, scheduler=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")


@pytest.mark.acceptance
def test_killed_and_dask_studies_write_the_runs_csv_of_an_unbroken_one(cli, tmp_path, spawn, cluster):
    address, add_worker = cluster
    command = ("compare", "chatsworth", "--strategies", "uniform,gp", "--runs", 10)
    assert cli(*command, "--jobs", 1, "--out", "unbroken").returncode == 0

    killed = spawn(tmp_path, "coop_search", *command, "--jobs", 2, "--out", "killed")
    wait_until(lambda: saved(tmp_path / "killed") >= 10)
    killed.kill()
    assert saved(tmp_path / "killed") < 20
    assert cli(*command, "--jobs", 2, "--out", "killed").returncode == 0

    doomed, _ = add_worker("first"), add_worker("second")
    remote = spawn(tmp_path, "coop_search", *command, "--scheduler", address, "--out", "dask")
    wait_until(lambda: saved(tmp_path / "dask") >= 10)
    doomed.kill()
    assert remote.wait(300) == 0

    unbroken, *others = (
        (tmp_path / name / "runs.csv").read_bytes() for name in ("unbroken", "killed", "dask")
    )
    assert others == [unbroken, unbroken]
