"""Source strategies in the real graph of processes. test_lockstep.py has the default's short check."""

import pytest

pytest.importorskip("coop_search.msg")

from launches import Launch, assert_same_as_run

from coop_search.formats.weights_file import write_weights
from coop_search.sources.networks import bundled_weights

pytestmark = [pytest.mark.xdist_group("ros"), pytest.mark.acceptance]
LIMITS = ("--set=sensor.noise=0.05", "--set=team.max_turn_dps=60", "--set=team.separation_m=0.02")


@pytest.mark.parametrize(
    "options",
    [(), ("--set=dhp.file=own.npz", *LIMITS), ("--strategy=dhp-paper",), ("--strategy=stochastic", *LIMITS)],
)
def test_the_graph_gives_the_same_run_as_one_process(cli, tmp_path, options):
    own = {name: [0.9 * layer for layer in layers] for name, layers in bundled_weights().items()}
    write_weights(tmp_path / "own.npz", own)
    with Launch(tmp_path, "illumination", *options, "--speed=max") as launch:
        assert_same_as_run(cli, tmp_path, launch, ["illumination", *options])
