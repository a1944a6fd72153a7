"""Metrics that a strategy reports about itself."""

import math
from dataclasses import dataclass

import numpy as np

from coop_search.core.arrays import Floats
from coop_search.core.errors import CoopSearchError
from coop_search.core.messages import Header, Message


@dataclass(frozen=True, slots=True)
class StrategyFigures(Message):
    """The latest value of each of a strategy's own metrics."""

    topic = "strategy_figures"

    names: tuple[str, ...]
    values: Floats

    def is_sound(self) -> bool:
        return Message.is_sound(self) and len(self.names) == len(self.values)


def figures_of(part: object, header: Header) -> list[StrategyFigures]:
    """The message for a strategy, or a part of one, that keeps a dictionary `figures`."""
    if not (figures := getattr(part, "figures", None)):
        return []
    for name, value in figures.items():
        if not (
            str(name).isidentifier()
            and isinstance(value, int | float | np.number | np.bool_)
            and math.isfinite(value)
        ):
            raise CoopSearchError(
                f"the strategy's metric {name!r} is {value!r}; name it in one word, and give a finite number"
            )
    return [StrategyFigures(header, tuple(figures), np.array(list(figures.values()), float))]
