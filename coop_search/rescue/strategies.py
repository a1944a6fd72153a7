"""The strategies for finding a person, by name."""

from inspect import isabstract

from coop_search.core.errors import SettingError
from coop_search.core.plugins import find_plugin
from coop_search.rescue.strategy import FindStrategy

STRATEGIES = {
    "rescue": "coop_search.rescue.planning.rescue:Rescue",
    "lawnmower": "coop_search.rescue.patterns:Lawnmower",
    "expanding-square": "coop_search.rescue.patterns:ExpandingSquare",
    "spiral": "coop_search.rescue.patterns:Spiral",
    "greedy": "coop_search.rescue.greedy:Greedy",
}


def find_strategy(name: str) -> type[FindStrategy]:
    strategy = find_plugin(name, STRATEGIES, "coop_search.find_strategies")
    if not (isinstance(strategy, type) and issubclass(strategy, FindStrategy)) or isabstract(strategy):
        raise SettingError("strategy", f"{name} is not a FindStrategy; subclass it and define plan")
    return strategy
