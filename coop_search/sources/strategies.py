"""The source strategies, by name."""

from coop_search.core.plugins import find_plugin
from coop_search.sources.strategy import SourceStrategy

STRATEGIES = {
    "stochastic": "coop_search.sources.stochastic:StochasticSearch",
    "bayes": "coop_search.sources.bayes:BayesSearch",
    "gradient": "coop_search.sources.baselines:GradientAscent",
    "random": "coop_search.sources.baselines:RandomWalk",
}


def find_strategy(name: str) -> type[SourceStrategy]:
    return find_plugin(name, STRATEGIES, "coop_search.source_strategies")
