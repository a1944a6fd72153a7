"""The source strategies, by name."""

from inspect import isabstract

from coop_search.core.errors import SettingError
from coop_search.core.plugins import find_plugin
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
    strategy = find_plugin(name, STRATEGIES, "coop_search.source_strategies")
    if not (isinstance(strategy, type) and issubclass(strategy, SourceStrategy)) or isabstract(strategy):
        raise SettingError("strategy", f"{name} is not a SourceStrategy; subclass it and define decide")
    return strategy
