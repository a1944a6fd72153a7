"""The strategies for finding a person, by name."""

from coop_search.core.plugins import as_subclass, find_plugin
from coop_search.core.policy import Policy
from coop_search.rescue.policy import strategy_of
from coop_search.rescue.strategy import FindStrategy

STRATEGIES = {
    "rescue": "coop_search.rescue.planning.rescue:Rescue",
    "lawnmower": "coop_search.rescue.patterns:Lawnmower",
    "expanding-square": "coop_search.rescue.patterns:ExpandingSquare",
    "spiral": "coop_search.rescue.patterns:Spiral",
    "greedy": "coop_search.rescue.greedy:Greedy",
}


def find_strategy(name: str) -> type[FindStrategy]:
    found = find_plugin(name, STRATEGIES, "coop_search.find_strategies")
    return strategy_of(found) if isinstance(found, Policy) else as_subclass(found, name, FindStrategy, "plan")
