import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from coop_search.jobs.loading import open_mission
from coop_search.sources.networks import read_networks

WITHOUT_TORCH = "import sys; sys.modules['torch'] = None; from coop_search.cli.app import main; main()"


def test_a_seed_gives_one_set_of_weights_and_they_can_be_run(cli, tmp_path):
    curriculum = pytest.importorskip("coop_search.training.curriculum")
    done = cli("train", "--seed", 3, "--effort", 0.003, "--discount", 0.5, "--out", "mine")
    assert done.returncode == 0, done.stderr
    assert "--set dhp.file=mine/dhp_weights.npz" in done.stdout
    with Image.open(tmp_path / "mine/learning.png") as curves:
        assert len(curves.getcolors(10**6)) > 10

    file, shares = tmp_path / "mine/dhp_weights.npz", []
    np.testing.assert_equal(curriculum.train(3, 0.5, 0.003, shares.append)[0], read_networks(file))
    assert (shares == sorted(shares), shares[-1]) == (True, 1)
    for scenario, strategy in (("illumination", "dhp"), ("illumination", "dhp-paper"), ("leak", "dhp")):
        settings = {"strategy": strategy, "duration_s": 100}
        bundled, own = (open_mission(scenario, settings | more) for more in ({}, {"dhp.file": file}))
        assert not np.array_equal(own.run().poses()["robot_0"], bundled.run().poses()["robot_0"])


def test_without_torch_training_names_the_extra_and_running_works(tmp_path):
    trained, ran = (
        subprocess.run(
            [sys.executable, "-c", WITHOUT_TORCH, *words], cwd=tmp_path, capture_output=True, text=True
        )
        for words in (["train"], ["run", "illumination"])
    )
    assert (trained.returncode, "coop_search[train]" in trained.stderr) == (1, True)
    assert (ran.returncode, "strategy dhp" in ran.stdout) == (0, True)


@pytest.mark.parametrize(
    ("option", "complaint"),
    [
        ("--discount=1", "from 0 to 0.99"),
        ("--effort=nan", "--effort: is nan"),
        ("--out=.", "is not coop_search's"),
        ("--out=dhp_weights.npz/below", "choose another --out"),
    ],
)
def test_bad_options_are_refused_before_any_work(cli, tmp_path, option, complaint):
    pytest.importorskip("torch")
    (tmp_path / "dhp_weights.npz").write_text("earlier")
    done = cli("train", option)
    assert (done.returncode, complaint in done.stderr) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
