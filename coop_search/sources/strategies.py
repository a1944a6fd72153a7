"""The source strategies, by name."""

from coop_search.core.plugins import as_subclass, find_plugin
from coop_search.core.policy import Policy
from coop_search.sources.policy import strategy_of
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
    found = find_plugin(name, STRATEGIES, "coop_search.source_strategies")
    return (
        strategy_of(found)
        if isinstance(found, Policy)
        else as_subclass(found, name, SourceStrategy, "decide")
    )
