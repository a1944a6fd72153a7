"""The strategies for finding a person, by name."""

from coop_search.core.plugins import find_subclass
from coop_search.rescue.strategy import FindStrategy

STRATEGIES = {
    "rescue": "coop_search.rescue.planning.rescue:Rescue",
    "lawnmower": "coop_search.rescue.patterns:Lawnmower",
    "expanding-square": "coop_search.rescue.patterns:ExpandingSquare",
    "spiral": "coop_search.rescue.patterns:Spiral",
    "greedy": "coop_search.rescue.greedy:Greedy",
}


def find_strategy(name: str) -> type[FindStrategy]:
    return find_subclass(name, STRATEGIES, "coop_search.find_strategies", FindStrategy, "plan")
