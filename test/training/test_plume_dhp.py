import numpy as np
import pytest

torch = pytest.importorskip("torch")

from coop_search.sources.networks import PLUME, bundled_weights  # noqa: E402
from coop_search.training import plume_dhp  # noqa: E402
from coop_search.training.adaptive_critic import network  # noqa: E402
from coop_search.training.episodes import Episode, plume_world  # noqa: E402


def test_the_targets_of_lambda_average_over_the_belief_to_that_of_j(monkeypatch):
    """Euler's theorem, since the cost-to-go grows in proportion to a belief that is not normalised."""
    monkeypatch.setattr(plume_dhp, "HYPOTHESES", 4000)
    torch.manual_seed(0)
    random, lessons = np.random.default_rng(1), []
    episode = Episode(plume_world(random), random)
    list(episode.play(plume_dhp.PlumeExplorer(episode, bundled_weights()[PLUME], 0.0, lessons), 6))
    parts = [torch.from_numpy(np.array(part)) for part in zip(*lessons, strict=True)]
    *_, costs, lambdas = plume_dhp.targets_of(network((19, 8, 1), torch.nn.Tanh), *parts)
    assert lambdas.std(1).min() > 0.1
    assert (abs(lambdas.mean(1) - costs) < 4 * lambdas.std(1) / 4000**0.5).all()
