"""The source strategies, by name."""

from coop_search.core.plugins import find_subclass
from coop_search.sources.strategy import SourceStrategy

STRATEGIES = {
    "dhp": "coop_search.sources.dhp:DhpSearch",
    "dhp-paper": "coop_search.sources.dhp_paper:PaperDhp",
    "stochastic": "coop_search.sources.stochastic:StochasticSearch",
    "bayes": "coop_search.sources.bayes:BayesSearch",
    "infotaxis": "coop_search.sources.infotaxis:Infotaxis",
    "infotaxis-space-aware": "coop_search.sources.infotaxis:SpaceAwareInfotaxis",
    "gradient": "coop_search.sources.baselines:GradientAscent",
    "random": "coop_search.sources.baselines:RandomWalk",
}


def find_strategy(name: str) -> type[SourceStrategy]:
    return find_subclass(name, STRATEGIES, "coop_search.source_strategies", SourceStrategy, "decide")
